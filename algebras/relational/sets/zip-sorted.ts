import {
  type Batch,
  type Cursor,
  rowComparator,
  rowRange,
  Scratch,
  type SortKey,
  type Stream,
  withCursors,
} from "../../../core/index.ts";

/** Which rows a merge gives: those without an equal on the other side, and those with one. */
export interface Wanted {
  readonly onlyLeft?: boolean;
  readonly both?: boolean;
  readonly onlyRight?: boolean;
  /** A right row is the equal of any number of left rows. Default: of one. */
  readonly reuseRight?: boolean;
}

/** One side of some merged rows: a row of the batch for each, or the batch's length where this side has none. */
export interface Part {
  readonly batch: Batch;
  readonly rows: Int32Array;
}

/** A side is missing once its stream has ended. */
export interface Zipped {
  readonly length: number;
  readonly left?: Part;
  readonly right?: Part;
}

interface Keys {
  readonly left: readonly SortKey[];
  readonly right: readonly SortKey[];
}

/** Merges two sorted streams row by row. Undefined equals undefined. */
export function zipSorted(openLeft: () => Stream, openRight: () => Stream, keys: Keys, wanted: Wanted) {
  return withCursors(openLeft, openRight, function* (left, right): Generator<Zipped> {
    const scratch = [new Scratch(), new Scratch()];
    while (left.hasRow() && right.hasRow()) {
      const [leftRows, rightRows] = scratch.map((space) => space.take(left.batch.length + right.batch.length));
      const length = zipBatches(left, right, keys, wanted, leftRows, rightRows);
      if (length === 0) continue;
      yield {
        length,
        left: { batch: left.batch, rows: leftRows.slice(0, length) },
        right: { batch: right.batch, rows: rightRows.slice(0, length) },
      };
    }
    if (wanted.onlyLeft) for (const batch of left.rest()) yield { length: batch.length, left: whole(batch) };
    if (wanted.onlyRight) for (const batch of right.rest()) yield { length: batch.length, right: whole(batch) };
  });
}

const whole = (batch: Batch): Part => ({ batch, rows: rowRange(0, batch.length) });

/** Merges until one of the two batches ends, and gives the number of rows listed. */
function zipBatches(left: Cursor, right: Cursor, keys: Keys, wanted: Wanted, lefts: Int32Array, rights: Int32Array) {
  const compare = rowComparator(left.batch, right.batch, keys.left, keys.right);
  const { onlyLeft, both, onlyRight, reuseRight } = wanted;
  const [leftEnd, rightEnd] = [left.batch.length, right.batch.length];
  let i = left.row;
  let j = right.row;
  let count = 0;
  while (i < leftEnd && j < rightEnd) {
    const order = compare(i, j);
    lefts[count] = order > 0 ? leftEnd : i++;
    rights[count] = order < 0 ? rightEnd : j;
    if (order > 0 || (order === 0 && !reuseRight)) j++;
    if (order < 0 ? onlyLeft : order > 0 ? onlyRight : both) count++;
  }
  left.row = i;
  right.row = j;
  return count;
}
