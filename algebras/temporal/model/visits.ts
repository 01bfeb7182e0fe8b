// When a moving point is at a point or in an area.

import {
  areaOfBox,
  type Box,
  boxesIntersect,
  EPSILON,
  near,
  type Point,
  type Region,
  type Stop,
  samePlace,
  stopsAlong,
} from "../../spatial/index.ts";
import { POINT, standsStill } from "./kinds.ts";
import { box2d, isLong, outlineOf, stretchOf } from "./routes.ts";
import { instantAt, isClosed } from "./time.ts";
import { type Timeline, TimelineBuilder } from "./timeline.ts";

const { stride } = POINT;

type Visit = (numbers: Float64Array, at: number) => boolean;

/** Shows `visit` each unit that comes near the box, until it gives true. */
export function someUnitNear(trip: Timeline, box: Box, visit: Visit): boolean {
  // A trip that knows its box is a stored one as a rule, so its outline is likely to be used again.
  if (!trip.box || !isLong(trip)) return scanUnits(trip, box, visit);
  if (!boxesIntersect(trip.box, box, EPSILON)) return false;
  const outline = outlineOf(trip);
  return scanUnits(outline, box, (_, at) => scanUnits(stretchOf(trip, (at - outline.start) / stride), box, visit));
}

function scanUnits(trip: Timeline, box: Box, visit: Visit): boolean {
  const left = box[0] - EPSILON;
  const right = box[1] + EPSILON;
  const bottom = box[2] - EPSILON;
  const top = box[3] + EPSILON;
  for (const { numbers: n, start, end } of trip.runs) {
    for (let at = start; at < end; at += stride) {
      if ((n[at + 2] < left && n[at + 4] < left) || (n[at + 2] > right && n[at + 4] > right)) continue;
      if ((n[at + 3] < bottom && n[at + 5] < bottom) || (n[at + 3] > top && n[at + 5] > top)) continue;
      if (visit(n, at)) return true;
    }
  }
  return false;
}

const between = (value: number, a: number, b: number): boolean => Math.min(a, b) <= value && value <= Math.max(a, b);

/** SECONDO's test, to the letter: answers for points on street corners depend on it. */
export const passesPoint = (trip: Timeline, { x, y }: Point): boolean =>
  someUnitNear(trip, [x, x, y, y], (numbers, at) => {
    const [x0, y0, x1, y1] = [numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]];
    if (isClosed(numbers[at]) && samePlace(x, y, x0, y0)) return true;
    if (isClosed(numbers[at + 1]) && samePlace(x, y, x1, y1)) return true;
    const vertical = near(x0, x1);
    const horizontal = near(y0, y1);
    if (vertical || horizontal) {
      return (vertical && near(x, x0) && between(y, y0, y1)) || (horizontal && near(y, y0) && between(x, x0, x1));
    }
    return x !== x0 && x !== x1 && between(x, x0, x1) && near((x - x0) / (y - y0), (x1 - x0) / (y1 - y0));
  });

/** How far along a unit that moves the point lies; NaN if not on it. */
function fractionOf(x: number, y: number, numbers: Float64Array, at: number): number {
  const dx = numbers[at + 4] - numbers[at + 2];
  const dy = numbers[at + 5] - numbers[at + 3];
  const alongX = Math.abs(dx) > Math.abs(dy);
  const exact = alongX ? (x - numbers[at + 2]) / dx : (y - numbers[at + 3]) / dy;
  const fraction = near(exact, 0) ? 0 : near(exact, 1) ? 1 : exact;
  const fits = alongX ? near(y, numbers[at + 3] + dy * fraction) : near(x, numbers[at + 2] + dx * fraction);
  return fits && fraction >= 0 && fraction <= 1 ? fraction : Number.NaN;
}

export function atPoint(trip: Timeline, { x, y }: Point): Timeline {
  const visits = new TimelineBuilder(POINT);
  someUnitNear(trip, [x, x, y, y], (numbers, at) => {
    if (standsStill(numbers, at)) {
      if (samePlace(x, y, numbers[at + 2], numbers[at + 3])) visits.copy(numbers, at, at + stride);
    } else {
      const instant = instantAt(numbers[at], numbers[at + 1], fractionOf(x, y, numbers, at));
      if (instant >= numbers[at] && instant <= numbers[at + 1]) visits.add(instant, instant, x, y, x, y);
    }
    return false;
  });
  return visits.finish();
}

/** Where the way of a unit enters and leaves the region, both at one place if it only touches. */
function stays(numbers: Float64Array, at: number, region: Region): [enters: Stop, leaves: Stop][] {
  const stops = stopsAlong(numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5], region.segments);
  const found: [Stop, Stop][] = [];
  let entry: Stop | undefined;
  for (const [i, stop] of stops.entries()) {
    const next = stops[i + 1];
    if (next && region.locate((stop.x + next.x) / 2, (stop.y + next.y) / 2) !== "outside") {
      entry ??= stop;
    } else if (entry || (i > 0 && next) || region.locate(stop.x, stop.y) !== "outside") {
      found.push([entry ?? stop, stop]);
      entry = undefined;
    }
  }
  return found;
}

/** Counts open ends as closed. */
export const passesRegion = (trip: Timeline, region: Region): boolean =>
  someUnitNear(
    trip,
    region.box,
    (n, at) =>
      region.winding(n[at + 2], n[at + 3]) !== 0 ||
      region.segments.meetings(n[at + 2], n[at + 3], n[at + 4], n[at + 5]).length > 0,
  );

export function passesBox(trip: Timeline, box: Box): boolean {
  let area: Region | undefined;
  return someUnitNear(trip, box, (numbers, at) => {
    // The box is cut down to the trip's surroundings, since its own bounds may be infinite.
    area ??= areaOfBox(
      box2d(trip).map((bound, i) => (i & 1 ? Math.min(box[i], bound + 1) : Math.max(box[i], bound - 1))),
    );
    return stays(numbers, at, area).some(
      ([enters, leaves]) =>
        (leaves.fraction > 0 || isClosed(numbers[at])) && (enters.fraction < 1 || isClosed(numbers[at + 1])),
    );
  });
}

/** The parts begin and end on the border itself, at the nearest millisecond. */
export function atRegion(trip: Timeline, region: Region): Timeline {
  const visits = new TimelineBuilder(POINT);
  someUnitNear(trip, region.box, (numbers, at) => {
    const [first, last] = [numbers[at], numbers[at + 1]];
    for (const [enters, leaves] of stays(numbers, at, region)) {
      const from = Math.max(instantAt(first, last, enters.fraction), first, visits.next);
      const to = Math.min(instantAt(first, last, leaves.fraction), last);
      const { x, y } = from === to && isClosed(to) ? enters : leaves;
      visits.merge(from, to, enters.x, enters.y, x, y);
    }
    return false;
  });
  return visits.finish();
}
