import { UserError } from "../../../core/index.ts";
import { boxAround, boxesIntersect, boxInside } from "./box.ts";
import { polyclip } from "./libraries.ts";
import { type Cycle, enclosesArea, type Face, type Region, regionOfValid } from "./region.ts";
import { EPSILON } from "./tolerance.ts";

export type Position = [x: number, y: number];

export function positionsOf(coordinates: ArrayLike<number>): Position[] {
  return Array.from({ length: coordinates.length / 2 }, (_, i) => [coordinates[2 * i], coordinates[2 * i + 1]]);
}

export const closedRing = (cycle: Cycle): Position[] => [...positionsOf(cycle), [cycle[0], cycle[1]]];

type Operation = "union" | "intersection" | "difference";

/**
 * The library merges vertices within its precision, but takes points as collinear within the square root of that.
 * The two agree only at a precision of 1, so coordinates are scaled, exactly, until 1 stands for about EPSILON.
 */
const SCALE = 2 ** 27;

function clip(operation: Operation, first: readonly Face[], ...others: (readonly Face[])[]): Region {
  const library = polyclip();
  // This also makes the library forget the vertices of earlier calls.
  library.setPrecision(1);
  const polygons = (faces: readonly Face[]) =>
    faces.map((face) => face.map((cycle) => closedRing(Array.from(cycle, (value) => value * SCALE))));
  try {
    const result = library[operation](polygons(first), ...others.map(polygons));
    return regionOfValid(result.map((polygon) => polygon.map((ring) => ring.flat().map((value) => value / SCALE))));
  } catch (cause) {
    throw new UserError(`the ${operation} of these regions cannot be computed: their edges nearly coincide`, { cause });
  }
}

export function clipRegions(operation: Operation, a: Region, b: Region): Region {
  if (boxesIntersect(a.box, b.box, EPSILON)) return clip(operation, a.faces, b.faces);
  if (operation === "difference") return a;
  return regionOfValid(operation === "union" ? [...a.faces, ...b.faces] : []);
}

/** The points that lie in some face. Faces whose cycles cross, overlap or nest wrongly are redrawn. */
export function regionOfFaces(faces: readonly Face[]): Region {
  const region = regionOfValid(faces);
  if (faces.every((face) => face.every(enclosesArea)) && isValid(region)) return region;
  const drawable = faces.filter((face) => face[0]?.length > 0).map((face) => face.filter((cycle) => cycle.length > 0));
  return clip("union", drawable);
}

function isValid(region: Region): boolean {
  const { segments } = region;
  let at = 0;
  for (const face of region.faces) {
    const outerBox = boxAround(face[0]);
    for (const cycle of face) {
      if (!boxInside(boxAround(cycle), outerBox)) return false;
      for (let edge = 0; edge < cycle.length / 2; edge++, at += 4) {
        const meetings = segments.meetingsOf(segments, at).filter(({ other }) => other !== at);
        // Every edge meets its two neighbours. What lies beside a cycle can change only where it meets more.
        if (meetings.length === 2 && edge > 0) continue;
        const others = new Set(meetings.map(({ other }) => other));
        if (others.size < meetings.length || meetings.some(({ crossing }) => crossing)) return false;
        const next = meetings.find(({ fraction }) => fraction > 0)?.fraction ?? 1;
        if (!hasRegionOnlyOnLeft(region, at, next / 2)) return false;
      }
    }
  }
  return true;
}

function hasRegionOnlyOnLeft(region: Region, at: number, fraction: number): boolean {
  const [x1, y1, x2, y2] = region.segments.ends.subarray(at, at + 4);
  // Without its own edge, a point counts as lying just east of it, or just north of a horizontal one.
  const countsAsLeft = y1 === y2 ? x1 < x2 : y2 < y1;
  return region.winding(x1 + (x2 - x1) * fraction, y1 + (y2 - y1) * fraction, at) === Number(countsAsLeft);
}
