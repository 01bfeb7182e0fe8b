// For aggregates that need all values of a group in their order, such as the median.

import {
  Allowance,
  allocate,
  Backlog,
  Batch,
  type Context,
  type DataType,
  detached,
  gatherInt32,
  NumberColumn,
  rowRange,
  Schema,
  type Stream,
  sortStream,
  Vector,
} from "../../../core/index.ts";
import { int } from "../../standard/index.ts";

/** Numbers in the order of their groups. Group g has those from `starts[g]` up to `starts[g + 1]`. */
export interface GroupedNumbers {
  readonly numbers: Float64Array;
  readonly starts: Int32Array;
}

/** The defined values of all groups: in memory while the budget allows, else on disk. Must be removed. */
export class GroupValues {
  readonly #rows: Backlog;
  readonly #allowance: Allowance;

  constructor(
    private readonly context: Context,
    dataType: DataType,
  ) {
    const attributes = [
      { name: "Group", dataType: int },
      { name: "Value", dataType },
    ];
    this.#rows = new Backlog(context, new Schema(attributes));
    this.#allowance = new Allowance(context);
  }

  add({ column }: Vector, groups: Int32Array): void {
    const mayLack = column.kind === "object" || (column.kind !== "absent" && column.valid);
    const rows = mayLack ? rowRange(0, groups.length).filter((row) => column.get(row) !== undefined) : undefined;
    const own = rows ? allocate.ints(rows.length) : allocate.intsOf(groups);
    if (rows) gatherInt32(groups, rows, own, 0);
    const vectors = [new Vector(new NumberColumn("int", own)), new Vector(column, rows)];
    if (own.length > 0) this.#rows.addAll([new Batch(own.length, vectors)]);
  }

  counts(groupCount: number): Float64Array {
    const counts = allocate.doubles(groupCount);
    for (const batch of this.#rows.read()) countGroups(groupsIn(batch), counts);
    return counts;
  }

  /** Rows of group and value, sorted by both. */
  sorted(descending: boolean): Stream {
    return sortStream(this.context, this.#rows.schema, this.#rows.read(), [{ index: 0 }, { index: 1, descending }]);
  }

  /** For values that are numbers. Undefined if they do not fit in memory. */
  grouped(counts: Float64Array): GroupedNumbers | undefined {
    const { rowCount } = this.#rows;
    if (!this.#allowance.take(8 * rowCount + 4 * counts.length)) {
      this.#allowance.release();
      return undefined;
    }
    const [numbers, starts] = [allocate.doubles(rowCount), allocate.ints(counts.length + 1)];
    for (let group = 1; group < counts.length; group++) starts[group + 1] = starts[group] + counts[group - 1];
    for (const batch of this.#rows.read())
      scatter(groupsIn(batch), (batch.column(1) as NumberColumn).data, starts, numbers);
    return { numbers, starts };
  }

  remove(): void {
    this.#rows.remove();
    this.#allowance.release();
  }
}

/** A value of a column that keeps none of its memory alive. */
export const kept = (value: unknown): unknown => (typeof value === "string" ? detached(value) : value);

export const groupsIn = (batch: Batch): NumberColumn["data"] => (batch.column(0) as NumberColumn).data;

function countGroups(groups: NumberColumn["data"], counts: Float64Array): void {
  for (let row = 0; row < groups.length; row++) counts[groups[row]]++;
}

function scatter(groups: NumberColumn["data"], values: NumberColumn["data"], starts: Int32Array, to: Float64Array) {
  for (let row = 0; row < groups.length; row++) to[starts[groups[row] + 1]++] = values[row];
}

/** Moves the number that sorting would put at `wanted` there, with no greater one before it and no less one after. */
export function selectNumber(numbers: Float64Array, start: number, end: number, wanted: number): void {
  let [low, high] = [start, end - 1];
  for (let rounds = 0; low < high; rounds++) {
    // Only input that is made to defeat the choice of pivots takes this long.
    if (rounds === 64) return void numbers.subarray(low, high + 1).sort();
    const first = numbers[low];
    const middle = numbers[wanted];
    const pivot = Math.max(Math.min(first, middle), Math.min(Math.max(first, middle), numbers[high]));
    const less = moveLess(numbers, low, high + 1, pivot);
    if (wanted < less) high = less - 1;
    else if (less > low) low = less;
    else low = moveEqual(numbers, low, high + 1, pivot);
    if (low > wanted) return;
  }
}

// Both move those numbers to the front and give their end. They have no branch that the processor could mispredict.

function moveLess(numbers: Float64Array, start: number, end: number, pivot: number): number {
  let to = start;
  for (let at = start; at < end; at++) {
    const value = numbers[at];
    numbers[at] = numbers[to];
    numbers[to] = value;
    to += +(value < pivot);
  }
  return to;
}

function moveEqual(numbers: Float64Array, start: number, end: number, pivot: number): number {
  let to = start;
  for (let at = start; at < end; at++) {
    const value = numbers[at];
    numbers[at] = numbers[to];
    numbers[to] = value;
    to += +(value === pivot);
  }
  return to;
}
