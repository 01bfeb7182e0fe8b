import { allocate } from "../../core/index.ts";
import type { Box } from "../spatial/index.ts";
import { hilbertOrder } from "./hilbert.ts";

const FAN_OUT = 8;

/** Boxes with an id each, collected in order to be packed. */
export class Entries {
  count = 0;
  /** Each box, then its id: packing fetches entries in no order, and so misses the cache only once for each. */
  records: Float64Array = new Float64Array(0);
  readonly stride: number;

  constructor(readonly dimensions: number) {
    this.stride = 2 * dimensions + 1;
  }

  /** Makes room for so many more. */
  reserve(more: number): this {
    const { records } = this;
    const size = (this.count + more) * this.stride;
    if (size <= records.length) return this;
    this.records = allocate.doubles(Math.max(size, 4 * records.length));
    this.records.set(records);
    return this;
  }

  add(box: Box, id: number): void {
    const { records, stride } = this.reserve(1);
    const at = this.count++ * stride;
    for (let i = 0; i < stride - 1; i++) records[at + i] = box[i];
    records[at + stride - 1] = id;
  }

  /** Adds the `records` of other entries. */
  addAll(records: Float64Array): void {
    const count = records.length / this.stride;
    this.reserve(count).records.set(records, this.count * this.stride);
    this.count += count;
  }

  /** Trees of neighbours with at most so many entries. Each takes over the memory of the one before. */
  *pack(most = this.count): Generator<PackedTree> {
    const { count } = this;
    if (count === 0) return;
    const order = hilbertOrder(this.records, this.stride, this.dimensions, count);
    const trees = Math.ceil(count / most);
    const memory = allocate.doubles(sizeOf(Math.ceil(count / trees), this.dimensions));
    const boundary = (tree: number) => Math.floor((tree * count) / trees);
    for (let i = 0; i < trees; i++) yield PackedTree.of(this, order.subarray(boundary(i), boundary(i + 1)), memory);
  }
}

const sizeOf = (count: number, dimensions: number): number =>
  (levelStarts(count).at(-1) as number) * 2 * dimensions + count + 1;

/** How many boxes come before each level, leaves first; the last is the number of all boxes. */
function levelStarts(count: number): number[] {
  const starts = [0, count];
  for (let size = count; size > 1; ) {
    size = Math.ceil(size / FAN_OUT);
    starts.push(starts[starts.length - 1] + size);
  }
  return starts;
}

/**
 * An R-tree in two or three dimensions that never changes and has at least one entry. It is one array, which can be
 * stored as it is: the boxes of the entries and of each level above them, then the entries' ids, then their number.
 */
export class PackedTree {
  readonly count: number;
  readonly #width: number;
  readonly #levels: readonly number[];
  readonly #idsAt: number;

  constructor(
    dimensions: number,
    readonly numbers: Float64Array,
  ) {
    this.count = numbers[numbers.length - 1] | 0;
    this.#width = 2 * dimensions;
    this.#levels = levelStarts(this.count);
    this.#idsAt = numbers.length - 1 - this.count;
  }

  static of(entries: Entries, order: Int32Array, memory: Float64Array): PackedTree {
    const count = order.length;
    const width = 2 * entries.dimensions;
    const levels = levelStarts(count);
    const numbers = memory.subarray(0, sizeOf(count, entries.dimensions));
    gather(entries, order, numbers, numbers.length - 1 - count);
    for (let level = 1; level < levels.length - 1; level++) {
      enclose(numbers, width, levels[level - 1] * width, levels[level] * width);
    }
    numbers[numbers.length - 1] = count;
    return new PackedTree(entries.dimensions, numbers);
  }

  /** The box around all entries. */
  get box(): Box {
    return this.boxAt(this.#idsAt / this.#width - 1);
  }

  boxAt(position: number): Box {
    const box: number[] = [];
    for (let at = position * this.#width; box.length < this.#width; at++) box.push(this.numbers[at]);
    return box;
  }

  idAt(position: number): number {
    return this.numbers[this.#idsAt + position];
  }

  /** Appends the ids of the entries that meet the window, or their positions. */
  search(window: Box, found: number[], asPositions = false): number[] {
    this.#searchNodes(window, found, asPositions, this.#levels.length - 2, 0, 1);
    return found;
  }

  /** The id of an entry that would grow little if it had to hold the box too. */
  closestTo(box: Box): number {
    const { numbers } = this;
    const levels = this.#levels;
    const width = this.#width;
    const root = this.#idsAt - width;
    let node = 0;
    for (let level = levels.length - 3; level >= 0; level--) {
      const end = Math.min((node + 1) * FAN_OUT, levels[level + 1] - levels[level]);
      let least = Infinity;
      node *= FAN_OUT;
      for (let child = node; child < end; child++) {
        let cost = 0;
        for (let i = 0, at = (levels[level] + child) * width; i < width; i += 2, at += 2) {
          const growth = Math.max(0, numbers[at] - box[i]) + Math.max(0, box[i + 1] - numbers[at + 1]);
          // Dimensions have units of their own, so each counts against the whole tree. Among ties the smaller wins.
          cost += (growth + (numbers[at + 1] - numbers[at]) / 1024) / (numbers[root + i + 1] - numbers[root + i] || 1);
        }
        if (cost < least) [least, node] = [cost, child];
      }
    }
    return this.idAt(node);
  }

  #searchNodes(window: Box, found: number[], asPositions: boolean, level: number, first: number, end: number): void {
    const { numbers } = this;
    const levels = this.#levels;
    const width = this.#width;
    const [minX, maxX, minY, maxY] = [window[0], window[1], window[2], window[3]];
    for (let node = first, at = (levels[level] + first) * width; node < end; node++, at += width) {
      if (numbers[at] > maxX || numbers[at + 1] < minX || numbers[at + 2] > maxY || numbers[at + 3] < minY) continue;
      if (width === 6 && (numbers[at + 4] > window[5] || numbers[at + 5] < window[4])) continue;
      if (level === 0) found.push(asPositions ? node : numbers[this.#idsAt + node]);
      else {
        const children = Math.min((node + 1) * FAN_OUT, levels[level] - levels[level - 1]);
        this.#searchNodes(window, found, asPositions, level - 1, node * FAN_OUT, children);
      }
    }
  }
}

function gather({ records, stride }: Entries, order: Int32Array, numbers: Float64Array, idsAt: number): void {
  const width = stride - 1;
  for (let i = 0, to = 0; i < order.length; i++, to += width) {
    const from = order[i] * stride;
    numbers[to] = records[from];
    numbers[to + 1] = records[from + 1];
    numbers[to + 2] = records[from + 2];
    numbers[to + 3] = records[from + 3];
    for (let bound = 4; bound < width; bound++) numbers[to + bound] = records[from + bound];
    numbers[idsAt + i] = records[from + width];
  }
}

/** Writes, from `end` on, the box around each group of the boxes before. */
function enclose(numbers: Float64Array, width: number, start: number, end: number): void {
  for (let first = start, to = end; first < end; first += FAN_OUT * width) {
    const stop = Math.min(first + FAN_OUT * width, end);
    for (let bound = 0; bound < width; bound += 2) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = first + bound; at < stop; at += width) {
        if (numbers[at] < low) low = numbers[at];
        if (numbers[at + 1] > high) high = numbers[at + 1];
      }
      numbers[to++] = low;
      numbers[to++] = high;
    }
  }
}
