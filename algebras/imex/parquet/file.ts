// hyparquet's main entry is asynchronous; this drives the synchronous modules that it is made of.
import type { FileMetaData, ParquetParsers, RowGroup, SchemaElement, SchemaTree } from "hyparquet";
import { UserError } from "../../../core/index.ts";
import { InputFile } from "../io/files.ts";
import { library } from "../io/library.ts";

const MAGIC = "PAR1";
const TRAILER_BYTES = 8;

const hyparquet = () => ({
  ...library<typeof import("hyparquet/src/assemble.js")>("hyparquet/src/assemble.js"),
  ...library<typeof import("hyparquet/src/column.js")>("hyparquet/src/column.js"),
  ...library<typeof import("hyparquet/src/convert.js")>("hyparquet/src/convert.js"),
  ...library<typeof import("hyparquet/src/metadata.js")>("hyparquet/src/metadata.js"),
  ...library<typeof import("hyparquet/src/schema.js")>("hyparquet/src/schema.js"),
  ...library<typeof import("hyparquet/src/utils.js")>("hyparquet/src/utils.js"),
  ...library<typeof import("hyparquet-compressors")>("hyparquet-compressors"),
});

/** How the library is to hand over the values of a column. */
export interface Decoding {
  readonly parsers?: Partial<ParquetParsers>;
  /** Leaves the values as they are stored, whatever the schema says that they mean. */
  readonly physical?: boolean;
}

export class ParquetFile {
  readonly metadata: FileMetaData;
  readonly columns: readonly SchemaTree[];
  readonly #schema: SchemaTree;
  readonly #file: InputFile;
  readonly #library = hyparquet();

  constructor(readonly path: string) {
    this.#file = new InputFile(path);
    try {
      this.metadata = this.#decoding("its footer", () => this.#library.parquetMetadata(this.#footer()));
      this.#schema = this.#decoding("its schema", () => this.#library.parquetSchema(this.metadata));
      this.columns = this.#schema.children;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** A column's values in one row group, with null where there is none. */
  values(group: RowGroup, name: string, decoding: Decoding): ArrayLike<unknown> {
    return this.#decoding(`column ${name}`, () => {
      const { assembleNested, compressors, DEFAULT_PARSERS, flatten, getTreePath, readColumn } = this.#library;
      const parsers = { ...DEFAULT_PARSERS, ...decoding.parsers };
      const rows = Number(group.num_rows);
      const selection = { groupStart: 0, groupRows: rows, selectStart: 0, selectEnd: rows };
      const leaves: Parameters<typeof assembleNested>[0] = new Map();
      for (const { meta_data: chunk } of group.columns) {
        if (chunk?.path_in_schema[0] !== name) continue;
        const { path_in_schema: pathInSchema, type, codec } = chunk;
        const schemaPath = getTreePath(this.#schema, pathInSchema);
        const { element: declared } = schemaPath[schemaPath.length - 1];
        const element: SchemaElement = decoding.physical
          ? { ...declared, converted_type: undefined, logical_type: undefined }
          : declared;
        const bytes = this.#bytes(chunk.dictionary_page_offset || chunk.data_page_offset, chunk.total_compressed_size);
        const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
        const decoder = { pathInSchema, schemaPath, element, type, codec, parsers, compressors, utf8: false };
        leaves.set(pathInSchema.join("."), flatten(readColumn(reader, selection, decoder).data));
      }
      assembleNested(leaves, getTreePath(this.#schema, [name])[1], parsers);
      const values = leaves.get(name) ?? [];
      if (values.length !== rows) throw new Error(`${values.length} values for ${rows} rows`);
      return values;
    });
  }

  close(): void {
    this.#file.close();
  }

  #footer(): Uint8Array {
    const { size } = this.#file;
    const trailer = size < TRAILER_BYTES ? undefined : this.#bytes(size - TRAILER_BYTES, TRAILER_BYTES);
    if (trailer?.toString("latin1", 4) !== MAGIC) {
      throw new UserError(`${this.path} does not end as a Parquet file does: it is none, or cut short, or encrypted`);
    }
    const length = trailer.readUInt32LE(0) + TRAILER_BYTES;
    return this.#bytes(size - length, length);
  }

  #bytes(start: number | bigint, length: number | bigint): Buffer {
    if (start < 0 || Number(start) + Number(length) > this.#file.size) throw new Error("it lies outside the file");
    return this.#file.read(Buffer.allocUnsafeSlow(Number(length)), Number(start));
  }

  #decoding<T>(what: string, decode: () => T): T {
    try {
      return decode();
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      throw new UserError(`${this.path}: ${what} is damaged or of an unsupported kind (${(cause as Error).message})`, {
        cause,
      });
    }
  }
}
