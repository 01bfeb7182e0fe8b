// Rectangles on a geoid: all places between two meridians and two parallels.

import { type AnyGeometry, type Box, boxesIntersect, padded } from "../../spatial/index.ts";
import { footOnArc, latitudesOf } from "./arcs.ts";
import { type Geoid, RADIANS } from "./geoid.ts";
import { distanceOfOutlines, Outline, outlineOn } from "./outline.ts";

export function distanceToBox(x: number, y: number, [west, east, south, north]: Box, on: Geoid): number {
  if (x >= west && x <= east) return on.distance(x, y, x, Math.min(Math.max(y, south), north));
  return Math.min(...[west, east].map((side) => footOnArc(x, y, [side, south, side, north], 0, on).distance));
}

export function distanceOfBoxes(a: Box, b: Box, on: Geoid): number {
  const fromCorners = (from: Box, to: Box) =>
    [0, 1].flatMap((i) => [2, 3].map((j) => distanceToBox(from[i], from[j], to, on)));
  return boxesIntersect(a, b) ? 0 : Math.min(...fromCorners(a, b), ...fromCorners(b, a));
}

/** In degrees. A geodesic of this length strays from a parallel by 5 cm at most. */
const STEP = 0.02;

export function distanceOfBoxAndGeometry(box: Box, value: AnyGeometry, on: Geoid): number | undefined {
  if (!("numbers" in value)) return distanceToBox(value.x, value.y, box, on);
  const [west, east, south, north] = box;
  const steps = Math.ceil((east - west) / STEP) || 1;
  const parallel = (from: number, to: number, y: number) =>
    Array.from({ length: steps + 1 }, (_, i) => [from + ((to - from) * i) / steps, y]).flat();
  const border = [...parallel(west, east, south), ...parallel(east, west, north), west, south];
  const outline = outlineOn(value, on);
  const { ends } = outline.tree;
  for (let at = 0; at < ends.length; at += 4)
    if (boxesIntersect(box, [ends[at], ends[at], ends[at + 1], ends[at + 1]])) return 0;
  return distanceOfOutlines(new Outline({ kind: "LineString", paths: [border], members: [] }, on), outline);
}

export function areaOfBoxOn([west, east, south, north]: Box, { radius, e2 }: Geoid): number {
  const e = Math.sqrt(e2);
  const fromEquator = (y: number) => {
    const sin = Math.sin(y * RADIANS);
    return e === 0 ? 2 * sin : (1 - e2) * (sin / (1 - e2 * sin * sin) + Math.atanh(e * sin) / e);
  };
  return (radius * radius * (east - west) * RADIANS * (fromEquator(north) - fromEquator(south))) / 2;
}

const pad = (box: Box): Box => padded(box[0], box[1], box[2], box[3]);

const cutToGlobe = (box: Box): Box =>
  box.map((bound, at) => Math.min(Math.max(bound, at < 2 ? -180 : -90), at < 2 ? 180 : 90));

export const boxOfPlace = (x: number, y: number): Box => cutToGlobe(padded(x, x, y, y));

/** Around the geodesics whose ends come every `stride` numbers from `start`; padded twice, as in SECONDO. */
export function boxOfArcs(
  ends: ArrayLike<number>,
  on: Geoid,
  start = 0,
  end = ends.length,
  stride = 4,
): Box | undefined {
  if (start >= end) return undefined;
  const box = [Infinity, -Infinity, Infinity, -Infinity];
  for (let at = start; at < end; at += stride) {
    const [south, north] = latitudesOf(ends, at, on);
    box[0] = Math.min(box[0], ends[at], ends[at + 2]);
    box[1] = Math.max(box[1], ends[at], ends[at + 2]);
    box[2] = Math.min(box[2], south);
    box[3] = Math.max(box[3], north);
  }
  return cutToGlobe(pad(pad(box)));
}

export function boxOfGeometry(value: AnyGeometry, on: Geoid): Box | undefined {
  const { ends } = outlineOn(value, on).tree;
  const box = boxOfArcs(ends, on);
  const reaches = (pole: number) => outlineOn(value, on).encloses(0, pole);
  if (!box || !(reaches(90) || reaches(-90))) return box;
  return [-180, 180, reaches(-90) ? -90 : box[2], reaches(90) ? 90 : box[3]];
}
