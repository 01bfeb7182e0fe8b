import { Cancelled } from "../errors.ts";
import type { CancelFlag } from "../threads/cancel-flag.ts";

/** The flag is set by another thread, which raises no event in this one. */
const CANCEL_POLL_MS = 20;

/** The right to write, which passes to those who wait in the order in which they came. */
export class Turn {
  #holder: object | undefined;
  readonly #waiting = new Map<object, () => void>();

  get isFree(): boolean {
    return this.#holder === undefined;
  }

  /** Whether `who` has it now. */
  take(who: object): boolean {
    this.#holder ??= who;
    return this.#holder === who;
  }

  /** Rejects with Cancelled if the flag is set first. */
  async waitFor(who: object, cancel: CancelFlag): Promise<void> {
    if (this.take(who)) return;
    let poll: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#waiting.set(who, resolve);
      poll = setInterval(() => cancel.isSet && resolve(), CANCEL_POLL_MS);
    });
    clearInterval(poll);
    this.#waiting.delete(who);
    if (this.#holder !== who) throw new Cancelled();
  }

  /** Does nothing unless `who` has it. */
  release(who: object): void {
    if (this.#holder !== who) return;
    const [next] = this.#waiting;
    this.#holder = next?.[0];
    next?.[1]();
  }
}
