import { CHUNK_BYTES, type Chunks, LINE_FEED } from "./chunks.ts";

/** The longest line, or record of several lines. */
export const MAX_RECORD_BYTES = 64 << 20;
/** Room behind the text for a line feed that stops scans, and for reading whole words. */
const PADDING = 8;

const MOST_SPARE_BYTES = 16 << 20;
/** The bytes of the window that was closed last. Growing a new one for each stretch would keep the collector busy. */
let spare: Buffer<ArrayBuffer> | undefined;

/** The part of a text that is being parsed: `bytes` up to `end`, where a line feed that is no part of it stands. */
export class TextWindow {
  bytes = spare ?? Buffer.allocUnsafeSlow(2 * CHUNK_BYTES);
  words = new DataView(this.bytes.buffer);
  end = 0;
  /** The text has ended, with a line feed. */
  finished = false;
  #failure: unknown;

  constructor(private readonly chunks: Chunks) {
    spare = undefined;
    this.bytes[0] = LINE_FEED;
  }

  /** Appends about so many bytes or more. A failure is thrown only when what came before it is used up. */
  extend(wanted: number): void {
    if (this.#failure) throw this.#failure;
    const goal = this.end + Math.max(wanted, 1);
    try {
      while (this.end < goal && !this.finished) {
        const { value } = this.chunks.next();
        if (value) this.#append(value);
        else this.#finish();
      }
    } catch (failure) {
      this.#failure = failure;
    }
  }

  /** Forgets the first bytes, which moves all others. */
  drop(count: number): void {
    this.bytes.copyWithin(0, count, this.end + 1);
    this.end -= count;
  }

  close(): void {
    this.chunks.return();
    if (this.bytes.length <= MOST_SPARE_BYTES) spare = this.bytes;
  }

  #finish(): void {
    if (this.end > 0 && this.bytes[this.end - 1] !== LINE_FEED) this.#append(Buffer.of(LINE_FEED));
    this.finished = true;
  }

  #append(chunk: Buffer): void {
    const end = this.end + chunk.length;
    if (end + PADDING > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * end);
      this.bytes.copy(larger, 0, 0, this.end);
      this.bytes = larger;
      this.words = new DataView(larger.buffer);
    }
    this.bytes.set(chunk, this.end);
    this.bytes[end] = LINE_FEED;
    this.end = end;
  }
}
