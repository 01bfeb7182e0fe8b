import type { Place } from "./region.ts";
import { onSegment, type Segments, turn } from "./segments.ts";
import { EPSILON } from "./tolerance.ts";

/** How often the strips list an edge on average, beyond the first time. */
const REPEATS = 2;
/** The cells of a strip. All points of a cell that no edge comes near lie alike. */
const COLUMNS = 32;
const [UNKNOWN, INSIDE, OUTSIDE, NEAR_EDGE] = [0, 1, 2, 3];

/** The edges of a region by the horizontal strips that they reach into. A point is located by those of its strip alone. */
export class Strips {
  readonly #ends: Float64Array;
  readonly #bottom: number;
  readonly #perUnit: number;
  /** For each strip, where its edges begin in `#edges`. */
  readonly #starts: Int32Array;
  readonly #edges: Int32Array;
  readonly #left: number;
  readonly #columnsPerUnit: number;
  readonly #cells: Uint8Array;

  constructor({ ends, box, count }: Segments) {
    let heights = 0;
    for (let at = 0; at < ends.length; at += 4) heights += Math.abs(ends[at + 3] - ends[at + 1]) + 4 * EPSILON;
    this.#ends = ends;
    this.#bottom = box[2] - 2 * EPSILON;
    this.#perUnit = Math.min((REPEATS * count) / heights, count / (box[3] - this.#bottom));
    const starts = new Int32Array(this.#stripOf(box[3] + 2 * EPSILON) + 2);
    const eachListing = (visit: (strip: number, at: number) => void) => {
      for (let at = 0; at < ends.length; at += 4) {
        const last = this.#stripOf(Math.max(ends[at + 1], ends[at + 3]) + 2 * EPSILON);
        for (let strip = this.#stripOf(Math.min(ends[at + 1], ends[at + 3]) - 2 * EPSILON); strip <= last; strip++)
          visit(strip, at);
      }
    };
    eachListing((strip) => starts[strip]++);
    for (let strip = 1; strip < starts.length; strip++) starts[strip] += starts[strip - 1];
    const edges = new Int32Array(starts[starts.length - 1]);
    this.#left = box[0] - 2 * EPSILON;
    this.#columnsPerUnit = (COLUMNS - 0.5) / (box[1] + 2 * EPSILON - this.#left);
    this.#cells = new Uint8Array(COLUMNS * (starts.length - 1));
    eachListing((strip, at) => {
      edges[--starts[strip]] = at;
      const first = this.#columnOf(Math.min(ends[at], ends[at + 2]) - 2 * EPSILON);
      const last = this.#columnOf(Math.max(ends[at], ends[at + 2]) + 2 * EPSILON);
      for (let column = first; column <= last; column++) this.#cells[strip * COLUMNS + column] = NEAR_EDGE;
    });
    this.#starts = starts;
    this.#edges = edges;
  }

  locate(x: number, y: number): Place {
    const cells = this.#cells;
    const strip = this.#stripOf(y);
    const column = this.#columnOf(x);
    const cell = strip * COLUMNS + column;
    if (!(column >= 0 && column < COLUMNS && cell >= 0 && cell < cells.length)) return "outside";
    if (cells[cell] === NEAR_EDGE) return this.#byEdges(strip, x, y);
    if (cells[cell] === UNKNOWN) cells[cell] = this.#byEdges(strip, x, y) === "inside" ? INSIDE : OUTSIDE;
    return cells[cell] === INSIDE ? "inside" : "outside";
  }

  #byEdges(strip: number, x: number, y: number): Place {
    const ends = this.#ends;
    const starts = this.#starts;
    const edges = this.#edges;
    let winding = 0;
    for (let i = starts[strip], end = starts[strip + 1]; i < end; i++) {
      const at = edges[i];
      const x1 = ends[at];
      const y1 = ends[at + 1];
      const x2 = ends[at + 2];
      const y2 = ends[at + 3];
      // 1 if it rises past the point and -1 if it falls. Numbers spare branches that no processor could predict.
      const crossing = Number(y2 > y) - Number(y1 > y);
      const side =
        Number(x1 - x > EPSILON) + Number(x2 - x > EPSILON) - Number(x - x1 > EPSILON) - Number(x - x2 > EPSILON);
      if (side * side === 4) winding += (crossing * (side + 2)) >> 2;
      else if (onSegment(x, y, x1, y1, x2, y2)) return "border";
      else if (crossing !== 0 && crossing > 0 === turn(x1, y1, x2, y2, x, y) > 0) winding += crossing;
    }
    return winding === 0 ? "outside" : "inside";
  }

  #columnOf(x: number): number {
    return Math.floor((x - this.#left) * this.#columnsPerUnit);
  }

  #stripOf(y: number): number {
    return Math.floor((y - this.#bottom) * this.#perUnit);
  }
}
