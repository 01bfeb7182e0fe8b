// How two moving points lie to each other.

import { DAY } from "../../datetime/index.ts";
import { boxesIntersect, norm, type Point, samePlace } from "../../spatial/index.ts";
import { BOOL, POINT, REAL, standsStill } from "./kinds.ts";
import { Overlaps } from "./overlaps.ts";
import { isLong, outlineOf, stretchOf } from "./routes.ts";
import { endOf, HALF, instantAt, startOf } from "./time.ts";
import { constantDuring, type Timeline, TimelineBuilder } from "./timeline.ts";

/** Steps through the overlaps of two moving points. */
class Encounter extends Overlaps {
  /** The difference of the positions at the start of the overlap, and how it changes until the end. */
  x = 0;
  y = 0;
  dx = 0;
  dy = 0;

  measure(): this {
    this.x = 0;
    this.y = 0;
    this.dx = 0;
    this.dy = 0;
    this.#include(this.left, this.leftAt, 1);
    this.#include(this.right, this.rightAt, -1);
    return this;
  }

  /** Adds or subtracts one unit's position at the start of the overlap, and its way during it. */
  #include(numbers: Float64Array, at: number, sign: number): void {
    const start = startOf(numbers[at]);
    const length = endOf(numbers[at + 1]) - start || 1;
    const first = startOf(this.from);
    const before = (first - start) / length;
    const during = (endOf(this.to) - first) / length;
    const dx = numbers[at + 4] - numbers[at + 2];
    const dy = numbers[at + 5] - numbers[at + 3];
    this.x += sign * (before === 1 ? numbers[at + 4] : numbers[at + 2] + dx * before);
    this.y += sign * (before === 1 ? numbers[at + 5] : numbers[at + 3] + dy * before);
    this.dx += sign * dx * during;
    this.dy += sign * dy * during;
  }

  /** Whether the two whole units stay this far apart along one axis. Cheaper than measuring. */
  keepsApart(gap: number): boolean {
    const { left, right } = this;
    for (let axis = 2; axis < 4; axis++) {
      const i = this.leftAt + axis;
      const j = this.rightAt + axis;
      const [a, b, c, d] = [
        left[i] - right[j],
        left[i] - right[j + 2],
        left[i + 2] - right[j],
        left[i + 2] - right[j + 2],
      ];
      if ((a > gap && b > gap && c > gap && d > gap) || (a < -gap && b < -gap && c < -gap && d < -gap)) return true;
    }
    return false;
  }

  togetherAt(fraction: number): boolean {
    return samePlace(this.x + this.dx * fraction, this.y + this.dy * fraction, 0, 0);
  }

  /** The fraction of the overlap after which the two are nearest. */
  get nearest(): number {
    const { x, y, dx, dy } = this;
    return Math.min(Math.max(-(x * dx + y * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  }
}

/** `toFixedPoint` says that the second is a plain point, to which a standing unit has a plain constant distance. */
export function distanceBetween(a: Timeline, b: Timeline, toFixedPoint = false): Timeline {
  const distance = new TimelineBuilder(REAL);
  for (const pair = new Encounter(a, b); pair.advance(); ) {
    const { x, y, dx, dy, from, to } = pair.measure();
    const days = (endOf(to) - startOf(from)) / DAY || 1;
    let a = (dx * dx + dy * dy) / (days * days);
    let b = (2 * (x * dx + y * dy)) / days + 0;
    let c = x * x + y * y;
    let root = 1;
    const together = pair.togetherAt(0) && pair.togetherAt(1);
    if (together || (toFixedPoint && standsStill(pair.left, pair.leftAt))) {
      [a, b, c, root] = [0, 0, together ? 0 : Math.sqrt(c), 0];
    }
    distance.add(from, to, a, b, c, root).mergeLast();
  }
  return distance.finish();
}

export const distanceToPoint = (trip: Timeline, point: Point): Timeline =>
  distanceBetween(trip, constantDuring(POINT, point, trip), true);

export function everNearerThan(a: Timeline, b: Timeline, limit: number): boolean {
  if (!(limit > 0) || (a.box && b.box && !boxesIntersect(a.box, b.box, limit))) return false;
  if (!isLong(a) || !isLong(b)) return unitsNearerThan(a, b, limit);
  const [first, second] = [outlineOf(a), outlineOf(b)];
  for (const pair = new Encounter(first, second); pair.advance(); ) {
    if (pair.keepsApart(limit)) continue;
    const left = stretchOf(a, (pair.leftAt - first.start) / POINT.stride);
    if (unitsNearerThan(left, stretchOf(b, (pair.rightAt - second.start) / POINT.stride), limit)) return true;
  }
  return false;
}

function unitsNearerThan(a: Timeline, b: Timeline, limit: number): boolean {
  for (const pair = new Encounter(a, b); pair.advance(); ) {
    if (pair.keepsApart(limit)) continue;
    const { x, y, dx, dy, nearest } = pair.measure();
    if (norm(x + dx * nearest, y + dy * nearest) < limit) return true;
  }
  return false;
}

/** When the two are at the same place, or, unless `wanted`, when they are not. */
export function coincidence(a: Timeline, b: Timeline, wanted: boolean): Timeline {
  const result = new TimelineBuilder(BOOL);
  const [together, apart] = wanted ? [1, 0] : [0, 1];
  for (const pair = new Encounter(a, b); pair.advance(); ) {
    const { from, to, nearest } = pair.measure();
    const instant = instantAt(from, to, nearest);
    if (pair.togetherAt(0) && pair.togetherAt(1)) result.merge(from, to, together);
    else if (!pair.togetherAt(nearest) || instant < from || instant > to) result.merge(from, to, apart);
    else
      result
        .merge(from, instant - HALF, apart)
        .merge(instant, instant, together)
        .merge(instant + HALF, to, apart);
  }
  return result.finish();
}
