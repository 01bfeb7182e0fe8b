import { join } from "node:path";
import type { MessagePort } from "node:worker_threads";
import { FileSink, uniqueId } from "../../core/host.ts";
import { MessageBuffer } from "../wire/message-buffer.ts";
import type { FromLane, LaneSetup } from "./protocol.ts";

const CHUNK_BYTES = 256 << 10;
/** Any more that the client has not taken go to a file. */
const MOST_WAITING_CHUNKS = 16;
/** Lines that are printed in quick succession travel together. */
const MS_BETWEEN_NOTICES = 20;

/** Collects a command's messages for its client, and passes them to the main thread in chunks. */
export class Outbox {
  buffer = new MessageBuffer(2 * CHUNK_BYTES);
  #posted = 0;
  #postedAt = 0;
  #file: FileSink | undefined;

  constructor(
    private readonly port: MessagePort,
    private readonly setup: Pick<LaneSetup, "spool" | "taken">,
  ) {}

  /** Whether the client may have heard something of the command. */
  get hasSpoken(): boolean {
    return this.#posted > 0;
  }

  /** To be called between messages. */
  passOnIfFull(): void {
    if (this.buffer.at >= CHUNK_BYTES) this.#passOn();
  }

  add(message: Uint8Array): void {
    this.buffer.raw(message);
    this.passOnIfFull();
  }

  /** For what should not wait for the end of the command. */
  addNow(message: Uint8Array): void {
    this.add(message);
    if (this.buffer.at > 0 && performance.now() - this.#postedAt > MS_BETWEEN_NOTICES) this.#passOn();
  }

  /** Ends the command, and gives what has not been passed on. */
  finish(): Uint8Array | undefined {
    this.#file?.close();
    [this.#file, this.#posted] = [undefined, 0];
    return this.buffer.at > 0 ? this.#take() : undefined;
  }

  #take(): Uint8Array {
    const bytes = new Uint8Array(this.buffer.content);
    this.buffer.at = 0;
    if (this.buffer.bytes.length > 4 * CHUNK_BYTES) this.buffer.bytes = Buffer.allocUnsafe(2 * CHUNK_BYTES);
    return bytes;
  }

  #passOn(): void {
    const { spool, taken } = this.setup;
    this.#postedAt = performance.now();
    if (this.#posted - Atomics.load(taken, 0) < MOST_WAITING_CHUNKS) {
      const chunk = this.#take();
      this.#posted++;
      this.port.postMessage({ chunk } satisfies FromLane, [chunk.buffer as ArrayBuffer]);
      return;
    }
    const { content } = this.buffer;
    this.buffer.at = 0;
    this.#file ??= new FileSink(join(spool, uniqueId()), 0o600);
    const chunk = { path: this.#file.path, offset: this.#file.size, length: content.length };
    this.#file.write(content);
    this.port.postMessage({ chunk } satisfies FromLane);
  }
}
