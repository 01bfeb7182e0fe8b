// Percentiles of numbers over frames that overlap. The values that a stretch's frames have are sorted once, and a tree
// counts those that are in the frame at hand, so that the value at any place is found in logarithmic time.

import {
  Allowance,
  allocate,
  type Call,
  type Column,
  columnOf,
  compareNumbers,
  concatVectors,
  type DataType,
  type NumberColumn,
  type Type,
} from "../../../core/index.ts";
import type { Picking } from "../aggregates/percentiles.ts";
import type { GroupAggregate } from "../grouping/group-functions.ts";
import type { Section } from "./sections.ts";
import type { Ranges } from "./stretch.ts";

/** Below this many frames for each row, selecting within each frame is as quick. */
const LEAST_OVERLAP = 4;
const BYTES_PER_ROW = 32;

/** Fenwick's tree of how many values have each rank. */
class Counts {
  total = 0;
  readonly #sums: Int32Array;

  constructor(size: number) {
    this.#sums = allocate.ints(size + 1);
  }

  /** For the rows from `start` up to `end`, of which an undefined one has a negative rank. */
  change(ranks: Int32Array, start: number, end: number, by: number): void {
    const sums = this.#sums;
    for (let row = start; row < end; row++) {
      if (ranks[row] < 0) continue;
      for (let node = ranks[row] + 1; node < sums.length; node += node & -node) sums[node] += by;
      this.total += by;
    }
  }

  rankAt(place: number): number {
    const sums = this.#sums;
    let rank = 0;
    for (let step = 1 << (31 - Math.clz32(sums.length)), left = place; step > 0; step >>= 1) {
      if (rank + step >= sums.length || sums[rank + step] > left) continue;
      rank += step;
      left -= sums[rank];
    }
    return rank;
  }
}

function ranksIn(sorted: Float64Array, { data, valid }: NumberColumn): Int32Array {
  const ranks = allocate.ints(data.length);
  for (let row = 0; row < ranks.length; row++) {
    let low = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (compareNumbers(sorted[middle], data[row]) < 0) low = middle + 1;
      else high = middle;
    }
    ranks[row] = valid?.[row] === 0 ? -1 : low;
  }
  return ranks;
}

/** `values` are those of the rows from the position `first` on. */
function percentilesOf(values: NumberColumn, first: number, frames: readonly Ranges[], picking: Picking): unknown[] {
  const sorted = new Float64Array(values.data).sort();
  const [ranks, counts] = [ranksIn(sorted, values), new Counts(sorted.length)];
  return Array.from(frames[0].starts, (_, frame) => {
    for (const { starts, ends } of frames) {
      const [start, end] = [starts[frame] - first, ends[frame] - first];
      const [oldStart, oldEnd] = frame > 0 ? [starts[frame - 1] - first, ends[frame - 1] - first] : [0, 0];
      counts.change(ranks, oldStart, Math.min(start, oldEnd), -1);
      counts.change(ranks, Math.max(start, oldEnd), end, 1);
    }
    if (counts.total === 0) return undefined;
    const place = picking.placeAmong(counts.total);
    const before = sorted[counts.rankAt(Math.floor(place))];
    return Number.isInteger(place) ? before : picking.between(before, sorted[counts.rankAt(Math.ceil(place))], place);
  });
}

/** Undefined unless the aggregate is such a percentile. The function gives undefined where another way is better. */
export function slidingPercentile(call: Call, tuple: Type, aggregate: GroupAggregate) {
  const { aggregation, condition, value } = aggregate;
  const layout = aggregation.input?.dataType.layout;
  if (!("picking" in aggregation) || condition || !value || (layout !== "int" && layout !== "real")) return undefined;
  const { context } = call;
  const input = call.argumentFor(value).function([tuple]);
  const result = context.registry.dataType(aggregate.call.type) as DataType;
  return (section: Section) =>
    (frames: readonly Ranges[]): Column | undefined => {
      const [first, end] = [frames[0].starts[0], frames[frames.length - 1].ends.at(-1) as number];
      let rows = 0;
      for (const { starts, ends } of frames) for (let at = 0; at < starts.length; at++) rows += ends[at] - starts[at];
      const picking = (aggregation.picking as () => Picking | undefined)();
      if (!picking || rows <= LEAST_OVERLAP * (end - first)) return undefined;
      const allowance = new Allowance(context);
      try {
        if (!allowance.take((end - first) * BYTES_PER_ROW)) return undefined;
        const pieces = Array.from(section.between(first, end), (batch) => input.vector(batch));
        return columnOf(
          result,
          percentilesOf(concatVectors(pieces, end - first) as NumberColumn, first, frames, picking),
        );
      } finally {
        allowance.release();
      }
    };
}
