import { type Boxes, TIME, WIDTH } from "./boxes.ts";
import { Shortcuts } from "./shortcuts.ts";
import { clamped, ENTRY, FIRST, floatsOf, NODE, SKIP, type TreeData } from "./tree.ts";

/** A tree with up to so many entries gets shortcuts, once it has been searched so often for each. */
const SMALL_TREE = 2 ** 17;
const SEARCHES_PER_ENTRY = 4;

/** Row numbers, in an array that is used again and again. */
export class RowList {
  rows = new Int32Array(1024);
  length = 0;

  push(row: number): void {
    if (this.length === this.rows.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.rows);
      this.rows = larger;
    }
    this.rows[this.length++] = row;
  }
}

/** Nodes and entries by their distance, the nearest first. */
class Queue {
  readonly distances: number[] = [];
  readonly items: number[] = [];
  size = 0;

  push(distance: number, item: number): void {
    const { distances, items } = this;
    let at = this.size++;
    for (; at > 0 && distances[(at - 1) >> 1] > distance; at = (at - 1) >> 1) {
      distances[at] = distances[(at - 1) >> 1];
      items[at] = items[(at - 1) >> 1];
    }
    distances[at] = distance;
    items[at] = item;
  }

  pop(): number {
    const { distances, items } = this;
    const [first, size] = [items[0], --this.size];
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && distances[child + 1] < distances[child]) child++;
      if (distances[child] >= distances[size]) break;
      distances[at] = distances[child];
      items[at] = items[child];
    }
    distances[at] = distances[size];
    items[at] = items[size];
    return first;
  }
}

/** One thread's searches in a tree. Each finds a row at most once, however many boxes that has. */
export class TreeSearch {
  readonly #data: TreeData;
  readonly #entryBounds: Float32Array;
  readonly #nodeBounds: Float32Array;
  /** For each row, the last search that has found it. */
  #foundBy: Int32Array | undefined;
  #searches = 0;
  readonly #queue = new Queue();
  #shortcuts: Shortcuts | undefined;
  #searchesBeforeShortcuts: number;

  /** `oneBoxEach` says that no row has several boxes. */
  constructor(
    data: TreeData,
    private readonly rowCount: number,
    private readonly oneBoxEach: boolean,
  ) {
    this.#data = data;
    this.#entryBounds = floatsOf(data.entries);
    this.#nodeBounds = floatsOf(data.nodes);
    const count = data.entries.length / ENTRY;
    this.#searchesBeforeShortcuts = count <= SMALL_TREE ? SEARCHES_PER_ENTRY * count : 0;
  }

  /** Appends the rows that meet one of the windows, until the list has the length `most`. Changes the windows. */
  meeting(windows: Boxes, found: RowList, most: number): void {
    const foundBy = this.#start(windows);
    if (this.#searchesBeforeShortcuts > 0 && --this.#searchesBeforeShortcuts === 0)
      this.#shortcuts = new Shortcuts(this.#data);
    for (let at = 0; at < windows.end && found.length < most; at += WIDTH) {
      if (!this.#shortcuts || !this.#meetInCell(this.#shortcuts, windows.numbers, at, found, most, foundBy))
        this.#meet(windows.numbers, at, found, most, foundBy);
    }
  }

  /**
   * Appends the `count` rows that are nearest to the windows, of those within reach that meet one in time. Gives a
   * distance that no other is nearer than, or undefined if there is no other. Changes the windows.
   */
  nearest(windows: Boxes, found: RowList, count: number, reach: number): number | undefined {
    const { nodes, entries } = this.#data;
    const [foundBy, queue, most] = [this.#start(windows), this.#queue, found.length + count];
    const limit = Math.min((reach * (1 + 1e-9)) ** 2, Number.MAX_VALUE);
    const offer = (bounds: Float32Array, at: number, item: number) => {
      const squared = squaredDistance(windows, bounds, at);
      if (squared <= limit) queue.push(squared, item);
    };
    queue.size = 0;
    if (entries.length > 0) offer(this.#nodeBounds, 0, 0);
    while (queue.size > 0 && found.length < most) {
      const node = queue.pop();
      const next = node + NODE;
      if (node < 0) this.#take(~node, found, foundBy);
      else if (nodes[node + SKIP] === next) {
        for (let at = nodes[node + FIRST]; at < nodes[next + FIRST]; at += ENTRY) {
          offer(this.#entryBounds, at, ~entries[at + WIDTH]);
        }
      } else {
        offer(this.#nodeBounds, next, next);
        offer(this.#nodeBounds, nodes[next + SKIP], nodes[next + SKIP]);
      }
    }
    return queue.size > 0 ? Math.sqrt(queue.distances[0]) : undefined;
  }

  #start({ numbers, end }: Boxes): Int32Array | undefined {
    const { origin } = this.#data;
    for (let at = 0; at < end; at++) numbers[at] = clamped(numbers[at] - origin[(at >> 1) & 3]);
    if (this.oneBoxEach && end <= WIDTH) return undefined;
    if (!this.#foundBy || ++this.#searches === 2 ** 30)
      [this.#foundBy, this.#searches] = [new Int32Array(this.rowCount), 1];
    return this.#foundBy;
  }

  #take(row: number, found: RowList, foundBy: Int32Array | undefined): void {
    if (foundBy) {
      if (foundBy[row] === this.#searches) return;
      foundBy[row] = this.#searches;
    }
    found.push(row);
  }

  /** False if the window is left to the tree. */
  #meetInCell(
    shortcuts: Shortcuts,
    w: Float64Array,
    start: number,
    found: RowList,
    most: number,
    foundBy: Int32Array | undefined,
  ): boolean {
    const cell = shortcuts.cellOf(w[start], w[start + 1], w[start + 2], w[start + 3]);
    if (cell < 0) return false;
    const { starts, listed } = shortcuts;
    for (let i = starts[cell], end = starts[cell + 1]; i < end && found.length < most; i++) {
      const at = listed[i];
      if (isApart(this.#entryBounds, at, w, start) === 0) this.#take(this.#data.entries[at + WIDTH], found, foundBy);
    }
    return true;
  }

  #meet(windows: Float64Array, start: number, found: RowList, most: number, foundBy: Int32Array | undefined): void {
    const { nodes, entries } = this.#data;
    const n = this.#nodeBounds;
    const e = this.#entryBounds;
    for (let node = 0, last = nodes.length - NODE; node < last; ) {
      const skip = nodes[node + SKIP];
      if (isApart(n, node, windows, start) !== 0) node = skip;
      else if (skip > node + NODE) node += NODE;
      else {
        for (let at = nodes[node + FIRST], end = nodes[skip + FIRST]; at < end; at += ENTRY) {
          if (isApart(e, at, windows, start) !== 0) continue;
          this.#take(entries[at + WIDTH], found, foundBy);
          if (found.length === most) return;
        }
        node = skip;
      }
    }
  }
}

/** 0 or 1, without a branch for each bound that no processor could predict. */
const isApart = (box: Float32Array, at: number, window: Float64Array, start: number): number =>
  Number(box[at] > window[start + 1]) |
  Number(box[at + 1] < window[start]) |
  Number(box[at + 2] > window[start + 3]) |
  Number(box[at + 3] < window[start + 2]) |
  Number(box[at + 4] > window[start + 5]) |
  Number(box[at + 5] < window[start + 4]) |
  Number(box[at + 6] > window[start + 7]) |
  Number(box[at + 7] < window[start + 6]);

/** From the nearest of the windows that meet the box in time. */
function squaredDistance({ numbers, end }: Boxes, bounds: Float32Array, box: number): number {
  let least = Infinity;
  for (let at = 0; at < end; at += WIDTH) {
    if (bounds[box + TIME] > numbers[at + TIME + 1] || bounds[box + TIME + 1] < numbers[at + TIME]) continue;
    let squared = 0;
    for (let i = 0; i < TIME; i += 2) {
      const gap = Math.max(0, bounds[box + i] - numbers[at + i + 1], numbers[at + i] - bounds[box + i + 1]);
      squared += gap * gap;
    }
    if (squared < least) least = squared;
  }
  return least;
}
