import { allocate, RadixSorter, rowRange } from "../../core/index.ts";

const KEY_BITS = 30;
/** More boxes than this in one cell are ordered again, at their own scale. */
const MAX_TIES = 32;
/** Long loops go in steps of this many boxes, which stay in the cache and let V8 optimise the loop early. */
const STEP = 512;

/** One look-up turns this many bits of a position into as many of its key: three levels of the curve, or two in space. */
const LEAP_BITS = 6;

const leapTables: Uint16Array[] = [];

/**
 * The Hilbert curve as a state machine, after Hamilton's "Compact Hilbert Indices". At `state << dimensions | corner`
 * the table has `next state << dimensions | rank of that corner`; a state is an entry corner and a direction.
 */
function transitions(dimensions: number): Uint8Array {
  const corners = 1 << dimensions;
  const gray = (rank: number) => rank ^ (rank >> 1);
  const rotated = (bits: number, by: number) => ((bits << by) | (bits >> (dimensions - by))) & (corners - 1);
  const trailingOnes = (bits: number) => 31 - Math.clz32(~bits & (bits + 1));
  const table = allocate.bytes(dimensions * corners * corners);
  for (let state = 0; state < dimensions * corners; state++) {
    const [direction, entry] = [state >> dimensions, state & (corners - 1)];
    for (let rank = 0; rank < corners; rank++) {
      const corner = rotated(gray(rank), direction + 1) ^ entry;
      const nextEntry = entry ^ rotated(rank === 0 ? 0 : gray((rank - 1) & ~1), direction + 1);
      const nextDirection = (direction + (rank === 0 ? 0 : trailingOnes((rank - 1) | 1)) + 1) % dimensions;
      table[(state << dimensions) | corner] = (((nextDirection << dimensions) | nextEntry) << dimensions) | rank;
    }
  }
  return table;
}

/** Like `transitions`, for several levels at once. The bits of each dimension lie together, those of x lowest. */
function leaps(dimensions: number): Uint16Array {
  const single = transitions(dimensions);
  const levels = LEAP_BITS / dimensions;
  return Uint16Array.from({ length: (single.length >> dimensions) << LEAP_BITS }, (_, at) => {
    let [state, ranks] = [at >> LEAP_BITS, 0];
    for (let level = levels - 1; level >= 0; level--) {
      let corner = 0;
      for (let axis = 0; axis < dimensions; axis++) corner |= ((at >> (axis * levels + level)) & 1) << axis;
      const step = single[(state << dimensions) | corner];
      state = step >> dimensions;
      ranks = (ranks << dimensions) | (step & ((1 << dimensions) - 1));
    }
    return (state << LEAP_BITS) | ranks;
  });
}

/** Twice the centre of a box in one dimension, kept finite. */
function middleOf(boxes: Float64Array, at: number): number {
  const middle = boxes[at] + boxes[at + 1];
  return Math.abs(middle) < 1e300 ? middle : 0;
}

/** Sorts stretches of boxes along the curve through their own bounds. */
class CurveSorter extends RadixSorter {
  /** Per dimension, the least and greatest centre. */
  readonly #bounds = allocate.doubles(6);
  readonly #scales = allocate.doubles(3);
  readonly #table: Uint16Array;

  constructor(
    private readonly boxes: Float64Array,
    private readonly stride: number,
    private readonly dimensions: number,
    count: number,
  ) {
    super(rowRange(0, count));
    leapTables[dimensions] ??= leaps(dimensions);
    this.#table = leapTables[dimensions];
  }

  arrange(start: number, end: number, crowded: number[]): void {
    const bounds = this.#bounds;
    for (let at = 0; at < 6; at++) bounds[at] = at & 1 ? -Infinity : Infinity;
    for (let at = start; at < end; at += STEP) this.#widenBounds(at, Math.min(at + STEP, end));
    const cells = 2 ** (KEY_BITS / this.dimensions) - 1;
    for (let dimension = 0; dimension < 3; dimension++) {
      const extent = bounds[2 * dimension + 1] - bounds[2 * dimension];
      this.#scales[dimension] = extent > 1e-300 ? cells / extent : 0;
    }
    if (this.#scales.every((scale) => scale === 0)) return;
    for (let at = start; at < end; at += STEP) this.#assignKeys(at, Math.min(at + STEP, end));
    this.sort(start, end);
    findCrowds(this.words, start, end, crowded);
  }

  #widenBounds(start: number, end: number): void {
    const { boxes, stride, rows } = this;
    const bounds = this.#bounds;
    for (let bound = 0; bound < 2 * this.dimensions; bound += 2) {
      let low = bounds[bound];
      let high = bounds[bound + 1];
      for (let i = start; i < end; i++) {
        const middle = middleOf(boxes, rows[i] * stride + bound);
        low = Math.min(low, middle);
        high = Math.max(high, middle);
      }
      bounds[bound] = low;
      bounds[bound + 1] = high;
    }
  }

  #assignKeys(start: number, end: number): void {
    const { boxes, stride, dimensions, rows, words } = this;
    const table = this.#table;
    const bounds = this.#bounds;
    const scales = this.#scales;
    const levels = (LEAP_BITS / dimensions) | 0;
    const topBit = ((KEY_BITS / dimensions) | 0) - levels;
    const mask = (1 << levels) - 1;
    for (let i = start; i < end; i++) {
      const at = rows[i] * stride;
      const x = ((middleOf(boxes, at) - bounds[0]) * scales[0]) | 0;
      const y = ((middleOf(boxes, at + 2) - bounds[2]) * scales[1]) | 0;
      const z = dimensions === 3 ? ((middleOf(boxes, at + 4) - bounds[4]) * scales[2]) | 0 : 0;
      let key = 0;
      for (let bit = topBit, state = 0; bit >= 0; bit -= levels) {
        const place = ((x >> bit) & mask) | (((y >> bit) & mask) << levels) | (((z >> bit) & mask) << (2 * levels));
        const step = table[(state << LEAP_BITS) | place];
        state = step >> LEAP_BITS;
        key = (key << LEAP_BITS) | (step - (state << LEAP_BITS));
      }
      words[i] = key;
    }
  }
}

/** Appends the start and end of each long run of equal keys. */
function findCrowds(keys: Int32Array, start: number, end: number, crowded: number[]): void {
  for (let from = start; from + MAX_TIES < end; from++) {
    if (keys[from] !== keys[from + MAX_TIES]) continue;
    let to = from + MAX_TIES;
    while (to < end && keys[to] === keys[from]) to++;
    crowded.push(from, to);
    from = to - 1;
  }
}

/** The numbers of the first `count` boxes, which lie `stride` apart, in an order that keeps neighbours together. */
export function hilbertOrder(boxes: Float64Array, stride: number, dimensions: number, count: number): Int32Array {
  const sorter = new CurveSorter(boxes, stride, dimensions, count);
  for (const crowded = count > MAX_TIES ? [0, count] : []; crowded.length > 0; ) {
    const [start, end] = crowded.splice(-2);
    sorter.arrange(start, end, crowded);
  }
  return sorter.rows;
}
