import { open, rm } from "node:fs/promises";
import type { Chunk } from "../lane/protocol.ts";
import type { Channel } from "../wire/channel.ts";

const [DATA_ROW, ROW_DESCRIPTION] = Buffer.from("DT");

async function readChunk(chunk: Chunk): Promise<Buffer> {
  if (chunk instanceof Uint8Array) return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  const file = await open(chunk.path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(chunk.length), 0, chunk.length, chunk.offset);
    if (bytesRead < chunk.length) throw new Error(`${chunk.path} is cut short`);
    return buffer;
  } finally {
    await file.close();
  }
}

/**
 * The messages of one command on their way to its client. The lane never waits for that: it puts into a file what the
 * client is too slow for, or has not asked for yet. Must be discarded.
 */
export class Output {
  /** A cursor's headings. */
  description: Buffer | undefined;
  readonly #chunks: (readonly [Chunk, (() => void) | undefined])[] = [];
  /** Of a chunk that has been sent in part. */
  #rest: Buffer | undefined;
  #path: string | undefined;
  /** Until then nothing is flushed, so that a short answer leaves in one piece. */
  #hasBegun = false;
  #hasEnded = false;
  #wake: (() => void) | undefined;

  constructor(private readonly keepsDescription = false) {}

  readonly add = (chunk: Chunk, taken?: () => void): void => {
    if (!(chunk instanceof Uint8Array)) this.#path = chunk.path;
    this.#chunks.push([chunk, taken]);
    this.#wake?.();
  };

  end(): void {
    this.#hasEnded = true;
    this.#wake?.();
  }

  get isSpent(): boolean {
    return this.#hasEnded && !this.#rest && this.#chunks.length === 0;
  }

  /** Sends all, as it comes. `progress` is called whenever the client has taken some. */
  async sendAll(channel: Channel, progress: () => void): Promise<void> {
    for (let bytes = await this.#next(channel); bytes; bytes = await this.#next(channel)) {
      channel.send(bytes);
      if (channel.isFull) await channel.drained().then(progress);
    }
  }

  /** Sends all that comes before the row after the first `most`, and gives the number of rows. They may be skipped. */
  async sendRows(channel: Channel, most: number, progress: () => void, skips = false): Promise<number> {
    let rows = 0;
    for (let bytes = await this.#next(channel); bytes; bytes = await this.#next(channel)) {
      let [from, at] = [0, 0];
      while (at < bytes.length && (bytes[at] !== DATA_ROW || rows < most)) {
        const end = at + 1 + bytes.readInt32BE(at + 1);
        const isKept = this.keepsDescription && bytes[at] === ROW_DESCRIPTION;
        if (isKept) this.description = Buffer.from(bytes.subarray(at, end));
        if (bytes[at] === DATA_ROW) rows++;
        if (isKept || (skips && bytes[at] === DATA_ROW)) {
          if (at > from) channel.send(bytes.subarray(from, at));
          from = end;
        }
        at = end;
      }
      if (at > from) channel.send(bytes.subarray(from, at));
      if (at < bytes.length) this.#rest = bytes.subarray(at);
      if (channel.isFull) await channel.drained().then(progress);
      if (this.#rest) break;
    }
    return rows;
  }

  /** Only after its end. */
  discard(): void {
    this.#chunks.length = 0;
    this.#rest = undefined;
    if (this.#path) void rm(this.#path, { force: true }).catch(() => {});
    this.#path = undefined;
  }

  async #next(channel: Channel): Promise<Buffer | undefined> {
    const rest = this.#rest;
    this.#rest = undefined;
    if (rest) return rest;
    while (this.#chunks.length === 0 && !this.#hasEnded) {
      if (this.#hasBegun) channel.flush();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const [chunk, taken] = this.#chunks.shift() ?? [];
    this.#hasBegun = true;
    if (chunk instanceof Uint8Array) taken?.();
    return chunk && readChunk(chunk);
  }
}
