import { Cancelled } from "../errors.ts";

const CANCELLED = 0;
const WAKE_UPS = 1;

/** Asks a synchronous computation on another thread to stop. `buffer` is all that a second thread needs to share it. */
export class CancelFlag {
  readonly #words: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(8)) {
    this.#words = new Int32Array(buffer);
  }

  get isSet(): boolean {
    return Atomics.load(this.#words, CANCELLED) !== 0;
  }

  set(): void {
    Atomics.store(this.#words, CANCELLED, 1);
    this.wake();
  }

  clear(): void {
    Atomics.store(this.#words, CANCELLED, 0);
  }

  check(): void {
    if (this.isSet) throw new Cancelled();
  }

  /** Makes `waitFor` look again. A thread can wait on one word only, so answers and cancelling share it. */
  wake(): void {
    Atomics.add(this.#words, WAKE_UPS, 1);
    Atomics.notify(this.#words, WAKE_UPS);
  }

  /** Blocks the thread until `poll` gives something; throws Cancelled if the flag is set first. */
  waitFor<T>(poll: () => T | undefined): T {
    for (;;) {
      const wakeUps = Atomics.load(this.#words, WAKE_UPS);
      const found = poll();
      if (found !== undefined) return found;
      this.check();
      Atomics.wait(this.#words, WAKE_UPS, wakeUps);
    }
  }
}
