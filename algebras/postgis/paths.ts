// Places along the path of a line string.
import { distanceToSegment, norm, type Path, type Point, pointAt, pointsIn, step } from "../spatial/index.ts";

const lengthBefore = (path: Path, at: number): number => norm(path[at] - path[at - 2], path[at + 1] - path[at - 1]);

export function lengthOf(path: Path): number {
  let length = 0;
  for (let at = 2; at < path.length; at += 2) length += lengthBefore(path, at);
  return length;
}

/** On the segment that ends at the offset. */
export const partWay = (path: Path, at: number, fraction: number): Point =>
  fraction >= 1
    ? pointAt(path[at], path[at + 1])
    : pointAt(
        path[at - 2] + (path[at] - path[at - 2]) * fraction,
        path[at - 1] + (path[at + 1] - path[at - 1]) * fraction,
      );

/** How far along the segment that ends at the offset it comes nearest to the point. */
export function nearestFraction(path: Path, at: number, { x, y }: Point): number {
  const [dx, dy] = [path[at] - path[at - 2], path[at + 1] - path[at - 1]];
  const fraction = (dx * (x - path[at - 2]) + dy * (y - path[at - 1])) / (dx * dx + dy * dy);
  return fraction > 0 ? Math.min(fraction, 1) : 0;
}

/** The point at a fraction of the length, and the offset of the next vertex. */
function placeAt(path: Path, fraction: number): [Point, number] {
  let rest = fraction < 1 ? fraction * lengthOf(path) : Infinity;
  let at = 2;
  for (; at < path.length - 2 && rest >= lengthBefore(path, at); at += 2) rest -= lengthBefore(path, at);
  return [partWay(path, at, rest && rest / lengthBefore(path, at)), at];
}

export const pointAlong = (path: Path, fraction: number): Point => placeAt(path, fraction)[0];

export const withoutRepeats = (vertices: readonly Point[]): Path =>
  vertices.flatMap(({ x, y }, i) => (x === vertices[i - 1]?.x && y === vertices[i - 1].y ? [] : [x, y]));

export function stretchOf(path: Path, from: number, to: number): Path {
  const [[start, first], [end, last]] = [placeAt(path, from), placeAt(path, to)];
  return withoutRepeats([start, ...pointsIn(path).slice(first / 2, last / 2), end]);
}

/** The fraction of the length at which the path first comes nearest to the point. */
export function fractionNearest(path: Path, point: Point): number {
  let [least, found, behind] = [Infinity, 0, 0];
  for (let at = 2; at < path.length; at += 2) {
    const distance = distanceToSegment(point.x, point.y, path[at - 2], path[at - 1], path[at], path[at + 1]);
    if (distance < least)
      [least, found] = [distance, behind + nearestFraction(path, at, point) * lengthBefore(path, at)];
    behind += lengthBefore(path, at);
  }
  return found && found / behind;
}

/** By Douglas and Peucker's method. */
export function simplified(path: Path, tolerance: number): Path {
  const kept = [path[0], path[1]];
  const ends = [path.length - 2];
  for (let from = 0; from < path.length - 2; ) {
    const to = ends[ends.length - 1];
    let [furthest, most] = [0, Math.max(tolerance, 0)];
    for (let at = from + 2; at < to; at += 2) {
      const distance = distanceToSegment(path[at], path[at + 1], path[from], path[from + 1], path[to], path[to + 1]);
      if (distance > most) [furthest, most] = [at, distance];
    }
    step();
    if (furthest > 0) ends.push(furthest);
    else {
      kept.push(path[to], path[to + 1]);
      from = ends.pop() as number;
    }
  }
  return kept;
}
