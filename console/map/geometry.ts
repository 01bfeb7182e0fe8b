// Shapes in the map's own coordinates, and searches in them.

import { LINE, PART, POINTS, RING, type Shapes, TRIP, VERTEX } from "../../server/console/shapes.ts";
import { clamp } from "../format.ts";

/** Least x and y, then the greatest, as OpenLayers has it. */
export type Box = [number, number, number, number];

const RADIUS = 6_378_137;
const RADIANS = Math.PI / 180;
const MOST_LATITUDE = 85.0511;
export const METRES_PER_DEGREE = RADIUS * RADIANS;

/** Web Mercator, which tiles have. */
export const northing = (latitude: number): number =>
  RADIUS * Math.asinh(Math.tan(clamp(latitude, -MOST_LATITUDE, MOST_LATITUDE) * RADIANS));
export const latitudeAt = (y: number): number => Math.atan(Math.sinh(y / RADIUS)) / RADIANS;

export const noBox = (): Box => [Infinity, Infinity, -Infinity, -Infinity];

export function widen(box: Box, other: ArrayLike<number>, at = 0): Box {
  for (const axis of [0, 1]) {
    box[axis] = Math.min(box[axis], other[at + axis]);
    box[axis + 2] = Math.max(box[axis + 2], other[at + axis + 2]);
  }
  return box;
}

function distanceToSegment(x: number, y: number, v: Float64Array, from: number, to: number): number {
  const dx = v[to] - v[from];
  const dy = v[to + 1] - v[from + 1];
  const along = clamp(((x - v[from]) * dx + (y - v[from + 1]) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.sqrt((v[from] + along * dx - x) ** 2 + (v[from + 1] + along * dy - y) ** 2);
}

export class Geometry {
  readonly parts: Float64Array;
  readonly vertices: Float64Array;
  /** Each part's, at the part's own offset. */
  readonly boxes: Float64Array;
  readonly box = noBox();
  /** The offsets of the parts that are trips. */
  readonly trips: number[] = [];
  /** Layers are stacked by this: areas lowest, then lines, trips and points. */
  readonly height: number;

  constructor({ parts, vertices }: Shapes, isProjected: boolean) {
    const v = isProjected ? vertices.slice() : vertices;
    [this.parts, this.vertices, this.boxes] = [parts, v, new Float64Array(parts.length)];
    for (let at = 0; isProjected && at < v.length; at += VERTEX) {
      v[at] *= METRES_PER_DEGREE;
      v[at + 1] = northing(v[at + 1]);
    }
    for (let part = 0; part < parts.length; part += PART) {
      let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
      for (let at = parts[part + 2]; at < parts[part + 3]; at += VERTEX) {
        left = Math.min(left, v[at]);
        right = Math.max(right, v[at]);
        bottom = Math.min(bottom, v[at + 1]);
        top = Math.max(top, v[at + 1]);
      }
      this.boxes.set([left, bottom, right, top], part);
      widen(this.box, this.boxes, part);
      if (parts[part] === TRIP) this.trips.push(part);
    }
    this.height = [RING, LINE, TRIP, POINTS].indexOf(parts[0]);
  }

  meets(part: number, box: Box): boolean {
    const { boxes } = this;
    return boxes[part] <= box[2] && boxes[part + 2] >= box[0] && boxes[part + 1] <= box[3] && boxes[part + 3] >= box[1];
  }

  partsOfRow(row: number): number[] {
    const found: number[] = [];
    for (let part = 0; part < this.parts.length; part += PART) if (this.parts[part + 1] === row) found.push(part);
    return found;
  }

  startOf(trip: number): number {
    return this.vertices[this.parts[trip + 2] + 2];
  }

  endOf(trip: number): number {
    return this.vertices[this.parts[trip + 3] - VERTEX + 2];
  }

  /** Where a trip is at a time within it, and the offset of the last vertex that it has passed. */
  placeAt(trip: number, time: number): [x: number, y: number, passed: number] {
    const v = this.vertices;
    const last = this.parts[trip + 3] - VERTEX;
    let [low, high] = [this.parts[trip + 2] / VERTEX, last / VERTEX];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (v[middle * VERTEX + 2] <= time) low = middle;
      else high = middle - 1;
    }
    const [at, next] = [low * VERTEX, Math.min(low * VERTEX + VERTEX, last)];
    const along = next === at ? 0 : (time - v[at + 2]) / (v[next + 2] - v[at + 2]);
    return [v[at] + along * (v[next] - v[at]), v[at + 1] + along * (v[next + 1] - v[at + 1]), at];
  }

  /** The row of the trip that is nearest at that time, if one is within reach. */
  moverNear(x: number, y: number, reach: number, time: number): number | undefined {
    let [row, least]: [number | undefined, number] = [undefined, reach];
    for (const trip of this.trips) {
      if (time < this.startOf(trip) || time > this.endOf(trip)) continue;
      const [px, py] = this.placeAt(trip, time);
      const distance = Math.hypot(px - x, py - y);
      if (distance <= least) [row, least] = [this.parts[trip + 1], distance];
    }
    return row;
  }

  /** The row of the nearest point or line within reach, or else of the topmost area around the place. */
  rowNear(x: number, y: number, reach: number): number | undefined {
    const { parts, vertices: v } = this;
    const around: Box = [x - reach, y - reach, x + reach, y + reach];
    const inside = new Set<number>();
    let [nearest, least]: [number | undefined, number] = [undefined, reach];
    for (let part = 0; part < parts.length; part += PART) {
      if (!this.meets(part, around)) continue;
      const [kind, row, start, end] = parts.subarray(part, part + PART);
      for (let at = start; at < end; at += VERTEX) {
        const next = kind === POINTS ? at : at + VERTEX < end ? at + VERTEX : kind === RING ? start : at;
        const distance = distanceToSegment(x, y, v, at, next);
        if (distance <= least) [nearest, least] = [row, distance];
        if (kind !== RING || v[at + 1] > y === v[next + 1] > y) continue;
        const crossing = v[at] + ((y - v[at + 1]) / (v[next + 1] - v[at + 1])) * (v[next] - v[at]);
        if (crossing > x && !inside.delete(row)) inside.add(row);
      }
    }
    return nearest ?? [...inside].at(-1);
  }
}
