import { allocate } from "../columns/allocator.ts";

const CACHED_BYTES = 2 << 20;
const sink = new Float64Array(1);

/** A short loop waits for many cache misses at once, where the long one of the aggregates would wait for each in turn. */
function touch(data: Float64Array, groups: Int32Array, width: number): void {
  let sum = 0;
  for (let row = 0; row < groups.length; row++) {
    const at = Math.imul(groups[row], width);
    sum += data[at] + data[at + width - 1];
  }
  sink[0] = sum;
}

/** A record of numbers for each group. Records lie one after the other, so that updating one touches one cache line. */
export class GroupNumbers {
  data: Float64Array = new Float64Array(0);
  #filled = 0;

  /** `initial` is the record of a new group. */
  constructor(private readonly initial: readonly number[]) {}

  /** Makes room for that many groups. */
  reach(groupCount: number): Float64Array {
    const { initial } = this;
    const length = groupCount * initial.length;
    if (this.data.length < length) {
      const longer = allocate.doubles(Math.max(length, this.data.length * 2));
      longer.set(this.data);
      this.data = longer;
    }
    const { data } = this;
    for (let field = 0; field < initial.length; field++) {
      if (Object.is(initial[field], 0)) continue;
      for (let at = this.#filled + field; at < length; at += initial.length) data[at] = initial[field];
    }
    this.#filled = Math.max(this.#filled, length);
    return data;
  }

  /** `reach`, for rows of these groups that are about to be added. */
  reachFor(groups: Int32Array, groupCount: number): Float64Array {
    const data = this.reach(groupCount);
    if (data.byteLength > CACHED_BYTES) touch(data, groups, this.initial.length);
    return data;
  }

  /** One field of all the groups. */
  field(field: number, groupCount: number): Float64Array {
    const data = this.reach(groupCount);
    const width = this.initial.length;
    const values = allocate.doubles(groupCount);
    for (let group = 0; group < groupCount; group++) values[group] = data[group * width + field];
    return values;
  }

  /** One field less another, for all the groups. */
  difference(field: number, less: number, groupCount: number): Float64Array {
    const values = this.field(field, groupCount);
    const { data } = this;
    const width = this.initial.length;
    for (let group = 0; group < groupCount; group++) values[group] -= data[group * width + less];
    return values;
  }
}
