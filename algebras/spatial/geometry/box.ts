import { compareNumbers } from "../../../core/index.ts";
import { EPSILON, padding } from "./tolerance.ts";

/** The lower and upper bound of each dimension in turn: xmin, xmax, ymin, ymax and perhaps zmin, zmax. */
export type Box = readonly number[];

/** The bounds as a box, unless a lower one exceeds its upper one. */
export function validBox(bounds: Box): Box | undefined {
  for (let at = 0; at < bounds.length; at += 2) if (!(bounds[at] <= bounds[at + 1])) return undefined;
  return bounds;
}

export const padded = (minX: number, maxX: number, minY: number, maxY: number): Box => [
  minX - padding(minX),
  maxX + padding(maxX),
  minY - padding(minY),
  maxY + padding(maxY),
];

/** The box around x, y pairs. Around none it is inside out, and meets nothing. */
export function boxAround(coordinates: ArrayLike<number>, start = 0, end = coordinates.length): Box {
  let [minX, maxX, minY, maxY] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let at = start; at < end; at += 2) {
    minX = Math.min(minX, coordinates[at]);
    maxX = Math.max(maxX, coordinates[at]);
    minY = Math.min(minY, coordinates[at + 1]);
    maxY = Math.max(maxY, coordinates[at + 1]);
  }
  return [minX, maxX, minY, maxY];
}

export function boxesIntersect(a: Box, b: Box, slack = 0): boolean {
  for (let at = 0; at < a.length; at += 2) if (a[at] > b[at + 1] + slack || b[at] > a[at + 1] + slack) return false;
  return true;
}

export const boxInside = (a: Box, b: Box): boolean =>
  a.every((bound, at) => (at & 1 ? bound - b[at] : b[at] - bound) < EPSILON);

export const boxUnion = (a: Box, b: Box): Box => a.map((bound, at) => (at & 1 ? Math.max : Math.min)(bound, b[at]));

export const boxIntersection = (a: Box, b: Box): Box | undefined =>
  validBox(a.map((bound, at) => (at & 1 ? Math.min : Math.max)(bound, b[at])));

export function boxDistance(a: Box, b: Box): number {
  let squared = 0;
  for (let at = 0; at < a.length; at += 2) squared += Math.max(0, a[at] - b[at + 1], b[at] - a[at + 1]) ** 2;
  return Math.sqrt(squared);
}

export function boxSize(box: Box): number {
  let size = 1;
  for (let at = 0; at < box.length; at += 2) size *= box[at + 1] - box[at];
  return size;
}

/** The Z-order of the lower corners; ties go by lower, then upper corner. */
export function compareBoxes(a: Box, b: Box): number {
  let leading = 0;
  let leadingBit = 0;
  for (let at = 0; at < a.length; at += 2) {
    if (a[at] < 0 !== b[at] < 0) return a[at] < 0 ? -1 : 1;
    const bit = highestDifferingBit(Math.abs(a[at]), Math.abs(b[at]));
    if (bit > leadingBit) {
      leading = at;
      leadingBit = bit;
    }
  }
  if (leadingBit > 0) return Math.abs(a[leading]) < Math.abs(b[leading]) ? -1 : 1;
  for (let corner = 0; corner < 2; corner++) {
    for (let at = corner; at < a.length; at += 2) if (a[at] !== b[at]) return compareNumbers(a[at], b[at]);
  }
  return 0;
}

const WORD = 2 ** 32;

/** Among the bits of the whole parts, counted from 1; 0 if these are equal. */
function highestDifferingBit(a: number, b: number): number {
  if (a < WORD && b < WORD) return 32 - Math.clz32(a ^ b);
  if (a === Infinity || b === Infinity) return a === b ? 0 : Infinity;
  const high = highestDifferingBit(Math.floor(a / WORD), Math.floor(b / WORD));
  return high > 0 ? 32 + high : 32 - Math.clz32(a ^ b);
}
