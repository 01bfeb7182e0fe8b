import {
  allocate,
  BATCH_BYTES,
  BATCH_ROWS,
  type Batch,
  type Call,
  type CompiledFunction,
  joined,
  loadedWeightOf,
  type Stream,
  Tuple,
} from "../../../core/index.ts";

/** An inner batch of this many rows is worth passing on by itself. */
const ENOUGH_ROWS = BATCH_ROWS / 16;
const MAX_HELD_BACK = 1024;

/** Inner batches that wait to be passed on as one, with the outer rows that they belong to. */
class Pending {
  batches: Batch[] = [];
  rows: number[] = [];
  length = 0;
  bytes = 0;

  constructor(
    readonly outer: Batch,
    readonly withOuter: boolean,
  ) {}

  add(row: number, inner: Batch): void {
    this.batches.push(inner);
    this.rows.push(row);
    this.length += inner.length;
    if (inner.length < ENOUGH_ROWS) this.bytes += loadedWeightOf(inner);
  }

  *flush(): Stream {
    const { batches, rows, length } = this;
    if (length === 0) return;
    this.batches = [];
    this.rows = [];
    this.length = 0;
    this.bytes = 0;
    if (!this.withOuter) return yield joined(batches);
    const outerRows = allocate.ints(length);
    let at = 0;
    batches.forEach((batch, piece) => {
      for (const end = at + batch.length; at < end; at++) outerRows[at] = rows[piece];
    });
    yield this.outer.select(outerRows).beside(joined(batches));
  }
}

/** The inner stream of each outer tuple in turn, `withOuter` beside that tuple. */
export function* loopJoin(outer: Stream, inner: CompiledFunction, withOuter: boolean, call: Call): Stream {
  const { pace, context } = call;
  // For a consumer that may stop early, no more work is done ahead than has been done for it so far.
  let patience = pace === "full" ? MAX_HELD_BACK : 1;
  let steps = 0;
  for (const batch of outer) {
    const pending = new Pending(batch, withOuter);
    const isDue = (): boolean => {
      if (++steps < patience && pending.length < BATCH_ROWS && pending.bytes < BATCH_BYTES) return false;
      steps = 0;
      if (pace === "growing") patience = Math.min(2 * patience, MAX_HELD_BACK);
      context.checkCancelled();
      return true;
    };
    try {
      for (let row = 0; row < batch.length; row++) {
        for (const found of inner.call(new Tuple(batch, row)) as Stream) {
          if (found.length >= ENOUGH_ROWS) yield* pending.flush();
          pending.add(row, found);
          if (isDue() || found.length >= ENOUGH_ROWS) yield* pending.flush();
        }
        if (isDue()) yield* pending.flush();
      }
    } catch (error) {
      // The rows before a failing one come first: the consumer may never ask for more.
      if (pace !== "full") yield* pending.flush();
      throw error;
    }
    yield* pending.flush();
  }
}
