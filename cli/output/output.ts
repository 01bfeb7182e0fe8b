import { writeSync } from "node:fs";
import { messageOf } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";

const FLUSH_LENGTH = 1 << 16;
const pause = new Int32Array(new SharedArrayBuffer(4));

/** The reader of the output has gone, as `head` does. */
export class OutputClosed extends UserError {}

/** Writes straight to a file descriptor, so that a slow reader holds the query back instead of filling memory. */
export class Output {
  #pending = "";

  constructor(
    readonly descriptor: number,
    readonly name: string,
    /** Applied to all that is written. */
    private readonly filter = (text: string): string => text,
  ) {}

  write(text: string): void {
    this.#pending += text;
    if (this.#pending.length >= FLUSH_LENGTH) this.flush();
  }

  line(text: string): void {
    this.write(`${text}\n`);
  }

  /** Forgets what has not been written yet. */
  discard(): void {
    this.#pending = "";
  }

  flush(): void {
    const bytes = Buffer.from(this.filter(this.#pending));
    this.#pending = "";
    for (let at = 0; at < bytes.length; ) {
      try {
        at += writeSync(this.descriptor, bytes, at);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        // Node.js makes pipes non-blocking.
        if (code === "EAGAIN") Atomics.wait(pause, 0, 0, 1);
        else if (code === "EPIPE") throw new OutputClosed(`${this.name} was closed`);
        else throw new UserError(`cannot write to ${this.name}: ${messageOf(error)}`);
      }
    }
  }
}
