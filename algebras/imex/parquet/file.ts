import type { ColumnMetaData, FileMetaData, RowGroup } from "hyparquet";
import { UserError } from "../../../core/index.ts";
import { InputFile } from "../io/files.ts";
import { hyparquet } from "./libraries.ts";
import { columnsOf, type Field, isFlat, leavesOf } from "./schema.ts";

const MAGIC = "PAR1";
const TRAILER_BYTES = 8;

export class ParquetFile {
  readonly metadata: FileMetaData;
  readonly columns: readonly Field[];
  readonly #file: InputFile;

  constructor(readonly path: string) {
    this.#file = new InputFile(path);
    try {
      this.metadata = this.decoding("its footer", () => hyparquet().parquetMetadata(this.#footer()));
      this.columns = this.decoding("its schema", () => columnsOf(this.metadata.schema));
      this.decoding("its footer", () => this.#checkRowCounts());
    } catch (error) {
      this.close();
      throw error;
    }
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
