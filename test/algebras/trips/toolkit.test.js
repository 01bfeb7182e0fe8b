// The toolkit on random trips, against answers that are worked out the slow and plain way.
import fc from "fast-check";
import geographiclib from "geographiclib-geodesic";
import { describe, expect, test } from "vitest";
import { geoDistance, nearestApproach, PLANE, positionAt, WGS84 } from "../../../algebras/geodesy/index.ts";
import { movingDistance } from "../../../algebras/geodesy/model/routes.ts";
import { distance, lineOf, pointSet, regionOf } from "../../../algebras/spatial/index.ts";
import { REAL } from "../../../algebras/temporal/index.ts";
import { simplified, withoutOutliers } from "../../../algebras/trips/model/cleaning.ts";
import { tripOfFixes } from "../../../algebras/trips/model/fixes.ts";
import { distanceOverTime, nearestPass } from "../../../algebras/trips/model/passing.ts";
import { stopsOf } from "../../../algebras/trips/model/stops.ts";
import { fixesOf, tracksOf } from "../../../algebras/trips/model/track.ts";

const STEP = 100_000;
const RUNS = { seed: 1, numRuns: Number(process.env.TRIP_RUNS ?? 40) };
const check = (...parts) => fc.assert(fc.property(...parts), RUNS);

const corner = fc.tuple(fc.nat(12), fc.nat(12));
const paths = (minLength, maxLength) => fc.array(corner, { minLength, maxLength });
const tripOf = (path, step = STEP) =>
  tripOfFixes(
    Float64Array.from(path.flatMap((place, i) => [i * step, ...place])),
    3 * path.length,
    Infinity,
    new Float64Array(6 * path.length),
    0,
  );
const fixesIn = (trip) => tracksOf(trip).flatMap(fixesOf);
const apart = (a, b, on) => on.distance(a.x, a.y, b.x, b.y);
const placeAt = (trip, time, on) => positionAt(trip.numbers, trip.find(time), time, on);
const valueAt = (moving, time) => REAL.valueAt(moving.numbers, moving.find(time), time);
const timesIn = ({ to }) => Array.from({ length: 41 }, (_, i) => Math.round((to * i) / 40));

/** The corners of a grid as places, and the length of about one step there. */
const SETTINGS = [
  { name: "in the plane", on: PLANE, size: 1, placed: (place) => place },
  {
    name: "at the antimeridian",
    on: WGS84,
    size: 100,
    placed: ([x, y]) => [x < 6 ? 179.99 + x / 600 : x / 600 - 180.01, 60 + y / 1000],
  },
];

describe.each(SETTINGS)("$name", ({ on, size, placed }) => {
  const geoid = on === PLANE ? undefined : on;

  test("stops are the longest runs of fixes that are all near each other", () =>
    check(paths(1, 25), fc.nat(9), (path, steps) => {
      const trip = tripOf(path.map(placed));
      const [fixes, diameter, expected] = [fixesIn(trip), (steps + 0.123) * size, []];
      for (let first = 0; first < fixes.length; first++) {
        let last = first;
        while (
          fixes[last + 1] &&
          fixes.slice(first, last + 1).every((fix) => apart(fix, fixes[last + 1], on) <= diameter)
        )
          last++;
        if (fixes[last].time - fixes[first].time < 2 * STEP) continue;
        expected.push([fixes[first].time, fixes[last].time]);
        first = last;
      }
      expect(stopsOf(trip, diameter, 2 * STEP, on).map(([, ...times]) => times)).toEqual(expected);
    }));

  test("dropOutliers keeps as many fixes as the speed allows", () =>
    check(paths(1, 14), fc.nat(6), (path, steps) => {
      const trip = tripOf(path.map(placed));
      const speed = ((steps + 0.123) * size) / 100;
      const reaches = (a, b) => apart(a, b, on) <= (speed * (b.time - a.time)) / 1000;
      const [fixes, sizes] = [fixesIn(trip), []];
      for (const fix of fixes) sizes.push(1 + Math.max(0, ...sizes.filter((_, j) => reaches(fixes[j], fix))));
      const kept = fixesIn(withoutOutliers(trip, speed, on));
      expect(kept.length).toBe(Math.max(...sizes));
      expect(fixes).toEqual(expect.arrayContaining(kept));
      expect(kept.slice(1).every((fix, i) => reaches(kept[i], fix))).toBe(true);
    }));

  test("a simplified trip is within the tolerance at every fix", () =>
    check(paths(1, 20), fc.nat(9), (path, steps) => {
      const trip = tripOf(path.map(placed));
      const simple = simplified(trip, steps * size, Infinity, on);
      expect([simple.from, simple.to]).toEqual([trip.from, trip.to]);
      for (const fix of fixesIn(trip))
        expect(apart(fix, placeAt(simple, fix.time, on), on)).toBeLessThanOrEqual((steps + 1e-9) * size);
    }));

  test("the distance from a line or region is right at all times", () =>
    check(paths(1, 4), paths(3, 5), fc.boolean(), (path, outline, isArea) => {
      // The corners of a region keep to one side of the antimeridian, since its cycles are untangled in the plane.
      const shape = isArea ? regionOf([[outline.map(([x, y]) => placed([x % 6, y]))]]) : lineOf([outline.map(placed)]);
      fc.pre(!shape.isEmpty);
      const trip = tripOf(path.map(placed));
      const truly = (time) =>
        geoid ? geoDistance(placeAt(trip, time, on), shape, on) : distance(pointSet([placeAt(trip, time, on)]), shape);
      const [moving, nearest] = [distanceOverTime(trip, shape, geoid), nearestPass(trip, shape, geoid)];
      // An instant is rounded to a millisecond, in which the trip moves this far.
      const slack = (20 * size) / STEP;
      expect(Math.abs(nearest.value - truly(nearest.instant))).toBeLessThan(slack);
      for (const time of timesIn(trip)) {
        expect(Math.abs(valueAt(moving, time) - truly(time))).toBeLessThan(slack);
        expect(nearest.value).toBeLessThan(truly(time) + slack);
      }
    }));
});

describe.each([0.001, 0.1, 6])("on a grid of %s degrees", (degrees) => {
  const placed = ([x, y]) => [((x * degrees + 359.9995) % 360) - 180, 10 + y * degrees];

  test("the distance of two trips is that of their places on geodesics", () =>
    check(paths(2, 3), paths(2, 3), (first, second) => {
      const [a, b] = [tripOf(first.map(placed), 1e9), tripOf(second.map(placed), 0.7e9)];
      const truly = (time) => apart(placeAt(a, time, WGS84), placeAt(b, time, WGS84), WGS84);
      const [moving, nearest] = [movingDistance(a, b, WGS84), nearestApproach(a, b, WGS84)];
      expect(Math.abs(nearest.value - truly(nearest.instant))).toBeLessThan(0.02);
      for (const time of timesIn(moving)) {
        expect(Math.abs(valueAt(moving, time) - truly(time))).toBeLessThan(0.005 + 5e-8 * truly(time));
        expect(nearest.value).toBeLessThan(truly(time) + 1e-4);
      }
    }));
});

test("the quick ways for short hops agree with GeographicLib", () => {
  const within = (bound) => fc.integer({ min: -1e6, max: 1e6 }).map((n) => (n * bound) / 1e6);
  const hop = fc.oneof(within(0.02), within(0.25));
  fc.assert(
    fc.property(within(89.7), hop, hop, within(0.5), (y, dx, dy, part) => {
      const line = geographiclib.Geodesic.WGS84.InverseLine(y, 7, y + dy, 7 + dx);
      const { lon2, lat2 } = line.Position((0.5 + part) * line.s13);
      expect(Math.abs(WGS84.distance(7, y, 7 + dx, y + dy) - line.s13)).toBeLessThan(1e-5);
      expect(apart(WGS84.along(7, y, 7 + dx, y + dy, 0.5 + part), { x: lon2, y: lat2 }, WGS84)).toBeLessThan(1e-4);
    }),
    { ...RUNS, numRuns: 20 * RUNS.numRuns },
  );
});
