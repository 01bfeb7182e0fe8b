import { checkCancelled } from "../../core/index.ts";
import { compareRuns, near } from "../spatial/index.ts";

/**
 * The two ends of each segment, in order: by their point, then right ends before left ones, then by slope.
 * A half is known by its offset in `ends`, so `half ^ 2` is its partner and `half >> 2` the number of its segment.
 */
export class HalfSegments {
  readonly ordered: Int32Array;
  /** The halves at each vertex, by ascending vertex. */
  readonly vertices: number[][] = [];
  readonly #vertexOf: number[][];

  /** `ends` has x1, y1, x2, y2 for each segment, with the smaller point first. */
  constructor(readonly ends: ArrayLike<number>) {
    const byPoint = (a: number, b: number) => compareRuns(ends, a, ends, b, 2);
    this.ordered = Int32Array.from({ length: ends.length / 2 }, (_, i) => 2 * i);
    this.ordered.sort((a, b) => byPoint(a, b) || (b & 2) - (a & 2) || Math.sign(this.#slope(a) - this.#slope(b)));
    checkCancelled();
    this.#vertexOf = new Array(this.ordered.length);
    let vertex: number[] = [];
    for (const half of this.ordered) {
      if (vertex.length === 0 || byPoint(vertex[0], half) !== 0) {
        vertex = [];
        this.vertices.push(vertex);
      }
      vertex.push(half);
      this.#vertexOf[half >> 1] = vertex;
    }
  }

  /** The halves that share this one's point, itself too. The same array for each of them. */
  vertexOf(half: number): number[] {
    return this.#vertexOf[half >> 1];
  }

  /** From the half's own point to its partner's. */
  segmentOf(half: number): number[] {
    const { ends } = this;
    return [ends[half], ends[half + 1], ends[half ^ 2], ends[(half ^ 2) + 1]];
  }

  #slope(half: number): number {
    const [x1, y1, x2, y2] = this.segmentOf(half);
    return near(x1, x2) ? Number.MAX_VALUE : (y2 - y1) / (x2 - x1);
  }
}
