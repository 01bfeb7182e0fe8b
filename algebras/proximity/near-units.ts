// Finds the units of two trips that may come within a distance on a geoid, by their boxes in degrees.

import { eastwards, type Geoid, RADIANS } from "../geodesy/index.ts";
import { box2d, isLong, outlineOf, POINT, stretchOf, type Timeline } from "../temporal/index.ts";

/** In degrees: the largest units that are judged by their boxes, and how far their geodesics can bend per square degree. */
const SHORT_UNITS = 1;
const BEND = RADIANS / 2;
const { stride } = POINT;

type Test = (left: Timeline, right: Timeline) => boolean;

interface Bounds {
  /** The limit, in degrees of latitude. */
  readonly reach: number;
  /** A degree of longitude is at least so many times as long as one of latitude. */
  readonly narrowing: number;
  /** No two units are larger together, however large the box around their stretch is. */
  readonly largest: number;
}

/** Whether the test holds for two units that overlap in time and may come within the limit on the geoid. */
export function someNearUnits(a: Timeline, b: Timeline, limit: number, geoid: Geoid, test: Test): boolean {
  if (!(limit >= 0) || a.isEmpty || b.isEmpty) return false;
  const reach = (limit / geoid.degreeNorth(0)) * (1 + 1e-9) + 1e-7;
  const latitude = Math.min(highestLatitude(a), highestLatitude(b)) + 2 * reach + 2 * BEND;
  const narrowing = latitude < 90 ? Math.cos(latitude * RADIANS) : 0;
  return search(a, b, { reach, narrowing, largest: largestUnit(a) + largestUnit(b) }, test);
}

function highestLatitude(trip: Timeline): number {
  const box = box2d(trip);
  return Math.max(-box[2], box[3]);
}

const largestUnits = new WeakMap<Timeline, number>();

/** Its width and height together. */
function largestUnit(trip: Timeline): number {
  let largest = largestUnits.get(trip);
  if (largest !== undefined) return largest;
  largest = 0;
  const { numbers, start, end } = trip;
  for (let at = start; at < end; at += stride) {
    const size = Math.abs(numbers[at + 4] - numbers[at + 2]) + Math.abs(numbers[at + 5] - numbers[at + 3]);
    if (size > largest) largest = size;
  }
  if (isLong(trip)) largestUnits.set(trip, largest);
  return largest;
}

const stretchFor = (unit: Timeline, trip: Timeline, outline: Timeline): Timeline =>
  trip === outline ? unit : stretchOf(trip, (unit.start - outline.start) / stride);

/** A long trip is searched through its outline, and a long outline through its own. */
function search(a: Timeline, b: Timeline, bounds: Bounds, test: Test): boolean {
  const first = isLong(a) ? outlineOf(a) : a;
  const second = isLong(b) ? outlineOf(b) : b;
  if (first === a && second === b) return scan(a, b, bounds, test);
  return search(first, second, bounds, (one, other) =>
    scan(stretchFor(one, a, first), stretchFor(other, b, second), bounds, test),
  );
}

/** Steps as `Overlaps` does. One of those for each stretch would add a seventh to the time of a large join. */
function scan(a: Timeline, b: Timeline, bounds: Bounds, test: Test): boolean {
  const left = a.numbers;
  const right = b.numbers;
  for (let i = a.start, j = b.start; i < a.end && j < b.end; ) {
    const leftTo = left[i + 1];
    const rightTo = right[j + 1];
    const overlap = leftTo >= right[j] && rightTo >= left[i];
    if (overlap && !areApart(left, i, right, j, bounds) && test(a.unitAt(i), b.unitAt(j))) return true;
    if (leftTo <= rightTo) i += stride;
    if (rightTo <= leftTo) j += stride;
  }
  return false;
}

/** Whether two units, or two units of outlines, are sure to stay out of reach. */
function areApart(a: Float64Array, i: number, b: Float64Array, j: number, bounds: Bounds): boolean {
  const widths = Math.abs(a[i + 4] - a[i + 2]) + Math.abs(b[j + 4] - b[j + 2]);
  const heights = Math.abs(a[i + 5] - a[i + 3]) + Math.abs(b[j + 5] - b[j + 3]);
  const size = Math.min(widths + heights, bounds.largest);
  const bend = BEND * size * size;
  const north = (Math.abs(a[i + 3] + a[i + 5] - b[j + 3] - b[j + 5]) - heights) / 2 - bend;
  const middles = eastwards(0, (a[i + 2] + a[i + 4] - b[j + 2] - b[j + 4]) / 2);
  const east = (Math.abs(middles) - widths / 2) * bounds.narrowing - bend;
  // Twice the gaps, or 0 where the boxes overlap, without a branch that no processor could predict.
  const x = east + Math.abs(east);
  const y = north + Math.abs(north);
  return x * x + y * y > 4 * bounds.reach * bounds.reach && size <= SHORT_UNITS;
}
