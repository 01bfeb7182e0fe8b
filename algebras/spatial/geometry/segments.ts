import type Flatbush from "flatbush";
import { type Box, boxAround } from "./box.ts";
import { flatbush, predicates } from "./libraries.ts";
import { step } from "./steps.ts";
import { EPSILON, samePlace } from "./tolerance.ts";

/** Positive if c lies to the left of the line from a to b, negative to the right. The sign is exact. */
export const turn = (ax: number, ay: number, bx: number, by: number, cx: number, cy: number): number =>
  -predicates().orient2d(ax, ay, bx, by, cx, cy);

export const norm = (dx: number, dy: number): number => Math.sqrt(dx * dx + dy * dy);

/** Whether some point of the segment is near (x, y). */
export function onSegment(x: number, y: number, x1: number, y1: number, x2: number, y2: number): boolean {
  if (Math.min(x1, x2) - x >= EPSILON || x - Math.max(x1, x2) >= EPSILON) return false;
  if (Math.min(y1, y2) - y >= EPSILON || y - Math.max(y1, y2) >= EPSILON) return false;
  const dx = x2 - x1;
  const dy = y2 - y1;
  return Math.abs(dx * (y - y1) - dy * (x - x1)) <= EPSILON * (Math.abs(dx) + Math.abs(dy));
}

export function distanceToSegment(x: number, y: number, x1: number, y1: number, x2: number, y2: number): number {
  const dx = x2 - x1;
  const dy = y2 - y1;
  const along = dx * (x - x1) + dy * (y - y1);
  if (along <= 0) return norm(x - x1, y - y1);
  if (along >= dx * dx + dy * dy) return norm(x - x2, y - y2);
  return Math.abs(dx * (y - y1) - dy * (x - x1)) / norm(dx, dy);
}

/** A point that a segment shares with another. */
export interface Meeting {
  readonly x: number;
  readonly y: number;
  /** How far along the segment it lies, from 0 to 1. */
  readonly fraction: number;
  /** The offset of the other segment in its set. */
  readonly other: number;
  /** Whether the two pass through each other, away from their ends. */
  readonly crossing: boolean;
}

/** An index pays for itself on sets larger than this, once they have been searched a few times. */
const FEW_SEGMENTS = 48;
const SCANS_BEFORE_INDEXING = 6;

/** Segments as x1, y1, x2, y2, each known by its offset. A point is a segment whose ends coincide. */
export class Segments {
  #index: Flatbush | undefined;
  #scans = 0;

  constructor(
    readonly ends: Float64Array,
    readonly box: Box = boxAround(ends),
  ) {}

  get count(): number {
    return this.ends.length / 4;
  }

  /** The segments whose boxes come near the window. */
  within(minX: number, maxX: number, minY: number, maxY: number): number[] {
    const left = minX - EPSILON;
    const right = maxX + EPSILON;
    const bottom = minY - EPSILON;
    const top = maxY + EPSILON;
    const { ends, box } = this;
    if (left > box[1] || right < box[0] || bottom > box[3] || top < box[2]) return [];
    step();
    const index = this.#indexIfWorthwhile();
    if (index) return index.search(left, bottom, right, top).map((item) => item * 4);
    const found: number[] = [];
    for (let at = 0; at < ends.length; at += 4) {
      if ((ends[at + 1] < bottom && ends[at + 3] < bottom) || (ends[at + 1] > top && ends[at + 3] > top)) continue;
      if ((ends[at] >= left || ends[at + 2] >= left) && (ends[at] <= right || ends[at + 2] <= right)) found.push(at);
    }
    return found;
  }

  /** The offset of a segment on which the point lies, or -1. */
  holding(x: number, y: number): number {
    const { ends } = this;
    for (const at of this.within(x, x, y, y)) {
      if (onSegment(x, y, ends[at], ends[at + 1], ends[at + 2], ends[at + 3])) return at;
    }
    return -1;
  }

  /** Where a segment meets these, in order along it. A shared stretch shows as its two ends. */
  meetings(x1: number, y1: number, x2: number, y2: number): Meeting[] {
    const { ends } = this;
    const found: Meeting[] = [];
    for (const at of this.within(Math.min(x1, x2), Math.max(x1, x2), Math.min(y1, y2), Math.max(y1, y2))) {
      addMeetings(found, x1, y1, x2, y2, ends, at);
    }
    return found.length > 1 ? found.sort((a, b) => a.fraction - b.fraction) : found;
  }

  meetingsOf(other: Segments, at: number): Meeting[] {
    const { ends } = other;
    return this.meetings(ends[at], ends[at + 1], ends[at + 2], ends[at + 3]);
  }

  /** The distance of the point from the nearest segment, or `limit` if that is less. */
  distanceFrom(x: number, y: number, limit: number): number {
    const { ends } = this;
    const from = (at: number) => distanceToSegment(x, y, ends[at], ends[at + 1], ends[at + 2], ends[at + 3]);
    const index = this.#indexIfWorthwhile();
    let least = limit;
    step();
    if (!index) {
      for (let at = 0; at < ends.length; at += 4) least = Math.min(least, from(at));
      return least;
    }
    // The nearest box need not hold the nearest segment, but its segment bounds the search.
    const [nearest] = index.neighbors(x, y, 1, limit);
    if (nearest === undefined) return limit;
    least = Math.min(least, from(nearest * 4));
    for (const item of index.neighbors(x, y, Infinity, least)) least = Math.min(least, from(item * 4));
    return least;
  }

  #indexIfWorthwhile(): Flatbush | undefined {
    if (this.#index || this.count <= FEW_SEGMENTS || this.#scans++ < SCANS_BEFORE_INDEXING) return this.#index;
    const { ends } = this;
    const index = new (flatbush().default)(this.count, 8);
    for (let at = 0; at < ends.length; at += 4) {
      const [x1, y1, x2, y2] = [ends[at], ends[at + 1], ends[at + 2], ends[at + 3]];
      index.add(Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2));
    }
    index.finish();
    this.#index = index;
    return index;
  }
}

function addMeetings(found: Meeting[], x1: number, y1: number, x2: number, y2: number, ends: Float64Array, at: number) {
  const x3 = ends[at];
  const y3 = ends[at + 1];
  const x4 = ends[at + 2];
  const y4 = ends[at + 3];
  const before = found.length;
  if (onSegment(x1, y1, x3, y3, x4, y4)) found.push({ x: x1, y: y1, fraction: 0, other: at, crossing: false });
  if (onSegment(x2, y2, x3, y3, x4, y4)) found.push({ x: x2, y: y2, fraction: 1, other: at, crossing: false });
  for (let end = at; end < at + 4; end += 2) {
    const x = ends[end];
    const y = ends[end + 1];
    if (!onSegment(x, y, x1, y1, x2, y2) || samePlace(x, y, x1, y1) || samePlace(x, y, x2, y2)) continue;
    const fraction = Math.abs(x2 - x1) > Math.abs(y2 - y1) ? (x - x1) / (x2 - x1) : (y - y1) / (y2 - y1);
    found.push({ x, y, fraction, other: at, crossing: false });
  }
  if (found.length > before) return;
  const start = turn(x3, y3, x4, y4, x1, y1);
  const end = turn(x3, y3, x4, y4, x2, y2);
  if (start * end >= 0 || turn(x1, y1, x2, y2, x3, y3) * turn(x1, y1, x2, y2, x4, y4) >= 0) return;
  const fraction = start / (start - end);
  // On a segment that is parallel to an axis, one coordinate of the crossing is known exactly.
  const x = x3 === x4 ? x3 : x1 + (x2 - x1) * fraction;
  const y = y3 === y4 ? y3 : y1 + (y2 - y1) * fraction;
  found.push({ x, y, fraction, other: at, crossing: true });
}

export type Stop = Pick<Meeting, "x" | "y" | "fraction">;

/** The segment's ends and, between them, each distinct place where it meets the set. */
export function stopsAlong(x1: number, y1: number, x2: number, y2: number, cutter: Segments): Stop[] {
  const stops: Stop[] = [{ x: x1, y: y1, fraction: 0 }];
  for (const meeting of cutter.meetings(x1, y1, x2, y2)) {
    const last = stops[stops.length - 1];
    if (!samePlace(meeting.x, meeting.y, last.x, last.y) && !samePlace(meeting.x, meeting.y, x2, y2)) {
      stops.push(meeting);
    }
  }
  stops.push({ x: x2, y: y2, fraction: 1 });
  return stops;
}

/** The segments cut wherever they meet the cutter, as pairs of stops. */
export function* piecesOf({ ends }: Segments, cutter: Segments): Generator<readonly [Stop, Stop]> {
  for (let at = 0; at < ends.length; at += 4) {
    const stops = stopsAlong(ends[at], ends[at + 1], ends[at + 2], ends[at + 3], cutter);
    for (let i = 1; i < stops.length; i++) yield [stops[i - 1], stops[i]];
  }
}
