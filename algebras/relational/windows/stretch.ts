// The rows for which a window's functions are computed at once, and where their partitions, peers and frames lie.

import { allocate, type Batch, firstNot } from "../../../core/index.ts";
import type { Measure, Section } from "./sections.ts";

/** For each row of a stretch, the positions from `starts` up to `ends`. Neither ever descends. */
export interface Ranges {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

export type Side = keyof Ranges;

/** Consecutive rows of one block of a section. */
export class Stretch {
  readonly rows: Batch;
  readonly #block: number;
  readonly #known = new Map<string, unknown>();

  /** `reached` is what the searches for the stretch just before this one have found last. */
  constructor(
    readonly section: Section,
    readonly start: number,
    readonly length: number,
    private readonly reached: Map<string, number>,
  ) {
    this.#block = section.blockAt(start);
    const from = start - section.bounds[this.#block];
    this.rows = section.block(this.#block).slice(from, from + length);
  }

  /** Functions with the same frame share the work of finding it. */
  once<T>(name: string, compute: () => T): T {
    if (!this.#known.has(name)) this.#known.set(name, compute());
    return this.#known.get(name) as T;
  }

  get partitions(): Ranges {
    return this.once("partitions", () => {
      const { start, length } = this;
      const { partitions } = this.section;
      const [starts, ends] = [allocate.ints(length), allocate.ints(length)];
      const first = firstNot((at) => partitions[at + 1] <= start, 0, partitions.length - 1);
      spreadPartitions(partitions, first, start, starts, ends);
      return { starts, ends };
    });
  }

  measure(name: Measure): Float64Array {
    const from = this.start - this.section.bounds[this.#block];
    return this.section.measure(this.#block, name).subarray(from, from + this.length);
  }

  peers(side: Side): Int32Array {
    return this.search(`peers ${side}`, "peers", side, () => this.measure("peers"));
  }

  /**
   * For each row, the first position in its partition whose measure reaches its target, or for `ends` exceeds it.
   * A row whose target is NaN gets that side of its peers.
   */
  search(name: string, measure: Measure, side: Side, targetsOf: () => Float64Array): Int32Array {
    return this.once(name, () => {
      const { section, start, length } = this;
      const targets = targetsOf();
      const search: Search = {
        ...this.partitions,
        start,
        total: section.length,
        targets,
        includesEqual: side === "ends",
        peers: measure === "places" && targets.some(Number.isNaN) ? this.peers(side) : undefined,
        found: allocate.ints(length),
        row: 0,
        position: this.reached.get(name) ?? this.#firstPosition(measure, targets[0]),
      };
      while (search.row < length) {
        const block = section.blockAt(search.position);
        advance(search, section.measure(block, measure), section.bounds[block]);
      }
      this.reached.set(name, search.position);
      return search.found;
    });
  }

  /** At or before what the search will find for the first row. */
  #firstPosition(measure: Measure, target: number): number {
    const { section, start, partitions } = this;
    if (start === partitions.starts[0]) return start;
    const isBefore = (position: number) => {
      const value = section.measureAt(position, measure);
      return value < target || (Number.isNaN(value) && position < start && !Number.isNaN(target));
    };
    return firstNot(isBefore, Math.max(partitions.starts[0], 0), Math.min(partitions.ends[0], section.length));
  }
}

function spreadPartitions(
  bounds: readonly number[],
  first: number,
  start: number,
  starts: Int32Array,
  ends: Int32Array,
) {
  for (let row = 0, at = first; row < starts.length; at++) {
    const from = bounds[at];
    const to = bounds[at + 1];
    for (const end = Math.min(to - start, starts.length); row < end; row++) {
      starts[row] = from;
      ends[row] = to;
    }
  }
}

interface Search extends Ranges {
  readonly start: number;
  readonly total: number;
  readonly targets: Float64Array;
  readonly includesEqual: boolean;
  readonly peers: Int32Array | undefined;
  readonly found: Int32Array;
  row: number;
  position: number;
}

/** Goes on until all rows are done or another block is needed. NaNs lie at the ends of a partition. */
function advance(search: Search, values: Float64Array, offset: number): void {
  const { starts, ends, start, total, targets, includesEqual, peers, found } = search;
  const limit = offset + values.length;
  let { row, position } = search;
  rows: for (; row < found.length; row++) {
    const target = targets[row];
    const end = Math.min(ends[row], total);
    if (position < starts[row]) position = starts[row];
    if (peers !== undefined && Number.isNaN(target)) position = Math.max(position, peers[row]);
    else {
      for (; position < end; position++) {
        if (position >= limit) break rows;
        const value = values[position - offset];
        if (value > target || (value === target && !includesEqual)) break;
        if (Number.isNaN(value) && position > start + row) break;
      }
    }
    found[row] = position;
  }
  search.row = row;
  search.position = position;
}
