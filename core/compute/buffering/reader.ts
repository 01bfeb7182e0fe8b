import type { Batch, Stream } from "../../columns/batch.ts";

/** Reads a stream batch by batch, for operators that read several in turn. Must be closed. */
export class Reader {
  readonly #open: () => Stream;
  #iterator: Iterator<Batch> | undefined;
  #done = false;

  /** The stream is opened when its first batch is asked for. */
  constructor(open: () => Stream) {
    this.#open = open;
  }

  get hasStarted(): boolean {
    return this.#iterator !== undefined;
  }

  next(): Batch | undefined {
    if (this.#done) return undefined;
    this.#iterator ??= this.#open()[Symbol.iterator]();
    const { done, value } = this.#iterator.next();
    this.#done = done === true;
    return done ? undefined : value;
  }

  /** The given batches, which it lets go one by one, and then those not read yet. */
  *rest(first: Batch[] = []): Stream {
    first.reverse();
    while (first.length > 0) yield first.pop() as Batch;
    for (let batch = this.next(); batch; batch = this.next()) yield batch;
  }

  close(): void {
    this.#done = true;
    this.#iterator?.return?.();
  }
}

/** A position in a stream. */
export class Cursor extends Reader {
  /** Set once `hasRow` has said yes. */
  batch!: Batch;
  row = 0;

  /** Moves on to the next batch if this one is used up. */
  hasRow(): boolean {
    while (this.batch === undefined || this.row >= this.batch.length) {
      const batch = this.next();
      if (!batch) return false;
      this.batch = batch;
      this.row = 0;
    }
    return true;
  }

  /** Moves on to the row `end` of the batch, and gives the rows passed. */
  take(end = this.batch.length): Batch {
    const passed = this.batch.slice(this.row, end);
    this.row = end;
    return passed;
  }

  override *rest(first: Batch[] = []): Stream {
    if (this.batch !== undefined && this.row < this.batch.length) first.push(this.take());
    yield* super.rest(first);
  }
}

/** Runs an operator on two inputs, and closes both however it ends. */
export function* withCursors<T>(
  openLeft: () => Stream,
  openRight: () => Stream,
  body: (left: Cursor, right: Cursor) => Iterable<T>,
): Generator<T> {
  const [left, right] = [new Cursor(openLeft), new Cursor(openRight)];
  try {
    yield* body(left, right);
  } finally {
    try {
      left.close();
    } finally {
      right.close();
    }
  }
}
