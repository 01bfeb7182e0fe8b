const RESERVED = 0;
const CACHED = 1;
const ACKNOWLEDGED = 2;
const ALLOCATED = 3;
/** A cache line for each thread. */
const STRIDE = 8;

/** What each thread of a process holds of its memory budget. Each number has one writer, so none needs a lock. */
export class Ledger {
  constructor(
    readonly thread = 0,
    readonly entries: Float64Array = new Float64Array(STRIDE),
    /** Among how many a thread's shares are reckoned. */
    readonly threads = entries.length / STRIDE,
  ) {}

  static shared(threads: number): Ledger {
    return new Ledger(0, new Float64Array(new SharedArrayBuffer(8 * STRIDE * threads)));
  }

  /** By the operators of all threads. */
  get reserved(): number {
    return this.#total(RESERVED);
  }

  reserve(bytes: number): void {
    this.entries[this.thread * STRIDE + RESERVED] += bytes;
  }

  get cachedByOthers(): number {
    return this.#total(CACHED) - this.entries[this.thread * STRIDE + CACHED];
  }

  set cached(bytes: number) {
    this.entries[this.thread * STRIDE + CACHED] = bytes;
  }

  /** The bytes of columns that this thread has loaded for the shared cache, and that its owner has taken over. */
  get acknowledged(): number {
    return this.entries[this.thread * STRIDE + ACKNOWLEDGED];
  }

  acknowledge(thread: number, bytes: number): void {
    this.entries[thread * STRIDE + ACKNOWLEDGED] += bytes;
  }

  /** Enters what this thread has allocated, garbage included, and gives the sum of all threads. */
  allocated(bytes: number): number {
    this.entries[this.thread * STRIDE + ALLOCATED] = bytes;
    return this.#total(ALLOCATED);
  }

  /** For a thread that has ended. */
  strike(thread: number): void {
    this.entries.fill(0, thread * STRIDE, (thread + 1) * STRIDE);
  }

  #total(field: number): number {
    let sum = 0;
    for (let at = field; at < this.entries.length; at += STRIDE) sum += this.entries[at];
    return sum;
  }
}
