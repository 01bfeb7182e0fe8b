import {
  BATCH_ROWS,
  type Batch,
  broadcastJoin,
  type Call,
  type Column,
  type Context,
  type Cursor,
  columnComparator,
  isPure,
  type Pairing,
  padding,
  type Schema,
  Scratch,
  type Stream,
  withCursors,
  withPadding,
} from "../../../core/index.ts";
import { EqualRuns, gallop } from "./equal-runs.ts";
import { isKnownToAscend } from "./known-order.ts";
import { product } from "./product.ts";

/** A stream that ascends by the attribute at `key`. */
export interface SortedInput {
  readonly schema: Schema;
  readonly key: number;
  open(): Stream;
}

/**
 * The pairs with equal, defined keys: in the order of the left side, and for one left tuple in that of the right.
 * An `outer` join also gives each tuple without a partner, padded, in the place of its key.
 */
export function mergeJoin(context: Context, left: SortedInput, right: SortedInput, outer: boolean): Stream {
  return withCursors(left.open, right.open, (l, r) => new MergeJoin(context, left, right, l, r, outer).run());
}

/** Opens the inner join of a call's two streams. If both are known to be in order, threads share the larger one. */
export function innerMergeJoin(
  call: Call,
  inputs: readonly [SortedInput, SortedInput],
  sortsThem: boolean,
): () => Stream {
  const { context, args } = call;
  const [left, right] = inputs;
  const alone = (first: () => Stream, second: () => Stream) =>
    mergeJoin(context, { ...left, open: first }, { ...right, open: second }, false);
  const pairing = call.portable<Pairing>(
    (whole, side) => (rows) =>
      side === 0
        ? alone(
            () => [whole],
            () => rows,
          )
        : alone(
            () => rows,
            () => [whole],
          ),
  );
  const isInOrder = ({ schema, key }: SortedInput, side: number) =>
    sortsThem || isKnownToAscend(args[side].plan, schema.names[key], context);
  const hasObjectKeys = left.schema.attributes[left.key].dataType.layout === "object";
  if (hasObjectKeys || !args.every(({ plan }) => isPure(plan))) return () => alone(left.open, right.open);
  return () =>
    broadcastJoin(context, {
      inputs: [left.open, right.open],
      pairing,
      choose(expected) {
        if (Math.max(expected(0), expected(1)) < BATCH_ROWS) return undefined;
        return inputs.every(isInOrder) ? Number(expected(1) <= expected(0)) : undefined;
      },
      otherwise: alone,
      // The pairs of one key come left row by left row, so a run on the right must meet all of those at once.
      runsOf: (whole, side) => (side === 0 && hasRepeats(whole.column(left.key)) ? right.key : undefined),
    });
}

function hasRepeats(keys: Column): boolean {
  const compare = columnComparator(keys, keys);
  for (let row = 1; row < keys.length; row++) if (compare(row - 1, row) === 0) return true;
  return false;
}

class MergeJoin {
  readonly #equal = new EqualRuns();
  readonly #pairs = new PairsOfRuns();
  /** For an outer join: how many rows from the right position on have been given already. */
  #rightGiven = 0;

  constructor(
    readonly context: Context,
    readonly leftInput: SortedInput,
    readonly rightInput: SortedInput,
    readonly left: Cursor,
    readonly right: Cursor,
    readonly outer: boolean,
  ) {}

  *run(): Stream {
    const { left, right, leftInput, rightInput } = this;
    const equal = this.#equal;
    while (left.hasRow() && right.hasRow()) {
      const [leftKeys, rightKeys] = [left.batch.column(leftInput.key), right.batch.column(rightInput.key)];
      equal.find(leftKeys, left.row, rightKeys, right.row);
      if (this.outer) yield* this.#pairsAndSingles(leftKeys, rightKeys);
      else if (equal.filled > 0) yield* this.#pairs.of(left.batch, right.batch, equal.runs, equal.filled);
      left.row = equal.left;
      right.row = equal.right;
      if (left.row === leftKeys.length || right.row === rightKeys.length) continue;
      // The rows of this key may go on in later batches on both sides, and be more than memory holds.
      const [leftRow, rightRow] = [left.row, right.row];
      const lefts = rowsEqualTo(rightKeys, rightRow, left, leftInput.key);
      yield* product(this.context, lefts, rightInput.schema, () =>
        rowsEqualTo(leftKeys, leftRow, right, rightInput.key),
      );
    }
    if (!this.outer) return;
    right.row += this.#rightGiven;
    for (const batch of left.rest()) yield batch.beside(padding(rightInput.schema, batch.length));
    for (const batch of right.rest()) yield padding(leftInput.schema, batch.length).beside(batch);
  }

  /** Turns the rows in the gaps between the equal runs into runs whose partner is the row of padding. */
  *#pairsAndSingles(leftKeys: Column, rightKeys: Column): Stream {
    const equal = this.#equal;
    const compare = columnComparator(leftKeys, rightKeys);
    const [noLeft, noRight] = [leftKeys.length, rightKeys.length];
    const runs: number[] = [];
    let i = this.left.row;
    let j = this.right.row + this.#rightGiven;
    const addSingles = (leftEnd: number, rightEnd: number): void => {
      while (i < leftEnd || j < rightEnd) {
        if (j >= rightEnd || (i < leftEnd && compare(i, j) <= 0)) runs.push(i, ++i, noRight, noRight + 1);
        else runs.push(noLeft, noLeft + 1, j, ++j);
      }
    };
    for (let at = 0; at < equal.filled; at += 4) {
      addSingles(equal.runs[at], equal.runs[at + 2]);
      i = equal.runs[at + 1];
      j = equal.runs[at + 3];
      runs.push(equal.runs[at], i, equal.runs[at + 2], j);
    }
    addSingles(equal.left, equal.right);
    this.#rightGiven = j - equal.right;
    const left = withPadding(this.leftInput.schema, this.left.batch);
    const right = withPadding(this.rightInput.schema, this.right.batch);
    yield* this.#pairs.of(left, right, Int32Array.from(runs), runs.length);
  }
}

/** Reads on while the key equals one row of a column. */
export function* rowsEqualTo(keys: Column, row: number, cursor: Cursor, key: number): Stream {
  while (cursor.hasRow()) {
    const compare = columnComparator(keys, cursor.batch.column(key));
    const end = gallop((at) => compare(row, at) === 0, cursor.row, cursor.batch.length);
    if (end === cursor.row) return;
    yield cursor.take(end);
  }
}

/** Pairs each left row of a run with each of its right rows, a batch at a time. */
class PairsOfRuns {
  readonly #leftRows = new Scratch();
  readonly #rightRows = new Scratch();
  /** Where to go on: the run's place, and the rows counted from its start. */
  #run = 0;
  #left = 0;
  #right = 0;

  *of(left: Batch, right: Batch, runs: Int32Array, filled: number): Stream {
    const room = Math.min(BATCH_ROWS, left.length * right.length);
    const [leftRows, rightRows] = [this.#leftRows.take(room), this.#rightRows.take(room)];
    for (this.#run = 0; this.#run < filled; ) {
      const count = this.#list(runs, filled, leftRows, rightRows, room);
      yield left.select(leftRows.slice(0, count)).beside(right.select(rightRows.slice(0, count)));
    }
  }

  #list(runs: Int32Array, filled: number, leftRows: Int32Array, rightRows: Int32Array, room: number): number {
    let count = 0;
    let leftOffset = this.#left;
    let rightOffset = this.#right;
    for (let run = this.#run; run < filled; run += 4, leftOffset = 0) {
      const leftEnd = runs[run + 1];
      const rightStart = runs[run + 2];
      const rightEnd = runs[run + 3];
      for (let i = runs[run] + leftOffset; i < leftEnd; i++, rightOffset = 0) {
        for (let j = rightStart + rightOffset; j < rightEnd; j++) {
          if (count === room) return this.#pause(run, i - runs[run], j - rightStart, count);
          leftRows[count] = i;
          rightRows[count++] = j;
        }
      }
    }
    return this.#pause(filled, 0, 0, count);
  }

  #pause(run: number, left: number, right: number, count: number): number {
    this.#run = run;
    this.#left = left;
    this.#right = right;
    return count;
  }
}
