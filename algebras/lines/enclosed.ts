// The region that a line encloses. Its segments cut the plane into cells. Within one connected part of the line,
// a cell is inside if the fewest segments to cross from outside are an odd number.

import { type Line, lineOfDisjoint, type Region, regionOfRings } from "../spatial/index.ts";
import { HalfSegments } from "./half-segments.ts";

/** Each half stands for the way from its point to its partner's, which has one cell on its left. */
class Cells {
  /** The halves at each vertex, counter-clockwise from the south. */
  readonly #around = new Map<number[], number[]>();

  constructor(readonly halves: HalfSegments) {
    const angleOf = (half: number) => {
      const [x1, y1, x2, y2] = halves.segmentOf(half);
      return Math.atan2(y2 - y1, x2 - x1);
    };
    for (const vertex of halves.vertices) {
      const turning = vertex.toSorted((a, b) => angleOf(a) - angleOf(b));
      this.#around.set(vertex, turning);
    }
  }

  around(half: number): number[] {
    return this.#around.get(this.halves.vertexOf(half)) as number[];
  }

  /** The way round the cell on the left of `first`, as if only the `wanted` segments were there. */
  *border(first: number, wanted: (half: number) => boolean = () => true): Generator<number> {
    let half = first;
    do {
      yield half;
      const around = this.around(half ^ 2);
      let position = around.indexOf(half ^ 2);
      do position = (position || around.length) - 1;
      while (!wanted(around[position]));
      half = around[position];
    } while (half !== first);
  }

  /** For each half, at `half >> 1`, how many segments lie between its cell and the outside of its connected part. */
  depths(): Int32Array {
    const depths = new Int32Array(this.halves.ordered.length).fill(-1);
    for (const [least] of this.halves.vertices) {
      if (depths[least >> 1] >= 0) continue;
      // At the least vertex of a part, the outside lies left of the steepest segment.
      const pending: [half: number, depth: number][] = [[this.around(least).at(-1) as number, 0]];
      for (const [first, depth] of pending) {
        if (depths[first >> 1] >= 0) continue;
        for (const half of this.border(first)) {
          depths[half >> 1] = depth;
          pending.push([half ^ 2, depth + 1]);
        }
      }
    }
    return depths;
  }
}

/** Cuts a closed walk into rings that pass no vertex twice. */
function* ringsOf(walk: readonly number[], halves: HalfSegments): Generator<number[][]> {
  const open: number[] = [];
  const positions = new Map<number[], number>();
  for (const half of walk) {
    positions.set(halves.vertexOf(half), open.push(half) - 1);
    const start = positions.get(halves.vertexOf(half ^ 2));
    if (start === undefined) continue;
    const ring = open.splice(start);
    for (const each of ring) positions.delete(halves.vertexOf(each));
    yield ring.map((each) => halves.segmentOf(each));
  }
}

export function enclosedBy(line: Line): Region {
  const halves = new HalfSegments(line.body);
  const cells = new Cells(halves);
  const depths = cells.depths();
  const isInside = (half: number) => depths[half >> 1] % 2 === 1;
  const bounds = (half: number) => isInside(half) !== isInside(half ^ 2);
  const walked = new Set<number>();
  const rings: number[][][] = [];
  for (const first of halves.ordered) {
    if (walked.has(first) || !bounds(first) || !isInside(first)) continue;
    const walk = [...cells.border(first, bounds)];
    for (const half of walk) walked.add(half);
    for (const ring of ringsOf(walk, halves)) rings.push(ring);
  }
  return regionOfRings(rings);
}

/** The outer border of each cell. */
export function* cyclesOf(line: Line): Generator<Line> {
  const halves = new HalfSegments(line.body);
  const cells = new Cells(halves);
  const walked = new Set<number>();
  for (const first of halves.ordered) {
    if (walked.has(first)) continue;
    const walk = [...cells.border(first)];
    for (const half of walk) walked.add(half);
    for (const ring of ringsOf(walk, halves)) {
      // A walk goes clockwise round what lies within its cell, and there and back along a loose end.
      const [x, y] = ring[0];
      const twiceArea = ring.reduce((sum, [x1, y1, x2, y2]) => sum + (x1 - x) * (y2 - y) - (x2 - x) * (y1 - y), 0);
      if (twiceArea > 0) yield lineOfDisjoint(ring.flat());
    }
  }
}
