// The .dbt file beside a dBASE table, which holds its long texts in blocks. A field has the number of its first block.
import { type Context, UserError } from "../../../core/index.ts";
import { InputFile } from "../io/files.ts";
import { HeadedFile } from "../io/headed-files.ts";

const BLOCK_BYTES = 512;
const END_OF_TEXT = 0x1a;
/** dBASE IV starts a text with this and its length, instead of marking its end. */
const COUNTED = 0x0008ffff;
const COUNTED_HEAD_BYTES = 8;

export class MemoWriter {
  readonly file: HeadedFile;

  constructor(path: string, context: Context) {
    this.file = new HeadedFile(path, context, () => {
      const header = Buffer.alloc(BLOCK_BYTES);
      header.writeUInt32LE(this.#nextBlock);
      header[16] = 3;
      return header;
    });
  }

  get #nextBlock(): number {
    return 1 + this.file.body.size / BLOCK_BYTES;
  }

  /** Gives the number of its first block. */
  add(text: string): number {
    const bytes = Buffer.from(text);
    if (bytes.includes(END_OF_TEXT)) throw new UserError("it has the character U+001A, which ends a text in dBASE");
    const first = this.#nextBlock;
    const blocks = Buffer.alloc(Math.ceil((bytes.length + 2) / BLOCK_BYTES) * BLOCK_BYTES);
    blocks.fill(END_OF_TEXT, bytes.copy(blocks), bytes.length + 2);
    this.file.body.write(blocks);
    return first;
  }
}

/** Must be closed. */
export class MemoReader {
  readonly #file: InputFile;
  readonly #blockBytes: number;

  constructor(path: string) {
    this.#file = new InputFile(path);
    const header = this.#read(0, BLOCK_BYTES);
    const isVersion4 = header.length === BLOCK_BYTES && header[16] !== 3;
    this.#blockBytes = (isVersion4 && header.readUInt16LE(20)) || BLOCK_BYTES;
  }

  text(block: number): Buffer {
    const start = block * this.#blockBytes;
    const { size, path } = this.#file;
    const missing = () => new UserError(`${path} has no whole text at block ${block}`);
    if (!(Number.isInteger(block) && start > 0 && start < size)) throw missing();
    const head = this.#read(start, COUNTED_HEAD_BYTES);
    if (head.length === COUNTED_HEAD_BYTES && head.readUInt32LE(0) === COUNTED) {
      const length = head.readUInt32LE(4);
      if (length < COUNTED_HEAD_BYTES || start + length > size) throw missing();
      return this.#read(start + COUNTED_HEAD_BYTES, length - COUNTED_HEAD_BYTES);
    }
    for (let wanted = BLOCK_BYTES; ; wanted *= 4) {
      const bytes = this.#read(start, Math.min(wanted, size - start));
      const end = bytes.indexOf(END_OF_TEXT);
      if (end >= 0) return bytes.subarray(0, end);
      if (bytes.length < wanted) throw missing();
    }
  }

  close(): void {
    this.#file.close();
  }

  #read(start: number, length: number): Buffer {
    return this.#file.read(Buffer.allocUnsafe(length), start);
  }
}
