// Boxes in space and time around a geometry or trip. On a geoid they lie in three dimensions, around places on a sphere,
// so that neither the antimeridian nor a pole is a special case.

import type { DataType } from "../../core/index.ts";
import { eastwards, type Geoid, holdsPlaces, isPlace, RADIANS } from "../geodesy/index.ts";
import {
  type Box,
  EPSILON,
  geography,
  geometry,
  type Line,
  line,
  type Point,
  point,
  type SimpleFeature,
  spatialKey,
} from "../spatial/index.ts";
import { box2d, HALF, mpoint, POINT, type Timeline, upoint } from "../temporal/index.ts";

/** The numbers of a box: the lower and upper bound of x, y, z and time. */
export const WIDTH = 8;
export const TIME = 6;

/** So many units of a trip share a box. Up to `LINGERING_UNITS` do while they add little to it, as those of a stop. */
const PIECE_UNITS = 8;
const LINGERING_UNITS = 128;
const LINGERING_GROWTH = 1.5;
const TURN = 2 * Math.PI;

/** Whether the angles from `low` to `high` include this one, or the same some turns on. */
const includes = (low: number, high: number, angle: number): boolean =>
  Math.ceil((low - angle) / TURN) * TURN + angle <= high;

/** The boxes of one value at a time. */
export class Boxes {
  numbers = new Float64Array(WIDTH);
  /** The numbers that are in use. */
  end = 0;
  /** The least radius of curvature. No way on a sphere of that size is longer than on the geoid. */
  readonly #radius: number;

  constructor(readonly geoid: Geoid | undefined) {
    this.#radius = geoid ? geoid.radius * (1 - geoid.e2) : 0;
  }

  addPoint(x: number, y: number): void {
    if (this.geoid) {
      const fromAxis = this.#radius * Math.cos(y * RADIANS);
      const a = fromAxis * Math.cos(x * RADIANS);
      const b = fromAxis * Math.sin(x * RADIANS);
      const c = this.#radius * Math.sin(y * RADIANS);
      this.#add(a, a, b, b, c, c);
    } else this.#add(x, x, y, y, 0, 0);
  }

  /** On a geoid it includes the geodesics between any places of the rectangle, whose longitudes may go beyond 180. */
  addRectangle(minX: number, maxX: number, minY: number, maxY: number): void {
    if (this.geoid) this.#addOnSphere(minX * RADIANS, maxX * RADIANS, minY * RADIANS, maxY * RADIANS);
    else this.#add(minX, maxX, minY, maxY, 0, 0);
  }

  addEverywhere(): void {
    this.#add(-Infinity, Infinity, -Infinity, Infinity, -Infinity, Infinity);
  }

  /** Sets the time of the boxes from the offset `start` on. */
  during(from: number, to: number, start = 0): void {
    for (let at = start + TIME; at < this.end; at += WIDTH) {
      this.numbers[at] = from;
      this.numbers[at + 1] = to;
    }
  }

  /** By so much in space and in time, and by what tolerance and rounding may add to that. */
  widen(distance: number, lag: number): void {
    const { numbers, end } = this;
    const reach = Math.max(distance, 0) * (1 + 1e-9) + 2 * EPSILON * Math.max(1, this.#radius * RADIANS);
    for (let at = 0; at < end; at += WIDTH) {
      for (let low = at; low < at + TIME; low += 2) {
        numbers[low] -= reach;
        numbers[low + 1] += reach;
      }
      numbers[at + TIME] -= lag;
      numbers[at + TIME + 1] += lag;
    }
  }

  #addOnSphere(west: number, east: number, south: number, north: number): void {
    const radius = this.#radius;
    // A geodesic bends towards its pole, and the more so the more longitudes it spans.
    const bend = Math.cos(Math.min(Math.PI / 2, (east - west) / (2 - 2 * (this.geoid as Geoid).flattening)));
    const top = north > 0 ? Math.atan2(Math.tan(Math.min(north, Math.PI / 2)), bend) : north;
    const bottom = south < 0 ? Math.atan2(Math.tan(Math.max(south, -Math.PI / 2)), bend) : south;
    const inner = radius * Math.cos(Math.max(top, -bottom));
    const outer = radius * Math.cos(Math.max(0, bottom, -top));
    // The short way between such longitudes may lead outside them.
    const last = east - west >= Math.PI ? west + TURN : east;
    const cos0 = Math.cos(west);
    const cos1 = Math.cos(last);
    const sin0 = Math.sin(west);
    const sin1 = Math.sin(last);
    const minX = includes(west, last, Math.PI) ? -1 : Math.min(cos0, cos1);
    const maxX = includes(west, last, 0) ? 1 : Math.max(cos0, cos1);
    const minY = includes(west, last, -Math.PI / 2) ? -1 : Math.min(sin0, sin1);
    const maxY = includes(west, last, Math.PI / 2) ? 1 : Math.max(sin0, sin1);
    this.#add(
      minX * (minX < 0 ? outer : inner),
      maxX * (maxX > 0 ? outer : inner),
      minY * (minY < 0 ? outer : inner),
      maxY * (maxY > 0 ? outer : inner),
      radius * Math.sin(bottom),
      radius * Math.sin(top),
    );
  }

  #add(minX: number, maxX: number, minY: number, maxY: number, minZ: number, maxZ: number): void {
    const at = this.end;
    if (at === this.numbers.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers } = this;
    numbers[at] = minX;
    numbers[at + 1] = maxX;
    numbers[at + 2] = minY;
    numbers[at + 3] = maxY;
    numbers[at + 4] = minZ;
    numbers[at + 5] = maxZ;
    numbers[at + TIME] = 0;
    numbers[at + TIME + 1] = 0;
    this.end += WIDTH;
  }
}

/** Adds boxes that together hold the value. False if it has no place on the geoid. */
export type Covering = (value: never, boxes: Boxes) => boolean;

function coverPoint({ x, y }: Point, boxes: Boxes): boolean {
  if (boxes.geoid && !isPlace(x, y)) return false;
  boxes.addPoint(x, y);
  return true;
}

/** A bounding box may be padded. An empty value has none, but is inside everything. */
function coverBox(box: Box | undefined, boxes: Boxes): boolean {
  if (box && boxes.geoid && !holdsPlaces(box.map((bound) => bound * (1 - EPSILON * 2)))) return false;
  if (box) boxes.addRectangle(box[0], box[1], box[2], box[3]);
  else boxes.addEverywhere();
  return true;
}

function coverFeature(feature: SimpleFeature, boxes: Boxes): boolean {
  const { point: only } = feature;
  return only ? coverPoint(only, boxes) : coverBox(feature.isEmpty ? undefined : feature.box, boxes);
}

function coverLine(value: Line, boxes: Boxes): boolean {
  if (value.isEmpty) return coverBox(undefined, boxes);
  if (boxes.geoid && !holdsPlaces(value.box)) return false;
  const ends = value.body;
  for (let at = 0; at < ends.length; at += 4) {
    const [x0, y0, y1] = [ends[at], ends[at + 1], ends[at + 3]];
    const x1 = boxes.geoid ? x0 + eastwards(x0, ends[at + 2]) : ends[at + 2];
    boxes.addRectangle(Math.min(x0, x1), Math.max(x0, x1), Math.min(y0, y1), Math.max(y0, y1));
  }
  return true;
}

function coverTrip(trip: Timeline, boxes: Boxes): boolean {
  if (boxes.geoid && !holdsPlaces(box2d(trip))) return false;
  for (const { numbers, start, end } of trip.runs) {
    for (let at = start; at < end; ) at = coverPiece(numbers, at, end, boxes);
  }
  return true;
}

/** Adds a box for some units from `first` on, and gives the offset of the next. */
function coverPiece(numbers: Float64Array, first: number, end: number, boxes: Boxes): number {
  const { stride } = POINT;
  const isRound = boxes.geoid !== undefined;
  const last = Math.min(end, first + LINGERING_UNITS * stride);
  let x = numbers[first + 2];
  let minX = x;
  let maxX = x;
  let minY = numbers[first + 3];
  let maxY = minY;
  let room = Infinity;
  let at = first;
  do {
    if (at === first + PIECE_UNITS * stride) room = LINGERING_GROWTH * (maxX - minX + maxY - minY);
    x = isRound ? x + eastwards(numbers[at + 2], numbers[at + 4]) : numbers[at + 4];
    const west = Math.min(minX, x);
    const east = Math.max(maxX, x);
    const south = Math.min(minY, numbers[at + 5]);
    const north = Math.max(maxY, numbers[at + 5]);
    if (east - west + north - south > room) break;
    minX = west;
    maxX = east;
    minY = south;
    maxY = north;
    at += stride;
  } while (at < last && goesOn(numbers, at - stride, at));
  boxes.addRectangle(minX, maxX, minY, maxY);
  boxes.during(numbers[first], numbers[at - stride + 1], boxes.end - WIDTH);
  return at;
}

/** Whether the unit at `next` starts when and where the one at `at` ends. */
const goesOn = (numbers: Float64Array, at: number, next: number): boolean =>
  numbers[at + 1] + HALF === numbers[next] &&
  numbers[at + 4] === numbers[next + 2] &&
  numbers[at + 5] === numbers[next + 3];

export const isTrip = (type: DataType): boolean => type === mpoint || type === upoint;

/** Defined for trips, and for all types that have a bounding box in the plane. */
export function coveringOf(type: DataType): Covering | undefined {
  if (type === point) return coverPoint;
  if (type === line) return coverLine;
  if (type === geometry || type === geography) return coverFeature;
  if (isTrip(type)) return coverTrip;
  const key = spatialKey(type);
  return key?.dimensions === 2 ? (value, boxes) => coverBox(key.boxOf(value), boxes) : undefined;
}
