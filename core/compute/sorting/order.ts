import { compareNumbers, compareValues } from "../../algebra/data-type.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import type { Column, NumberColumn, ObjectColumn, StringColumn } from "../../columns/column.ts";

export interface SortKey {
  /** The attribute's position. */
  readonly index: number;
  readonly descending?: boolean;
  /** Default: it is the least value. */
  readonly undefinedIsGreatest?: boolean | undefined;
}

/** Compares a row on one side with a row on the other: negative, zero or positive. */
export type Comparator = (left: number, right: number) => number;

/** `rightKeys` only say where the keys are in the right batch. */
export function rowComparator(left: Batch, right: Batch, keys: readonly SortKey[], rightKeys = keys): Comparator {
  const comparatorOf = (key: number): Comparator => {
    const { index, undefinedIsGreatest } = keys[key];
    const compare = columnComparator(left.column(index), right.column(rightKeys[key].index), undefinedIsGreatest);
    return keys[key].descending ? (i, j) => -compare(i, j) : compare;
  };
  const first = comparatorOf(0);
  if (keys.length === 1) return first;
  // Later keys are not even loaded until there is a tie.
  const later: Comparator[] = [];
  return (i, j) => {
    let order = first(i, j);
    for (let key = 1; order === 0 && key < keys.length; key++) {
      later[key - 1] ??= comparatorOf(key);
      order = later[key - 1](i, j);
    }
    return order;
  };
}

/** For two columns of one type. Undefined equals undefined and by default comes first. */
export function columnComparator(left: Column, right: Column, undefinedIsGreatest = false): Comparator {
  const sign = undefinedIsGreatest ? -1 : 1;
  if (left.kind === "absent") throw new Error("a key attribute is absent");
  if (left.kind === "object") {
    const others = (right as ObjectColumn).values;
    const { values, dataType } = left;
    return (i, j) =>
      compareValues(dataType, values[i], others[j]) * (values[i] === undefined || others[j] === undefined ? sign : 1);
  }
  const compare = left.kind === "number" ? numbers(left, right as NumberColumn) : strings(left, right as StringColumn);
  const [leftValid, rightValid] = [left.valid, (right as NumberColumn | StringColumn).valid];
  if (!leftValid && !rightValid) return compare;
  return (i, j) => {
    const x = leftValid ? leftValid[i] : 1;
    const y = rightValid ? rightValid[j] : 1;
    return x & y ? compare(i, j) : sign * (x - y);
  };
}

function numbers({ data: left }: NumberColumn, { data: right }: NumberColumn): Comparator {
  return (i, j) => compareNumbers(left[i], right[j]);
}

function strings(left: StringColumn, right: StringColumn): Comparator {
  const { bytes, offsets } = left.dictionary;
  const { bytes: otherBytes, offsets: otherOffsets } = right.dictionary;
  const shared = left.dictionary === right.dictionary;
  return (i, j) => {
    const x = left.codes[i];
    const y = right.codes[j];
    if (shared && x === y) return 0;
    const start = offsets[x];
    const otherStart = otherOffsets[y];
    const length = offsets[x + 1] - start;
    const otherLength = otherOffsets[y + 1] - otherStart;
    for (let at = 0, end = Math.min(length, otherLength); at < end; at++) {
      const order = bytes[start + at] - otherBytes[otherStart + at];
      if (order !== 0) return order;
    }
    return length - otherLength;
  };
}

/** The first position from `start` up to `end` that is not `before`; all that are must come first. */
export function firstNot(before: (position: number) => boolean, start: number, end: number): number {
  let [low, high] = [start, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (before(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function isOrdered(stream: Stream, keys: readonly SortKey[]): boolean {
  let previous: Batch | undefined;
  for (const batch of stream) {
    if (previous && rowComparator(previous, batch, keys)(previous.length - 1, 0) > 0) return false;
    const compare = rowComparator(batch, batch, keys);
    for (let row = 1; row < batch.length; row++) if (compare(row - 1, row) > 0) return false;
    previous = batch;
  }
  return true;
}
