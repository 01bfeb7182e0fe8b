import { addPath, type Line, lineOfDisjoint, lineOfSegments } from "./line.ts";
import { type Points, pointAt, pointSet } from "./points.ts";
import { distanceToSegment } from "./segments.ts";
import { step } from "./steps.ts";
import { compareRuns } from "./tolerance.ts";

/**
 * A line seen as a graph. An end is known by its offset in the line's coordinates, so `end ^ 2` is the other end
 * of its segment, and `end >> 2` the number of that segment.
 */
class Network {
  readonly coordinates: Float64Array;
  /** The ends that meet at each vertex, by ascending vertex. */
  readonly vertices: number[][] = [];
  readonly #vertexAt: number[][];

  constructor(line: Line) {
    const coordinates = line.body;
    const compare = (a: number, b: number) => compareRuns(coordinates, a, coordinates, b, 2);
    const ends = Array.from({ length: coordinates.length / 2 }, (_, i) => 2 * i).sort(compare);
    this.coordinates = coordinates;
    this.#vertexAt = new Array(ends.length);
    let vertex: number[] = [];
    for (const end of ends) {
      if (vertex.length === 0 || compare(vertex[0], end) !== 0) {
        vertex = [];
        this.vertices.push(vertex);
      }
      vertex.push(end);
      this.#vertexAt[end >> 1] = vertex;
    }
  }

  endsAt(end: number): number[] {
    return this.#vertexAt[end >> 1];
  }
}

/** The ends that belong to one segment only. */
export function looseEnds(line: Line): Points {
  const { vertices, coordinates } = new Network(line);
  const loose = vertices.filter((ends) => ends.length === 1);
  return pointSet(loose.map(([end]) => pointAt(coordinates[end], coordinates[end + 1])));
}

export function connectedParts(line: Line): Line[] {
  const network = new Network(line);
  const seen = new Uint8Array(line.segments.count);
  const parts: Line[] = [];
  for (let first = 0; first < seen.length; first++) {
    if (seen[first]) continue;
    const ends: number[] = [];
    for (const pending = [first]; pending.length > 0; ) {
      const segment = pending.pop() as number;
      if (seen[segment]) continue;
      seen[segment] = 1;
      const at = 4 * segment;
      ends.push(...network.coordinates.subarray(at, at + 4));
      for (const end of [...network.endsAt(at), ...network.endsAt(at + 2)]) pending.push(end >> 2);
    }
    parts.push(lineOfDisjoint(ends));
  }
  return parts;
}

/** The paths, as x, y pairs, between the line's ends and branch points, and then its plain loops. */
export function chainsOf(line: Line): number[][] {
  const network = new Network(line);
  const { coordinates, vertices } = network;
  const seen = new Uint8Array(line.segments.count);
  const chains: number[][] = [];
  const starts = [...vertices.filter((ends) => ends.length !== 2), ...vertices.filter((ends) => ends.length === 2)];
  for (let end of starts.flat()) {
    if (seen[end >> 2]) continue;
    const chain = [coordinates[end], coordinates[end + 1]];
    while (!seen[end >> 2]) {
      seen[end >> 2] = 1;
      const far = end ^ 2;
      chain.push(coordinates[far], coordinates[far + 1]);
      const there = network.endsAt(far);
      if (there.length === 2) end = there[0] === far ? there[1] : there[0];
    }
    chains.push(chain);
  }
  return chains;
}

export function simplified(line: Line, tolerance: number): Line {
  if (!(tolerance > 0)) return line;
  const ends: number[] = [];
  for (const chain of chainsOf(line)) addPath(ends, douglasPeucker(chain, tolerance));
  return lineOfSegments(ends);
}

function douglasPeucker(path: readonly number[], tolerance: number): number[] {
  const kept = [path[0], path[1]];
  const pending = [path.length - 2];
  for (let from = 0; pending.length > 0; ) {
    step();
    const to = pending[pending.length - 1];
    // A loop keeps its farthest vertex in any case, or nothing would be left of it.
    let greatest = compareRuns(path, from, path, to, 2) === 0 ? 0 : tolerance;
    let farthest = -1;
    for (let at = from + 2; at < to; at += 2) {
      const offset = distanceToSegment(path[at], path[at + 1], path[from], path[from + 1], path[to], path[to + 1]);
      if (offset <= greatest) continue;
      greatest = offset;
      farthest = at;
    }
    if (farthest >= 0) {
      pending.push(farthest);
    } else {
      kept.push(path[to], path[to + 1]);
      from = pending.pop() as number;
    }
  }
  return kept;
}
