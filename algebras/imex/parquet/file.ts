import type { ColumnMetaData, FileMetaData, RowGroup, SchemaElement } from "hyparquet";
import { type Context, type Reservation, UserError } from "../../../core/index.ts";
import { InputFile } from "../io/files.ts";
import { hyparquet } from "./libraries.ts";
import { columnsOf, type Field, isFlat, leavesOf } from "./schema.ts";

const MAGIC = "PAR1";
const TRAILER_BYTES = 8;

/** Statistics of times stay the numbers that are stored. */
const asStored = <T>(value: T): T => value;
const parsers = {
  dateFromDays: asStored,
  timestampFromMilliseconds: asStored,
  timestampFromMicroseconds: asStored,
  timestampFromNanoseconds: asStored,
};

/** With this, pages can be read without another look at the footer. */
export interface KnownFile {
  readonly path: string;
  readonly identity: string;
  readonly schema: SchemaElement[];
}

export class ParquetFile {
  readonly columns: readonly Field[];
  readonly #file: InputFile;
  readonly #reservations: Reservation[] = [];
  #metadata: FileMetaData | undefined;

  constructor(
    readonly path: string,
    private readonly memory: Context["memory"],
    known?: KnownFile,
  ) {
    this.#file = new InputFile(path, known?.identity);
    try {
      const { schema } = known ?? this.metadata;
      this.columns = this.decoding("its schema", () => columnsOf(schema));
      if (!known) this.decoding("its footer", () => this.#checkRowCounts());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get metadata(): FileMetaData {
    this.#metadata ??= this.decoding("its footer", () => hyparquet().parquetMetadata(this.#footer(), { parsers }));
    return this.#metadata;
  }

  get identity(): string {
    return this.#file.identity;
  }

  /** For the pages of one column. It ends when the file is closed. */
  reserve(): Reservation {
    return this.#reservations[this.#reservations.push(this.memory.reserve()) - 1];
  }

  get size(): number {
    return this.#file.size;
  }

  /** Where a leaf's values in a row group lie, and how. */
  chunkOf(group: RowGroup, leaf: Field): ColumnMetaData {
    const { meta_data: chunk, file_path: elsewhere, crypto_metadata: key } = group.columns[leaf.chunk];
    if (elsewhere) throw new Error("its values lie in another file");
    if (key || !chunk) throw new Error("it is encrypted");
    if (chunk.type !== leaf.element.type) throw new Error("its values are not of its type");
    return chunk;
  }

  bytes(start: number, length: number): Buffer {
    if (!(start >= 0 && length >= 0 && start + length <= this.size)) throw new Error("it lies outside the file");
    return this.#file.read(Buffer.allocUnsafeSlow(length), start);
  }

  /** Whatever goes wrong in decoding is the file's fault. */
  decoding<T>(what: string, decode: () => T): T {
    try {
      return decode();
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      throw new UserError(`${this.path}: ${what} is damaged or of an unsupported kind (${(cause as Error).message})`, {
        cause,
      });
    }
  }

  close(): void {
    for (const reservation of this.#reservations) reservation.release();
    this.#file.close();
  }

  #footer(): Uint8Array {
    const { size } = this;
    const trailer = size < TRAILER_BYTES ? undefined : this.bytes(size - TRAILER_BYTES, TRAILER_BYTES);
    if (trailer?.toString("latin1", 4) !== MAGIC) {
      throw new UserError(`${this.path} does not end as a Parquet file does: it is none, or cut short, or encrypted`);
    }
    const length = trailer.readUInt32LE(0) + TRAILER_BYTES;
    return this.bytes(size - length, length);
  }

  /** Counting rows reads no page, so the footer must at least agree with itself. */
  #checkRowCounts(): void {
    const leaves = this.columns.flatMap(leavesOf);
    for (const { num_rows: rows, columns } of this.metadata.row_groups) {
      if (typeof rows !== "bigint" || rows < 0) throw new Error("a row group has no number of rows");
      if (rows === 0n) continue;
      if (columns.length !== leaves.length || leaves.length === 0) throw new Error("a row group has other columns");
      for (const leaf of leaves) {
        const values = columns[leaf.chunk].meta_data?.num_values ?? rows;
        if (isFlat(leaf) ? values !== rows : values < rows) throw new Error(`${values} values for ${rows} rows`);
      }
    }
  }
}
