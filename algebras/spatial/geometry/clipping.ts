import { UserError } from "../../../core/index.ts";
import { boxesIntersect } from "./box.ts";
import { polyclip } from "./libraries.ts";
import { type Cycle, type Face, packFaces, type Region, regionOfValid } from "./region.ts";
import { EPSILON } from "./tolerance.ts";
import { type Operation, traced } from "./tracing.ts";

export type Position = [x: number, y: number];

export function positionsOf(coordinates: ArrayLike<number>): Position[] {
  return Array.from({ length: coordinates.length / 2 }, (_, i) => [coordinates[2 * i], coordinates[2 * i + 1]]);
}

export const closedRing = (cycle: Cycle): Position[] => [...positionsOf(cycle), [cycle[0], cycle[1]]];

/**
 * The library merges vertices within its precision, but takes points as collinear within the square root of that.
 * The two agree only at a precision of 1, so coordinates are scaled, exactly, until 1 stands for about EPSILON.
 */
const SCALE = 2 ** 27;

/** In decimal arithmetic, which takes any input, but is hundreds of times slower than tracing. */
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
    if (cause instanceof UserError) throw cause;
    throw new UserError(`the ${operation} of these regions cannot be computed: their edges nearly coincide`, { cause });
  }
}

export function clipRegions(operation: Operation, a: Region, b: Region): Region {
  if (boxesIntersect(a.box, b.box, EPSILON)) return traced(operation, a, b) ?? clip(operation, a.faces, b.faces);
  if (operation === "difference") return a;
  return packFaces(operation === "union" ? [...a.faces, ...b.faces] : []);
}

/** The points that lie in some face, however the faces and their cycles cross and overlap. */
export const united = (faces: readonly Face[]): Region => clip("union", faces);
