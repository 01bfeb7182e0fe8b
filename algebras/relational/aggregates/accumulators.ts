import {
  type Accumulator,
  type Column,
  type DataType,
  NumberColumn,
  stateAccumulator,
  UserError,
  type Vector,
} from "../../../core/index.ts";
import { real } from "../../standard/index.ts";

/** One number per group, which starts at `initial`. */
class PerGroup {
  #numbers = new Float64Array(0);

  constructor(private readonly initial = 0) {}

  /** Long enough for that many groups. */
  reach(groupCount: number): Float64Array {
    const old = this.#numbers;
    if (old.length < groupCount) {
      this.#numbers = new Float64Array(Math.max(groupCount, old.length * 2));
      this.#numbers.set(old);
      if (this.initial !== 0) this.#numbers.fill(this.initial, old.length);
    }
    return this.#numbers;
  }

  exactly(groupCount: number): Float64Array {
    return this.reach(groupCount).subarray(0, groupCount);
  }
}

function countRows(groups: Int32Array, counts: Float64Array): void {
  for (let row = 0; row < groups.length; row++) counts[groups[row]]++;
}

export function rowCounter(): Accumulator {
  const counts = new PerGroup();
  return {
    add(_, groups, groupCount) {
      if (groupCount === 1) counts.reach(1)[0] += groups.length;
      else countRows(groups, counts.reach(groupCount));
    },
    finish: (groupCount) => new NumberColumn("int", counts.exactly(groupCount)),
  };
}

export function definedCounter(): Accumulator {
  const counter = rowCounter();
  return {
    add(values, groups, groupCount) {
      const { source } = values;
      const complete = (source.kind === "number" || source.kind === "string") && !source.valid;
      counter.add(values, complete ? groups : groups.filter((_, row) => values.get(row) !== undefined), groupCount);
    },
    finish: counter.finish,
  };
}

// Undefined values are stored as 0, so sums need not look at validity.
function addReals(data: Float64Array, rows: Int32Array | undefined, groups: Int32Array, sums: Float64Array): void {
  if (rows) for (let i = 0; i < groups.length; i++) sums[groups[i]] += data[rows[i]];
  else for (let i = 0; i < groups.length; i++) sums[groups[i]] += data[i];
}

function totalOfReals(data: Float64Array, rows: Int32Array | undefined, start: number): number {
  let total = start;
  if (rows) for (let i = 0; i < rows.length; i++) total += data[rows[i]];
  else for (let i = 0; i < data.length; i++) total += data[i];
  return total;
}

/** Gives the greatest magnitude that a sum has had on the way. */
function addInts({ source, rows }: Vector, groups: Int32Array, sums: Float64Array): number {
  const { data } = source as NumberColumn;
  let greatest = 0;
  for (let i = 0; i < groups.length; i++) {
    const sum = sums[groups[i]] + data[rows ? rows[i] : i];
    sums[groups[i]] = sum;
    if (Math.abs(sum) > greatest) greatest = Math.abs(sum);
  }
  return greatest;
}

/** With the layout int, a sum that is no longer exact is an error. */
export function adder(layout: "int" | "real"): Accumulator {
  const totals = new PerGroup();
  return {
    add(values, groups, groupCount) {
      const sums = totals.reach(groupCount);
      const column = values.source as NumberColumn;
      if (column.layout === "int") {
        if (addInts(values, groups, sums) > Number.MAX_SAFE_INTEGER && layout === "int") {
          throw new UserError("integer overflow: the sum needs more than 53 bits", { hint: "sum reals instead" });
        }
      } else if (groupCount === 1) sums[0] = totalOfReals(column.data as Float64Array, values.rows, sums[0]);
      else addReals(column.data as Float64Array, values.rows, groups, sums);
    },
    finish: (groupCount) => new NumberColumn(layout, totals.exactly(groupCount)),
  };
}

export function averager(): Accumulator {
  const [sums, counts] = [adder("real"), definedCounter()];
  return {
    add(values, groups, groupCount) {
      sums.add(values, groups, groupCount);
      counts.add(values, groups, groupCount);
    },
    finish(groupCount) {
      const [total, count] = [sums, counts].map((part) => (part.finish(groupCount) as NumberColumn).data);
      const means = new Float64Array(groupCount);
      for (let group = 0; group < groupCount; group++)
        means[group] = count[group] > 0 ? total[group] / count[group] : 0;
      return definedWhereSeen("real", means, count);
    },
  };
}

function definedWhereSeen(layout: "int" | "real", data: Float64Array, seen: Int32Array | Float64Array): Column {
  if (!seen.includes(0)) return new NumberColumn(layout, data);
  const valid = new Uint8Array(data.length);
  for (let group = 0; group < valid.length; group++) valid[group] = seen[group] > 0 ? 1 : 0;
  return new NumberColumn(layout, data, valid);
}

/** `sign` is 1 for the greatest value and -1 for the least. */
export function extremeFinder(dataType: DataType, sign: 1 | -1): Accumulator {
  const { layout } = dataType;
  if (layout !== "int" && layout !== "real") {
    return stateAccumulator<unknown, unknown, unknown>({
      result: dataType,
      start: () => undefined,
      step: (best, value) => (best === undefined || sign * dataType.compare(value, best) > 0 ? value : best),
      finish: (best) => best,
    });
  }
  const [extremes, marks] = [new PerGroup(), new PerGroup()];
  return {
    add({ source, rows }, groups, groupCount) {
      const { data, valid } = source as NumberColumn;
      const [best, seen] = [extremes.reach(groupCount), marks.reach(groupCount)];
      for (let i = 0; i < groups.length; i++) {
        const row = rows ? rows[i] : i;
        if (valid !== undefined && valid[row] === 0) continue;
        const group = groups[i];
        const value = data[row];
        // NaN is the greatest number.
        const better = sign * value > sign * best[group] || Number.isNaN(sign > 0 ? value : best[group]);
        if (better || seen[group] === 0) {
          best[group] = value;
          seen[group] = 1;
        }
      }
    },
    finish: (groupCount) => definedWhereSeen(layout, extremes.exactly(groupCount), marks.exactly(groupCount)),
  };
}

/** Welford's method, which does not lose the variance of large, close values to cancellation. */
export class Moments {
  count = 0;
  mean = 0;
  #squares = 0;

  add(value: number): this {
    const offset = value - this.mean;
    this.mean += offset / ++this.count;
    this.#squares += offset * (value - this.mean);
    return this;
  }

  get variance(): number | undefined {
    return this.count < 2 ? undefined : this.#squares / (this.count - 1);
  }
}

export const varianceFinder = (): Accumulator =>
  stateAccumulator<number, Moments, number>({
    result: real,
    start: () => new Moments(),
    step: (moments, value) => moments.add(value),
    finish: (moments) => moments.variance,
  });
