// Where a moving point goes.

import { DAY, SECOND } from "../../datetime/index.ts";
import {
  type Box,
  type Line,
  lineOfSegments,
  norm,
  onSegment,
  type Point,
  type Points,
  pointAt,
  pointSet,
  samePlace,
} from "../../spatial/index.ts";
import { POINT, REAL, standsStill } from "./kinds.ts";
import { endOf, startOf } from "./time.ts";
import { Timeline, TimelineBuilder } from "./timeline.ts";

const { stride } = POINT;

export function unitBox2d({ numbers, start }: Timeline): number[] {
  const x0 = numbers[start + 2];
  const y0 = numbers[start + 3];
  const x1 = numbers[start + 4];
  const y1 = numbers[start + 5];
  return [Math.min(x0, x1), Math.max(x0, x1), Math.min(y0, y1), Math.max(y0, y1)];
}

/** Inside out for an empty trip. */
export function box2d(trip: Timeline): Box {
  if (trip.end - trip.start === stride) return unitBox2d(trip);
  if (trip.box) return trip.box;
  let [minX, maxX, minY, maxY] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { numbers, start, end } of trip.runs) {
    for (let at = start; at < end; at += stride) {
      minX = Math.min(minX, numbers[at + 2], numbers[at + 4]);
      maxX = Math.max(maxX, numbers[at + 2], numbers[at + 4]);
      minY = Math.min(minY, numbers[at + 3], numbers[at + 5]);
      maxY = Math.max(maxY, numbers[at + 3], numbers[at + 5]);
    }
  }
  trip.box = [minX, maxX, minY, maxY];
  return trip.box;
}

/** The numbers in the stretch of a trip that one unit of its outline stands for. */
const STRETCH = 16 * stride;
const outlines = new WeakMap<Timeline, Timeline>();

export const isLong = (trip: Timeline): boolean => trip.end - trip.start > 4 * STRETCH;

/** A unit for each stretch of the trip, across the box around it. Searches rule out most stretches by these alone. */
export function outlineOf(trip: Timeline): Timeline {
  let outline = outlines.get(trip);
  if (!outline) {
    const builder = new TimelineBuilder(POINT);
    for (let position = 0; position * STRETCH < trip.end - trip.start; position++) {
      const stretch = stretchOf(trip, position);
      const [minX, maxX, minY, maxY] = box2d(stretch);
      builder.add(stretch.from, stretch.to, minX, minY, maxX, maxY);
    }
    outline = builder.finish();
    outlines.set(trip, outline);
  }
  return outline;
}

export function stretchOf(trip: Timeline, position: number): Timeline {
  const start = trip.start + position * STRETCH;
  return new Timeline(POINT, trip.numbers, start, Math.min(start + STRETCH, trip.end));
}

/** The rectangle during the time from the timeline's start to its end, which counts in days. */
export const boxDuring = (box: Box, time: Timeline): Box | undefined =>
  time.isEmpty ? undefined : [box[0], box[1], box[2], box[3], startOf(time.from) / DAY, endOf(time.to) / DAY];

export const box3d = (trip: Timeline): Box | undefined => boxDuring(box2d(trip), trip);

const unitLength = (numbers: Float64Array, at: number): number =>
  norm(numbers[at + 4] - numbers[at + 2], numbers[at + 5] - numbers[at + 3]);

export function lengthOf(trip: Timeline): number {
  let length = 0;
  for (const { numbers, start, end } of trip.runs) {
    for (let at = start; at < end; at += stride) length += unitLength(numbers, at);
  }
  return length;
}

/** In distance per second. A unit of one instant has none. */
export function speedOf({ numbers, start, end }: Timeline): Timeline {
  const speed = new TimelineBuilder(REAL);
  for (let at = start; at < end; at += stride) {
    const seconds = (endOf(numbers[at + 1]) - startOf(numbers[at])) / SECOND;
    if (seconds > 0) speed.add(numbers[at], numbers[at + 1], 0, 0, unitLength(numbers, at) / seconds);
  }
  return speed.finish();
}

export const trajectoryOf = (trip: Timeline): Line => lineOfSegments(straightStretches(trip));

function straightStretches({ numbers, start, end }: Timeline): number[] {
  const ends: number[] = [];
  for (let at = start; at < end; at += stride) {
    if (standsStill(numbers, at)) continue;
    const last = ends.length - 4;
    const x = numbers[at + 4];
    const y = numbers[at + 5];
    const goesStraightOn =
      last >= 0 &&
      samePlace(ends[last + 2], ends[last + 3], numbers[at + 2], numbers[at + 3]) &&
      onSegment(ends[last + 2], ends[last + 3], ends[last], ends[last + 1], x, y);
    if (goesStraightOn) ends.length -= 2;
    else ends.push(numbers[at + 2], numbers[at + 3]);
    ends.push(x, y);
  }
  return ends;
}

export function verticesOf({ numbers, start, end }: Timeline): Points {
  const ends: Point[] = [];
  for (let at = start; at < end; at += stride) {
    ends.push(pointAt(numbers[at + 2], numbers[at + 3]), pointAt(numbers[at + 4], numbers[at + 5]));
  }
  return pointSet(ends);
}

export interface Fix {
  readonly instant: number;
  readonly position: readonly [x: number, y: number];
}

/** The ends of the units, as one path for each stretch without a gap or jump. A path has at least two. */
export function pathsOf({ numbers, start, end }: Timeline): Fix[][] {
  const paths: Fix[][] = [];
  let path: Fix[] = [];
  for (let at = start; at < end; at += stride) {
    const first: Fix = { instant: startOf(numbers[at]), position: [numbers[at + 2], numbers[at + 3]] };
    const last = path.at(-1);
    if (last?.instant !== first.instant || !samePlace(...last.position, ...first.position)) {
      path = [first];
      paths.push(path);
    }
    path.push({ instant: endOf(numbers[at + 1]), position: [numbers[at + 4], numbers[at + 5]] });
  }
  return paths;
}
