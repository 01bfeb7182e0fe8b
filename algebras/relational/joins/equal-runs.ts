import type { Column } from "../../../core/index.ts";
import { allocate, columnComparator, firstNot } from "../../../core/index.ts";

/** Walks two ascending key columns and lists where they agree. An undefined key agrees with nothing. */
export class EqualRuns {
  /** Four ints for each key found: where its rows start and end on the left, and on the right. */
  runs = allocate.ints(16);
  /** How many ints of `runs` are filled. */
  filled = 0;
  /** The positions reached. */
  left = 0;
  right = 0;

  /**
   * Stops at the end of either column, or at equal keys whose rows reach the end of the right one, as more of them may
   * follow. If the rows of a key reach the end of the left column, the right position stays at that key.
   */
  find(left: Column, leftStart: number, right: Column, rightStart: number): void {
    const most = 4 * Math.min(left.length - leftStart, right.length - rightStart);
    if (this.runs.length < most) this.runs = allocate.ints(2 * most);
    const [leftInts, rightInts] = [plainInts(left), plainInts(right)];
    if (leftInts && rightInts) this.#amongInts(leftInts, leftStart, rightInts, rightStart);
    else this.#amongAny(left, leftStart, right, rightStart);
  }

  #amongInts(left: Int32Array, leftStart: number, right: Int32Array, rightStart: number): void {
    const { runs } = this;
    const leftEnd = left.length;
    const rightEnd = right.length;
    let i = leftStart;
    let j = rightStart;
    let filled = 0;
    while (i < leftEnd && j < rightEnd) {
      const key = left[i];
      const other = right[j];
      if (key < other) i = seek(left, i + 1, other);
      else if (key > other) j = seek(right, j + 1, key);
      else {
        let nextJ = j + 1;
        while (nextJ < rightEnd && right[nextJ] === key) nextJ++;
        if (nextJ === rightEnd) break;
        runs[filled] = i++;
        while (i < leftEnd && left[i] === key) i++;
        runs[filled + 1] = i;
        runs[filled + 2] = j;
        runs[filled + 3] = nextJ;
        filled += 4;
        if (i < leftEnd) j = nextJ;
      }
    }
    this.left = i;
    this.right = j;
    this.filled = filled;
  }

  #amongAny(left: Column, leftStart: number, right: Column, rightStart: number): void {
    const compare = columnComparator(left, right);
    let [i, j] = [leftStart, rightStart];
    const leftBefore = (row: number) => compare(row, j) < 0;
    const rightBefore = (row: number) => compare(i, row) > 0;
    const leftEqual = (row: number) => compare(row, j) === 0;
    const rightEqual = (row: number) => compare(i, row) === 0;
    this.filled = 0;
    while (i < left.length && j < right.length) {
      const order = compare(i, j);
      if (order > 0) j = gallop(rightBefore, j + 1, right.length);
      else if (order < 0) i = gallop(leftBefore, i + 1, left.length);
      else if (isUndefined(left, i)) i = gallop(leftEqual, i + 1, left.length);
      else {
        const nextJ = gallop(rightEqual, j + 1, right.length);
        if (nextJ === right.length) break;
        this.runs[this.filled++] = i;
        i = gallop(leftEqual, i + 1, left.length);
        this.runs[this.filled++] = i;
        this.runs[this.filled++] = j;
        this.runs[this.filled++] = nextJ;
        if (i < left.length) j = nextJ;
      }
    }
    this.left = i;
    this.right = j;
  }
}

const isUndefined = (column: Column, row: number): boolean =>
  "valid" in column ? column.valid?.[row] === 0 : column.get(row) === undefined;

/** Undefined keys come first, so the first row tells whether there are any. */
const plainInts = (column: Column): Int32Array | undefined =>
  column.kind === "number" && column.data instanceof Int32Array && !isUndefined(column, 0) ? column.data : undefined;

/** The first position from `start` on with a key of at least `key`. Long gaps are crossed in growing strides. */
function seek(keys: Int32Array, start: number, key: number): number {
  const end = keys.length;
  let at = start;
  for (let stride = 8; at + 8 <= end && keys[at + 7] < key; stride = 8) {
    at += 8;
    for (; at + 8 * stride <= end && keys[at + 8 * stride - 1] < key; stride *= 2) at += 8 * stride;
  }
  if (at + 8 > end) {
    while (at < end && keys[at] < key) at++;
    return at;
  }
  // A binary search of the eight keys left, without a branch to mispredict.
  at += Number(keys[at + 3] < key) << 2;
  at += Number(keys[at + 1] < key) << 1;
  return at + Number(keys[at] < key);
}

/** Like `firstNot`, but quick if the answer is near the start. */
export function gallop(before: (position: number) => boolean, start: number, end: number): number {
  let low = start;
  let stride = 1;
  for (; low + stride <= end && before(low + stride - 1); stride *= 2) low += stride;
  return firstNot(before, low, Math.min(low + stride - 1, end));
}
