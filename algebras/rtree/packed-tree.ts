import type { Box } from "../spatial/index.ts";
import { hilbertOrder } from "./hilbert.ts";

const FAN_OUT = 8;

/** Boxes with a number each, collected in order to be packed. */
export class Entries {
  count = 0;
  boxes = new Float64Array(0);
  ids = new Float64Array(0);

  constructor(readonly dimensions: number) {}

  /** Makes room for so many more. */
  reserve(more: number): this {
    if (this.count + more <= this.ids.length) return this;
    const { boxes, ids } = this;
    const capacity = Math.max(this.count + more, 2 * ids.length);
    this.boxes = new Float64Array(capacity * 2 * this.dimensions);
    this.ids = new Float64Array(capacity);
    this.boxes.set(boxes);
    this.ids.set(ids);
    return this;
  }

  add(box: Box, id: number): void {
    if (this.count === this.ids.length) this.reserve(1);
    const { boxes, ids, count } = this;
    for (let i = 0, at = count * box.length; i < box.length; i++) boxes[at++] = box[i];
    ids[this.count++] = id;
  }

  /** Trees that hold at most so many entries each; every tree has neighbours only. */
  *pack(most = this.count): Generator<PackedTree> {
    const { count } = this;
    const order = hilbertOrder(this.boxes, this.dimensions, count);
    const trees = Math.ceil(count / most);
    const boundary = (tree: number) => Math.floor((tree * count) / trees);
    for (let i = 0; i < trees; i++) yield PackedTree.of(this, order.subarray(boundary(i), boundary(i + 1)));
  }
}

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

  static of({ boxes, ids, dimensions }: Entries, order: Int32Array): PackedTree {
    const count = order.length;
    const width = 2 * dimensions;
    const levels = levelStarts(count);
    const idsAt = levels[levels.length - 1] * width;
    const numbers = new Float64Array(idsAt + count + 1);
    for (let i = 0, to = 0; i < count; i++) {
      for (let from = order[i] * width, end = from + width; from < end; from++) numbers[to++] = boxes[from];
      numbers[idsAt + i] = ids[order[i]];
    }
    for (let level = 1; level < levels.length - 1; level++) {
      enclose(numbers, width, levels[level - 1] * width, levels[level] * width);
    }
    numbers[idsAt + count] = count;
    return new PackedTree(dimensions, numbers);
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
