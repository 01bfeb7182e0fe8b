import { ENTRY, floatsOf, type TreeData } from "./tree.ts";

const CELLS_PER_ENTRY = 16;
const MOST_CELLS = 2 ** 19;
/** How often an entry may be listed on average. Large boxes get a coarser grid. */
const LISTINGS_PER_ENTRY = 64;
const MOST_LISTINGS = 2 ** 22;
/** A cell with more entries is left to the tree. */
const CROWDED = 24;

/** A grid over x and y of a small tree. A window that lies in one cell meets only the entries that are listed there. */
export class Shortcuts {
  /** For each cell, where its entries begin in `listed`. */
  readonly starts: Int32Array;
  readonly listed: Int32Array;
  readonly #left: number;
  readonly #bottom: number;
  #side = 0;
  #perX = 0;
  #perY = 0;

  constructor({ entries, nodes }: TreeData) {
    const [bounds, [left, right, bottom, top]] = [floatsOf(entries), floatsOf(nodes)];
    const count = entries.length / ENTRY;
    [this.#left, this.#bottom] = [left, bottom];
    const eachEntry = (visit: (at: number, west: number, east: number, south: number, north: number) => void) => {
      for (let at = 0; at < bounds.length; at += ENTRY)
        visit(
          at,
          this.#column(bounds[at]),
          this.#column(bounds[at + 1]),
          this.#row(bounds[at + 2]),
          this.#row(bounds[at + 3]),
        );
    };
    let listings = Infinity;
    const most = Math.max(Math.min(LISTINGS_PER_ENTRY * count, MOST_LISTINGS), count);
    for (let side = Math.sqrt(Math.min(CELLS_PER_ENTRY * count, MOST_CELLS)); listings > most; side /= 2) {
      this.#side = Math.ceil(side);
      [this.#perX, this.#perY] = [right - left, top - bottom].map((length) => (length > 0 ? this.#side / length : 0));
      listings = 0;
      eachEntry((_, west, east, south, north) => {
        listings += (east - west + 1) * (north - south + 1);
      });
    }
    const eachListing = (visit: (cell: number, at: number) => void) =>
      eachEntry((at, west, east, south, north) => {
        for (let row = south; row <= north; row++)
          for (let column = west; column <= east; column++) visit(row * this.#side + column, at);
      });
    const [starts, listed] = [new Int32Array(this.#side ** 2 + 1), new Int32Array(listings)];
    eachListing((cell) => starts[cell + 1]++);
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    // A cell has its entries in the order in which the tree finds them, so it shows in no result which of the two was asked.
    const next = starts.slice();
    eachListing((cell, at) => {
      listed[next[cell]++] = at;
    });
    this.starts = starts;
    this.listed = listed;
  }

  /** -1 if the window lies in several cells, or in a crowded one. */
  cellOf(minX: number, maxX: number, minY: number, maxY: number): number {
    const column = this.#column(minX);
    const row = this.#row(minY);
    const cell = row * this.#side + column;
    if (column !== this.#column(maxX) || row !== this.#row(maxY)) return -1;
    return this.starts[cell + 1] - this.starts[cell] > CROWDED ? -1 : cell;
  }

  #column(x: number): number {
    return Math.min(Math.max((x - this.#left) * this.#perX, 0), this.#side - 1) | 0;
  }

  #row(y: number): number {
    return Math.min(Math.max((y - this.#bottom) * this.#perY, 0), this.#side - 1) | 0;
  }
}
