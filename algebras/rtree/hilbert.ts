import { rowRange } from "../../core/index.ts";
import { RadixSorter } from "../relational/index.ts";

const KEY_BITS = 30;
/** More boxes than this in one cell are ordered again, at their own scale. */
const MAX_TIES = 32;

const transitionTables: Uint8Array[] = [];

/**
 * The Hilbert curve as a state machine, after Hamilton's "Compact Hilbert Indices". At `state << dimensions | corner`
 * the table has `next state << dimensions | rank of that corner`; a state is an entry corner and a direction.
 */
function transitions(dimensions: number): Uint8Array {
  const corners = 1 << dimensions;
  const gray = (rank: number) => rank ^ (rank >> 1);
  const rotated = (bits: number, by: number) => ((bits << by) | (bits >> (dimensions - by))) & (corners - 1);
  const trailingOnes = (bits: number) => 31 - Math.clz32(~bits & (bits + 1));
  const table = new Uint8Array(dimensions * corners * corners);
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

/** Twice the centre of a box in one dimension, kept finite. */
function middleOf(boxes: Float64Array, at: number): number {
  const middle = boxes[at] + boxes[at + 1];
  return Math.abs(middle) < 1e300 ? middle : 0;
}

/** Gives each box of a stretch its place on the curve through their own bounds; false if all centres coincide. */
function assignKeys(boxes: Float64Array, dimensions: number, { rows, words }: RadixSorter, start: number, end: number) {
  const width = 2 * dimensions;
  const bits = KEY_BITS / dimensions;
  const least = new Float64Array(3);
  const scale = new Float64Array(3);
  for (let dimension = 0; dimension < dimensions; dimension++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = start; i < end; i++) {
      const middle = middleOf(boxes, rows[i] * width + 2 * dimension);
      if (middle < low) low = middle;
      if (middle > high) high = middle;
    }
    least[dimension] = low;
    scale[dimension] = high - low > 1e-300 ? ((1 << bits) - 1) / (high - low) : 0;
  }
  transitionTables[dimensions] ??= transitions(dimensions);
  const table = transitionTables[dimensions];
  const mask = (1 << dimensions) - 1;
  for (let i = start; i < end; i++) {
    const at = rows[i] * width;
    const x = ((middleOf(boxes, at) - least[0]) * scale[0]) | 0;
    const y = ((middleOf(boxes, at + 2) - least[1]) * scale[1]) | 0;
    const z = dimensions === 3 ? ((middleOf(boxes, at + 4) - least[2]) * scale[2]) | 0 : 0;
    let key = 0;
    for (let bit = bits - 1, step = 0; bit >= 0; bit--) {
      step = table[(step & ~mask) | ((x >> bit) & 1) | (((y >> bit) & 1) << 1) | (((z >> bit) & 1) << 2)];
      key = (key << dimensions) | (step & mask);
    }
    words[i] = key;
  }
  return scale.some((factor) => factor > 0);
}

/** The numbers of the first `count` boxes, in an order that keeps neighbours together. */
export function hilbertOrder(boxes: Float64Array, dimensions: number, count: number): Int32Array {
  const sorter = new RadixSorter(rowRange(0, count));
  const { words } = sorter;
  for (const crowded = [[0, count]]; crowded.length > 0; ) {
    const [start, end] = crowded.pop() as number[];
    if (end - start <= MAX_TIES || !assignKeys(boxes, dimensions, sorter, start, end)) continue;
    sorter.sort(start, end);
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && words[to] === words[from]) to++;
      if (to - from > MAX_TIES) crowded.push([from, to]);
    }
  }
  return sorter.rows;
}
