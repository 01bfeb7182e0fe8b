// Set operations on valid regions: the arcs that border the result are picked, and followed around its faces.
import { type Arc, ArcGraph, type Node, type Side } from "./arcs.ts";
import { type Cycle, enclosesArea, packFaces, type Region, signedArea } from "./region.ts";
import { Ring, RingIndex } from "./rings.ts";
import { onSegment } from "./segments.ts";
import { step } from "./steps.ts";
import { comparePlaces } from "./tolerance.ts";

export type Operation = "union" | "intersection" | "difference";

/** The arcs that are kept, of the first region and of the second. */
const KEPT: Record<Operation, readonly [first: readonly Side[], second: Side]> = {
  union: [["outside", "along"], "outside"],
  intersection: [["inside", "along"], "inside"],
  difference: [["outside", "against"], "inside"],
};

class Tracer {
  readonly #following = new Map<Arc, Arc>();

  constructor(private readonly operation: Operation) {}

  keeps({ isOfFirst, side }: Arc): boolean {
    const [first, second] = KEPT[this.operation];
    return isOfFirst ? first.includes(side as Side) : side === second;
  }

  #reverses = ({ isOfFirst }: Arc): boolean => !isOfFirst && this.operation === "difference";

  /** Each arc that arrives goes on with the sharpest turn to the left. False unless arcs arrive and leave in turn. */
  link({ rays }: Node): boolean {
    const kept = rays.filter(({ arc }) => this.keeps(arc));
    return kept.every(({ arc, leaves }, number) => {
      const before = kept.at(number - 1) as (typeof kept)[number];
      const arrives = leaves === this.#reverses(arc);
      if (arrives) this.#following.set(arc, before.arc);
      return arrives === (before.leaves !== this.#reverses(before.arc));
    });
  }

  /** A border that comes back to a node is cut there, so no cycle touches itself. */
  *cycles(): Generator<Cycle> {
    const following = this.#following;
    for (const first of following.keys()) {
      const path: number[] = [];
      const visited: Node[] = [];
      const offsets = new Map<Node, number>();
      for (let arc = first, next = following.get(arc); next; arc = next, next = following.get(arc)) {
        step();
        following.delete(arc);
        const { inner } = arc;
        const isReversed = this.#reverses(arc);
        const [from, to] = isReversed ? [arc.to, arc.from] : [arc.from, arc.to];
        offsets.set(from, path.length);
        visited.push(from);
        path.push(from.x, from.y);
        if (isReversed) for (let at = inner.length - 2; at >= 0; at -= 2) path.push(inner[at], inner[at + 1]);
        else for (let at = 0; at < inner.length; at++) path.push(inner[at]);
        const start = offsets.get(to);
        if (start === undefined) continue;
        yield path.splice(start);
        while (offsets.has(to)) offsets.delete(visited.pop() as Node);
      }
    }
  }
}

/** From its least vertex on, and without those at which it goes straight ahead. */
function cornersOf(cycle: Cycle): Cycle {
  const { length } = cycle;
  let least = 0;
  for (let at = 2; at < length; at += 2) {
    if (comparePlaces(cycle[at], cycle[at + 1], cycle[least], cycle[least + 1]) < 0) least = at;
  }
  const corners = new Float64Array(length);
  let kept = 0;
  for (let done = 0, at = least, next = 0; done < length; done += 2, at = next) {
    step();
    next = at + 2 < length ? at + 2 : 0;
    const x = cycle[at];
    const y = cycle[at + 1];
    if (kept > 0 && onSegment(x, y, corners[kept - 2], corners[kept - 1], cycle[next], cycle[next + 1])) continue;
    corners[kept++] = x;
    corners[kept++] = y;
  }
  return corners.subarray(0, kept);
}

/** Puts each clockwise cycle into the smallest other one around it. Undefined if there is none. */
function regionOfOriented(cycles: Cycle[]): Region | undefined {
  cycles.sort((a, b) => comparePlaces(a[0], a[1], b[0], b[1]));
  const holes: Cycle[] = [];
  const faces: Cycle[][] = [];
  for (const cycle of cycles) {
    if (signedArea(cycle) > 0) faces.push([cycle]);
    else holes.push(cycle);
  }
  if (holes.length === 0 || faces.length === 1) return packFaces(faces.map((face) => face.concat(holes)));
  const outers = faces.map(([outer]) => new Ring(outer, false));
  const index = new RingIndex(outers);
  for (const hole of holes) {
    // Not the middle of the edge, where another cycle is more likely to touch it.
    const [x, y] = [0, 1].map((axis) => hole[axis] + (hole[2 + axis] - hole[axis]) * (Math.SQRT2 - 1));
    const around = index.at(x, y).sort((a, b) => outers[a].area - outers[b].area);
    const owner = around.find((each, rank) => rank === around.length - 1 || outers[each].shape.winding(x, y) !== 0);
    if (owner === undefined) return undefined;
    faces[owner].push(hole);
  }
  return packFaces(faces);
}

/** Undefined where edges come so close that rounding leaves their order in doubt. */
export function traced(operation: Operation, a: Region, b: Region): Region | undefined {
  const graph = new ArcGraph(a, b);
  const tracer = new Tracer(operation);
  if (!graph.placeArcs() || !graph.nodes.every((node) => tracer.link(node))) return undefined;
  return regionOfOriented(Array.from(tracer.cycles(), cornersOf).filter(enclosesArea));
}
