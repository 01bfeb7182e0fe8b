// An index of boxes in space and time that never changes. Unlike an R-tree along a curve, it knows how large the windows
// will be in each dimension, and so can weigh metres against seconds.

import { allocate, checkCancelled } from "../../core/index.ts";
import { type Boxes, TIME, WIDTH } from "./boxes.ts";

/** An entry is a box and a row number. A node is a box, the offset of its first entry, and that of the node after its subtree. */
export const ENTRY = WIDTH + 1;
export const NODE = WIDTH + 2;
export const [FIRST, SKIP] = [WIDTH, WIDTH + 1];

const LEAF_ENTRIES = 16;
/** Bounds have 32 bits, count from an origin among them, and go no further than this. */
const FAR = 1e38;
const ROUNDING = 2 ** -23;
const SAMPLED_SIZES = 63;

/** What threads share. The nodes lie in the order of a walk from the root, and end with one that only has a first entry. */
export interface TreeData {
  readonly origin: readonly number[];
  readonly entries: Int32Array;
  readonly nodes: Int32Array;
}

export const floatsOf = ({ buffer, byteOffset, length }: Int32Array) => new Float32Array(buffer, byteOffset, length);

export const clamped = (bound: number): number => (Math.abs(bound) > FAR ? Math.sign(bound) * FAR : bound);

function grown(words: Int32Array): Int32Array {
  const larger = allocate.ints(2 * words.length);
  larger.set(words);
  return larger;
}

export class TreeBuilder {
  #origin: number[] | undefined;
  #entries: Int32Array;
  #bounds: Float32Array;
  #end = 0;
  #nodes = allocate.ints(0);
  #nodeBounds = floatsOf(this.#nodes);
  #nodesEnd = 0;
  /** Per dimension, how large a box and a window are together. */
  #sizes: number[] = [];

  constructor(expectedBoxes: number) {
    this.#entries = allocate.ints(ENTRY * Math.max(expectedBoxes, 1));
    this.#bounds = floatsOf(this.#entries);
  }

  add({ numbers, end }: Boxes, row: number): void {
    for (let at = 0; at < end; at += WIDTH, this.#end += ENTRY) {
      if (this.#end === this.#entries.length) {
        this.#entries = grown(this.#entries);
        this.#bounds = floatsOf(this.#entries);
      }
      this.#origin ??= [0, 2, 4, 6].map((low) => (Math.abs(numbers[low]) < 2 ** 44 ? numbers[low] : 0));
      const [origin, bounds, to] = [this.#origin, this.#bounds, this.#end];
      for (let i = 0; i < WIDTH; i += 2) {
        const low = clamped(numbers[at + i] - origin[i >> 1]);
        const high = clamped(numbers[at + i + 1] - origin[i >> 1]);
        bounds[to + i] = low - Math.abs(low) * ROUNDING;
        bounds[to + i + 1] = high + Math.abs(high) * ROUNDING;
      }
      this.#entries[to + WIDTH] = row;
    }
  }

  /** For windows that reach so far in space and time. */
  finish(distance: number, lag: number): TreeData {
    const end = this.#end;
    const cell = [0, 2, 4, 6].flatMap((low) => this.#centresBetween(0, end, low));
    this.#sizes = [0, 2, 4, 6].map((low) => {
      const size = this.#typicalSize(low) + 2 * (low === TIME ? lag : distance);
      return Math.max(size, (cell[low + 1] - cell[low]) / 2 ** 20, Number.MIN_VALUE);
    });
    this.#sizes.fill(Math.max(...this.#sizes.slice(0, 3)), 0, 3);
    this.#nodes = allocate.ints(NODE * (4 + Math.ceil(end / ENTRY / 4)));
    this.#nodeBounds = floatsOf(this.#nodes);
    if (end > 0) this.#build(0, end, cell);
    this.#newNode(end);
    return {
      origin: this.#origin ?? [0, 0, 0, 0],
      entries: this.#entries.subarray(0, end),
      nodes: this.#nodes.subarray(0, this.#nodesEnd),
    };
  }

  #typicalSize(low: number): number {
    const sizes = Float64Array.from({ length: SAMPLED_SIZES }, (_, i) => {
      const at = Math.floor((i * this.#end) / ENTRY / SAMPLED_SIZES) * ENTRY + low;
      return this.#bounds[at + 1] - this.#bounds[at];
    });
    return sizes.sort()[SAMPLED_SIZES >> 1];
  }

  /** The least and the greatest, doubled. */
  #centresBetween(start: number, end: number, low: number): number[] {
    const bounds = this.#bounds;
    let least = Infinity;
    let most = -Infinity;
    for (let at = start + low; at < end; at += ENTRY) {
      const centre = bounds[at] + bounds[at + 1];
      if (centre < least) least = centre;
      if (centre > most) most = centre;
    }
    return [least, most];
  }

  #newNode(firstEntry: number): number {
    const node = this.#nodesEnd;
    if (node === this.#nodes.length) {
      this.#nodes = grown(this.#nodes);
      this.#nodeBounds = floatsOf(this.#nodes);
    }
    this.#nodes[node + FIRST] = firstEntry;
    this.#nodesEnd += NODE;
    return node;
  }

  /** Halves the `cell`, which holds the doubled centres of these entries, until few are left in each part. */
  #build(start: number, end: number, cell: number[]): void {
    const node = this.#newNode(start);
    if (end - start <= LEAF_ENTRIES * ENTRY) this.#enclose(node, this.#bounds, start, end, ENTRY);
    else {
      if (end - start > 1 << 16) checkCancelled();
      const upper = cell.slice();
      const border = this.#divide(start, end, cell, upper);
      this.#build(start, border, cell);
      const second = this.#nodesEnd;
      this.#build(border, end, upper);
      this.#enclose(node, this.#nodeBounds, node + NODE, second + 1, second - node - NODE);
    }
    this.#nodes[node + SKIP] = this.#nodesEnd;
  }

  /** Gives the offset at which the entries of the upper half begin, and narrows the two cells. */
  #divide(start: number, end: number, lower: number[], upper: number[]): number {
    for (;;) {
      let [low, longest] = [0, 0];
      for (let i = 0; i < WIDTH; i += 2) {
        const length = (lower[i + 1] - lower[i]) / this.#sizes[i >> 1];
        if (length > longest) [low, longest] = [i, length];
      }
      if (longest === 0) return start + Math.floor((end - start) / ENTRY / 2) * ENTRY;
      const middle = (lower[low] + lower[low + 1]) / 2;
      const border = partition(this.#entries, this.#bounds, start, end, low, middle);
      if (border > start && border < end) {
        lower[low + 1] = middle;
        upper[low] = middle;
        return border;
      }
      const [least, most] = this.#centresBetween(start, end, low);
      lower[low] = upper[low] = least;
      // Between neighbouring numbers there is no middle.
      lower[low + 1] = upper[low + 1] = (least + most) / 2 < most ? most : least;
    }
  }

  #enclose(node: number, boxes: Float32Array, start: number, end: number, stride: number): void {
    const bounds = this.#nodeBounds;
    for (let i = 0; i < WIDTH; i += 2) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = start; at < end; at += stride) {
        if (boxes[at + i] < low) low = boxes[at + i];
        if (boxes[at + i + 1] > high) high = boxes[at + i + 1];
      }
      bounds[node + i] = low;
      bounds[node + i + 1] = high;
    }
  }
}

/** Moves the entries whose doubled centre is at most `middle` to the front, and gives the offset of the others. */
function partition(words: Int32Array, bounds: Float32Array, start: number, end: number, low: number, middle: number) {
  let front = start;
  for (let back = end - ENTRY; ; front += ENTRY, back -= ENTRY) {
    while (front <= back && bounds[front + low] + bounds[front + low + 1] <= middle) front += ENTRY;
    while (front < back && bounds[back + low] + bounds[back + low + 1] > middle) back -= ENTRY;
    if (front >= back) return front;
    for (let i = 0; i < ENTRY; i++) {
      const word = words[front + i];
      words[front + i] = words[back + i];
      words[back + i] = word;
    }
  }
}
