import { UserError } from "../../core/index.ts";
import { type Box, boxesIntersect } from "./geometry/box.ts";
import { near } from "./geometry/tolerance.ts";

/** One box may cover this many cells. */
const MAX_CELLS = 2 ** 24;

/** Cells in two or three dimensions. All but the last dimension wrap around. */
export class Grid {
  readonly dimensions: number;

  /** The origin, the widths, and the number of cells in each dimension that wraps. */
  constructor(readonly numbers: readonly number[]) {
    this.dimensions = numbers.length === 5 ? 2 : 3;
  }

  /** Undefined unless the numbers describe a grid. Only one of two dimensions may have negative widths. */
  static of(numbers: readonly number[]): Grid | undefined {
    const grid = new Grid(numbers);
    const { dimensions } = grid;
    const widths = numbers.slice(dimensions, 2 * dimensions);
    const valid =
      numbers.every(Number.isFinite) &&
      widths.every((width) => (dimensions === 2 ? width !== 0 : width > 0)) &&
      numbers.slice(2 * dimensions).every((count) => Number.isSafeInteger(count) && count > 0);
    return valid ? grid : undefined;
  }

  /** The numbers of the cells that the box covers, each once. */
  cellsOf(box: Box): number[] {
    const cell = this.#onlyCellOf(box);
    return Number.isSafeInteger(cell) ? [cell] : this.#allCellsOf(box);
  }

  /** NaN if the box covers several, as few do. */
  #onlyCellOf(box: Box): number {
    let cell = 1;
    for (let dimension = 0; dimension < this.dimensions; dimension++) {
      const lower = this.#index(dimension, box[2 * dimension]);
      if (this.#upperIndex(dimension, box[2 * dimension + 1]) > lower) return Number.NaN;
      cell += this.#offset(dimension, lower);
    }
    return cell;
  }

  #allCellsOf(box: Box): number[] {
    let cells = [1];
    let mayRepeat = false;
    for (let dimension = 0; dimension < this.dimensions; dimension++) {
      const lower = this.#index(dimension, box[2 * dimension]);
      const upper = Math.max(lower, this.#upperIndex(dimension, box[2 * dimension + 1]));
      const inner = cells;
      cells = [];
      for (const offset of this.#offsets(dimension, lower, upper, inner.length)) {
        for (const cell of inner) cells.push(cell + offset);
      }
      mayRepeat ||= lower < 0;
    }
    if (!cells.every(Number.isSafeInteger)) throw new UserError("the box lies too far from the origin of the grid");
    return mayRepeat ? [...new Set(cells)] : cells;
  }

  /** Undefined for a number below 1. */
  boxOf(cell: number): Box | undefined {
    if (cell < 1) return undefined;
    const box: number[] = [];
    for (let dimension = 0, rest = cell - 1; dimension < this.dimensions; dimension++) {
      const [period, width] = [this.#period(dimension), this.numbers[this.dimensions + dimension]];
      const [first, last] = [0, 1].map((side) => this.numbers[dimension] + ((rest % period) + side) * width);
      box.push(Math.min(first, last), Math.max(first, last));
      rest = Math.floor(rest / period);
    }
    return box;
  }

  /** Whether the boxes meet, and this is the one cell in which their meeting is to be reported. */
  reports(a: Box, b: Box, cell: number): boolean {
    if (!boxesIntersect(a, b)) return false;
    let corner = 1;
    for (let dimension = 0; dimension < this.dimensions; dimension++) {
      corner += this.#offset(dimension, this.#index(dimension, Math.max(a[2 * dimension], b[2 * dimension])));
    }
    return corner === cell;
  }

  #index(dimension: number, value: number): number {
    const origin = this.numbers[dimension];
    return near(value, origin) ? 0 : Math.floor((value - origin) / this.numbers[this.dimensions + dimension]);
  }

  #upperIndex(dimension: number, value: number): number {
    const index = this.#index(dimension, value);
    const border = index * this.numbers[this.dimensions + dimension];
    return index > 0 && near(value - this.numbers[dimension], border) ? index - 1 : index;
  }

  /** After how many cells the dimension wraps around. */
  #period(dimension: number): number {
    return dimension === this.dimensions - 1 ? Infinity : this.numbers[2 * this.dimensions + dimension];
  }

  /** What an index adds to a cell's number. */
  #offset(dimension: number, index: number): number {
    const period = this.#period(dimension);
    const size = Math.abs(index);
    let offset = (size < period ? size : size % period) - (index < 0 ? 1 : 0);
    for (let inner = 0; inner < dimension; inner++) offset *= this.#period(inner);
    return offset;
  }

  /** Past one period on either side of the origin, the offsets only repeat. */
  #offsets(dimension: number, lower: number, upper: number, cellsSoFar: number): number[] {
    const period = this.#period(dimension);
    const firstPositive = Math.max(lower, 0);
    const negative = Math.max(0, Math.min(Math.min(upper + 1, 0) - lower, period));
    const positive = Math.max(0, Math.min(upper + 1 - firstPositive, period));
    if (!((negative + positive) * cellsSoFar <= MAX_CELLS)) {
      throw new UserError(`the box covers more than ${MAX_CELLS} cells`, { hint: "use a grid with wider cells" });
    }
    const offsets: number[] = [];
    for (let i = 0; i < negative; i++) offsets.push(this.#offset(dimension, lower + i));
    for (let i = 0; i < positive; i++) offsets.push(this.#offset(dimension, firstPositive + i));
    return offsets;
  }
}
