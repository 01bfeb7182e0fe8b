// A buffer is the union of a piece for each segment: its rectangle, and the fan that fills the bend to the next.
import { UserError } from "../../../core/index.ts";
import { type Figure, isClosed, type Path, pathsOf, polygonsOf } from "../features/figure.ts";
import { clipRegions } from "./clipping.ts";
import { unionOfRegions } from "./overlay.ts";
import { type Point, pointsIn } from "./points.ts";
import { type Face, type Region, regionOfValid } from "./region.ts";
import { regionOfFaces } from "./repair.ts";

/** What a buffer is drawn on. Angles are in radians, counter-clockwise from the east. */
export interface Surface {
  /** Roughly how far a step of length 1 changes a coordinate. */
  readonly unit: number;
  /** The direction of a segment at its start and at its end. */
  directions(from: Point, to: Point): readonly [first: number, last: number];
  step(from: Point, angle: number, length: number): readonly [x: number, y: number];
}

/** Sines and cosines of right angles come out as 0. */
const tidy = (value: number): number => (Math.abs(value) < 1e-15 ? 0 : value);

const FLAT: Surface = {
  unit: 1,
  directions(from, to) {
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    return [angle, angle];
  },
  step: ({ x, y }, angle, length) => [x + length * tidy(Math.cos(angle)), y + length * tidy(Math.sin(angle))],
};

const { PI } = Math;
const RIGHT_ANGLE = PI / 2;
const MOST_STEPS = 10_000;

function* piecesAlong(path: Path, width: number, steps: number, surface: Surface): Generator<number[]> {
  const vertices = pointsIn(path).filter(({ x, y }, i) => x !== path[2 * i - 2] || y !== path[2 * i - 1]);
  function fan(centre: Point, from: number, by: number, to = from + by): number[] {
    const count = Math.max(1, Math.round((by / RIGHT_ANGLE) * steps));
    const angles = Array.from({ length: count }, (_, i) => from + (by * i) / count);
    return [...angles, to].flatMap((angle) => surface.step(centre, angle, width));
  }
  if (vertices.length === 1) return yield fan(vertices[0], 0, 2 * PI).slice(0, -2);
  const directions = vertices.slice(1).map((to, i) => surface.directions(vertices[i], to));
  const isLoop = isClosed(path);
  for (const [i, [first, last]] of directions.entries()) {
    const [from, to] = [vertices[i], vertices[i + 1]];
    const next = directions[isLoop ? (i + 1) % directions.length : i + 1]?.[0];
    const bend = next === undefined ? PI : Math.atan2(Math.sin(next - last), Math.cos(next - last));
    const beside = (at: Point, angle: number) => surface.step(at, angle, width);
    const start =
      i === 0 && !isLoop
        ? fan(from, first + RIGHT_ANGLE, PI, first - RIGHT_ANGLE)
        : [...beside(from, first + RIGHT_ANGLE), from.x, from.y, ...beside(from, first - RIGHT_ANGLE)];
    const [right, left] = [last - RIGHT_ANGLE, last + RIGHT_ANGLE];
    if (PI - Math.abs(bend) < 1e-6) yield [...start, ...fan(to, right, PI, left)];
    else if (bend > 0) yield [...start, ...fan(to, right, bend, next - RIGHT_ANGLE), to.x, to.y, ...beside(to, left)];
    else yield [...start, ...beside(to, right), to.x, to.y, ...fan(to, next + RIGHT_ANGLE, -bend, left)];
  }
}

/** All within the distance; for a negative one, what lies that far inside. A quarter circle has so many `steps`. */
export function buffered(figure: Figure, distance: number, steps = 8, surface = FLAT): Region {
  if (!Number.isFinite(distance)) throw new UserError("the distance of a buffer must be finite");
  if (!(steps >= 1 && steps <= MOST_STEPS)) throw new UserError(`a quarter circle has 1 to ${MOST_STEPS} segments`);
  const area = regionOfFaces(polygonsOf(figure));
  const paths = distance > 0 ? pathsOf(figure) : area.faces.flat().map((cycle) => [...cycle, cycle[0], cycle[1]]);
  if (distance === 0 || paths.length === 0) return area;
  const width = Math.abs(distance);
  const pieces = paths.flatMap((path) => [...piecesAlong(path, width, steps, surface)]);
  if (pieces.length === 1) return regionOfValid([pieces]);
  // The tolerance is fixed, so the work is done near the origin, and at a scale at which the width is about 1.
  const [origin] = paths;
  const scale = 2 ** -Math.round(Math.log2(width * surface.unit));
  const moved = (faces: readonly Face[], move: (value: number, from: number) => number) =>
    regionOfValid(faces.map((face) => face.map((cycle) => Array.from(cycle, (n, at) => move(n, origin[at & 1])))));
  const local = (faces: readonly Face[]) => moved(faces, (value, from) => (value - from) * scale);
  const band = unionOfRegions(pieces.map((piece) => local([[piece]])));
  const result = clipRegions(distance > 0 ? "union" : "difference", local(area.faces), band);
  return moved(result.faces, (value, from) => value / scale + from);
}
