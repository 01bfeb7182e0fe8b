import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { runs } from "../../support/effort.js";
import { openSession } from "../../support/session.js";
import { check, constant, corner, distanceOfSegments, edgesOf, faces, isCovered } from "../spatial/figures.js";
import { constantOf, DAY, intervals, positionIn, realIn, samples, trips, unitAt, unitsIn } from "./trips.js";

const session = await openSession();
afterAll(() => session.close());
const { plain } = session;

/** Also checks that the result can be read again, which it cannot if units overlap. */
async function units(expression) {
  const { type, value } = await session.query(expression);
  expect((await session.query(`[const ${type} value ${value}]`)).value).toBe(value);
  return unitsIn(value);
}

/** A unit reaches every grid corner on its way at a multiple of the step. */
const MINUTE = 60_000;
const STEP = 500;
const mpoint = (trip) => constantOf("mpoint", trip);
const apart = ([x1, y1], [x2, y2]) => Math.hypot(x1 - x2, y1 - y2);
const wayOf = ({ value }) => [value.slice(0, 2), value.slice(2)];

describe("a moving point and a region", () => {
  async function agreesWithSamples(trip, area) {
    const [m, r] = [mpoint(trip), constant("region", area)];
    const [parts, truth] = [await units(`${m} at ${r}`), await units(`${m} inside ${r}`)];
    for (const t of samples(STEP, trip)) {
      const unit = unitAt(trip, t);
      const covered = unit !== undefined && isCovered(positionIn(unit, t), area);
      const part = unitAt(parts, t);
      // A crossing less than half a millisecond away is rounded onto the sample.
      if (part && !covered) expect(Math.min(t - part.start, part.end - t)).toBe(0);
      else expect(part !== undefined).toBe(covered);
      if (part) expect(apart(positionIn(part, t), positionIn(unit, t))).toBeLessThan(1e-3);
      expect(unitAt(truth, t)?.value).toBe(unit && part !== undefined);
    }
    const edges = area.flat().flatMap(edgesOf);
    const meets = (way) => isCovered(way[0], area) || edges.some((edge) => distanceOfSegments(way, edge) < 1e-9);
    expect(await plain(`${m} passes ${r}`)).toBe(trip.map(wayOf).some(meets));
    expect(await plain(`trajectory(${m} at ${r}) inside ${r}`)).toBe(true);
    return parts;
  }

  test("at, inside and passes agree with dense samples", () =>
    check(runs(150), trips(MINUTE), faces(6), async (trip, area) => void (await agreesWithSamples(trip, area))));

  const U_SHAPE = [
    [
      [
        [0, 0],
        [6, 0],
        [6, 4],
        [4, 4],
        [4, 2],
        [2, 2],
        [2, 4],
        [0, 4],
      ],
    ],
  ];
  test.each([
    [
      "enters twice",
      [-1, 3, 7, 3],
      [
        [7500, 22_500],
        [37_500, 52_500],
      ],
    ],
    ["touches a corner", [5, 5, 7, 3], [[30_000, 30_000]]],
    [
      "follows two edges",
      [0, 4, 6, 4],
      [
        [0, 20_000],
        [40_000, 60_000],
      ],
    ],
    ["follows an edge from inside", [1, 2, 5, 2], [[0, 60_000]]],
  ])("a unit that %s", async (_, value, expected) => {
    const parts = await agreesWithSamples([{ start: 0, end: MINUTE, lc: true, rc: true, value }], U_SHAPE);
    expect(parts.map(({ start, end }) => [start, end])).toEqual(expected);
  });

  test("an open end on the border counts for a region, but not for a rectangle", async () => {
    const m = mpoint([{ start: 0, end: MINUTE, lc: true, rc: false, value: [0, 0, 2, 2] }]);
    expect(await plain(`${m} passes rectangle2(2, 3, 0, 3) rect2region`)).toBe(true);
    expect(await plain(`${m} passes rectangle2(2, 3, 0, 3)`)).toBe(false);
    expect(await plain(`${m} passes rectangle2(1, 1, 0, 3)`)).toBe(true);
  });
});

test("at and passes for a point agree with dense samples", () =>
  check(runs(400), trips(MINUTE), corner(6), async (trip, place) => {
    const [m, p] = [mpoint(trip), constant("point", place)];
    const [parts, equal] = [await units(`${m} at ${p}`), await units(`${m} = ${p}`)];
    const isThere = (t) => unitAt(trip, t) !== undefined && apart(positionIn(unitAt(trip, t), t), place) < 1e-9;
    const times = samples(STEP, trip);
    expect(times.filter((t) => unitAt(parts, t))).toEqual(times.filter(isThere));
    expect(times.filter((t) => unitAt(equal, t)?.value)).toEqual(times.filter(isThere));
    // Units that are parallel to an axis pass their open ends too.
    const alongAxis = trip.map(wayOf).filter(([a, b]) => a[0] === b[0] || a[1] === b[1]);
    const passes = times.some(isThere) || alongAxis.flat().some((end) => apart(end, place) === 0);
    expect(await plain(`${m} passes ${p}`)).toBe(passes);
  }));

test("the distance of two moving points, and what is made of it, agrees with dense samples", () =>
  check(runs(150), trips(MINUTE), trips(MINUTE), fc.constantFrom(0.5, 1.3, 3.1), async (first, second, limit) => {
    const [a, b] = [mpoint(first), mpoint(second)];
    const [distance, near] = [await units(`distance(${a}, ${b})`), await units(`distance(${a}, ${b}) < ${limit}`)];
    let sampled = Infinity;
    for (const t of samples(STEP, first, second)) {
      const [u, v] = [unitAt(first, t), unitAt(second, t)];
      expect(unitAt(distance, t) !== undefined).toBe(u !== undefined && v !== undefined);
      if (!u || !v) continue;
      const expected = apart(positionIn(u, t), positionIn(v, t));
      sampled = Math.min(sampled, expected);
      expect(Math.abs(realIn(unitAt(distance, t), t) - expected)).toBeLessThan(1e-6);
      if (Math.abs(expected - limit) > 1e-3) expect(unitAt(near, t).value).toBe(expected < limit);
    }
    const least = (await plain(`minimum(distance(${a}, ${b}))`)) ?? Infinity;
    expect(least).toBeLessThanOrEqual(sampled + 1e-6);
    expect(least).toBeGreaterThanOrEqual(sampled - 0.15);
    expect(await plain(`everNearerThan(${a}, ${b}, ${limit})`)).toBe(least < limit);
  }));

test("the operations on periods are those on sets of instants", () =>
  check(runs(200), intervals(1), intervals(1), async (first, second) => {
    const [a, b] = [constantOf("periods", first), constantOf("periods", second)];
    const times = samples(0.5, first, second);
    const where = (keep) => times.filter((t) => keep(Boolean(unitAt(first, t)), Boolean(unitAt(second, t))));
    for (const [expression, keep] of [
      [`${a} union ${b}`, (x, y) => x || y],
      [`${a} minus ${b}`, (x, y) => x && !y],
      [`intersection(${a}, ${b})`, (x, y) => x && y],
    ]) {
      const result = await units(expression);
      const expected = where(keep);
      expect(times.filter((t) => unitAt(result, t))).toEqual(expected);
      expect(result).toHaveLength(expected.filter((t) => !expected.includes(t - 0.5)).length);
    }
    expect(await plain(`${a} intersects ${b}`)).toBe(where((x, y) => x && y).length > 0);
    expect(await plain(`${a} inside ${b}`)).toBe(where((x, y) => x && !y).length === 0);
  }));

test("atperiods of a long trip has one unit per overlap, whether its units are shared or copied", () =>
  check(runs(40), trips(1000, 300, 200), intervals(40_500), async (trip, during) => {
    const restricted = `${mpoint(trip)} atperiods ${constantOf("periods", during)}`;
    const parts = await units(restricted);
    const overlaps = new Set();
    for (const t of samples(250, trip)) {
      const [unit, interval, part] = [unitAt(trip, t), unitAt(during, t), unitAt(parts, t)];
      expect(Boolean(part)).toBe(Boolean(unit && interval));
      if (!part) continue;
      overlaps.add(`${trip.indexOf(unit)} ${during.indexOf(interval)}`);
      expect(apart(positionIn(part, t), positionIn(unit, t))).toBeLessThan(1e-9);
    }
    expect(parts).toHaveLength(overlaps.size);
    expect(await plain(`(${restricted}) equal ${mpoint(parts)}`)).toBe(true);
    expect(await plain(`bbox(${restricted})`)).toEqual(await plain(`bbox(${mpoint(parts)})`));
    expect(await plain(`length(${restricted})`)).toBe(await plain(`length(${mpoint(parts)})`));
  }));

describe("moving reals", () => {
  const small = fc.integer({ min: -6, max: 6 });
  // What stands under a root is a sum of squares, as in a distance.
  const curve = fc.oneof(
    fc.tuple(small, small, small, fc.constant(false)),
    fc.tuple(small, small, small).map(([p, q, r]) => [p * p, 2 * p * q + 0, q * q + r * r, true]),
  );
  const reals = fc
    .tuple(intervals(DAY, 3), fc.infiniteStream(curve))
    .map(([times, curves]) => times.map((time) => ({ ...time, value: curves.next().value })));
  const mreal = (timeline) => constantOf("mreal", timeline);

  test("comparing two agrees with samples, with roots on neither, either or both sides", () =>
    check(runs(200), reals, reals, async (first, second) => {
      const less = await units(`${mreal(first)} < ${mreal(second)}`);
      for (const t of samples(DAY / 32, first, second)) {
        const [u, v] = [unitAt(first, t), unitAt(second, t)];
        expect(unitAt(less, t)?.value).toBe(u && v && realIn(u, t) < realIn(v, t) - 1e-9);
      }
    }));

  test("integrals and extremes agree with samples", () =>
    check(runs(60), reals, async (timeline) => {
      const values = timeline.map((unit) =>
        Array.from({ length: 3000 }, (_, i) => realIn(unit, unit.start + ((i + 0.5) / 3000) * (unit.end - unit.start))),
      );
      const sum = (all) => all.reduce((total, value) => total + value, 0);
      const area = sum(timeline.map(({ start, end }, i) => (sum(values[i]) * (end - start)) / DAY / 3000));
      expect(await plain(`integrate(${mreal(timeline)})`)).toBeCloseTo(area, 4);
      if (timeline.length === 0) return;
      const least = await plain(`minimum(${mreal(timeline)})`);
      expect(least).toBeCloseTo(Math.min(...values.flat()), 1);
      expect(await plain(`maximum(atmin(${mreal(timeline)}))`)).toBeCloseTo(least, 7);
    }));

  const rising = mreal([{ start: 0, end: DAY, lc: true, rc: false, value: [1, 2, 3, false] }]);
  const rooted = mreal([{ start: 0, end: DAY, lc: true, rc: false, value: [1, 2, 3, true] }]);

  test("arithmetic works on all three coefficients", async () => {
    expect((await units(`${rising} + ${rising}`))[0].value).toEqual([2, 4, 6, false]);
    expect((await units(`10.0 - ${rising}`))[0].value).toEqual([-1, -2, 7, false]);
    expect((await units(`2 * ${rooted}`))[0].value).toEqual([4, 8, 12, true]);
  });

  test("a sum that no unit can hold is undefined", async () => {
    expect((await session.query(`${rooted} + 1.0`)).value).toBe("undefined");
  });

  test("a value at an open end is found by at, but is never passed", async () => {
    expect(await plain(`no_components(${rising} at 6.0)`)).toBe(1);
    expect(await plain(`${rising} passes 6.0`)).toBe(false);
  });
});

test("units that share one instant have their distance at that instant", async () => {
  const a = mpoint([{ start: 0, end: MINUTE, lc: true, rc: true, value: [0, 0, 3, 0] }]);
  const b = mpoint([{ start: MINUTE, end: 2 * MINUTE, lc: true, rc: true, value: [3, 4, 9, 9] }]);
  expect(await plain(`minimum(distance(getunit(${a}, 0), getunit(${b}, 0)))`)).toBe(4);
});

test("periods are sorted on input, and an empty mbool is never TRUE", async () => {
  const [early, late] = [0, 2].map((start) => ({ start, end: start + 1, lc: true, rc: true }));
  expect(await units(constantOf("periods", [late, early]))).toEqual([early, late]);
  expect(await plain("never([const mbool value ()])")).toBe(true);
});

test("searches through the outline of a long, stored trip find what a scan of its units finds", () => {
  // Each unit lies further east, so that most stretches are ruled out.
  const eastwards = trips(1000, 300, 200).map((trip) =>
    trip.map((unit, i) => ({ ...unit, value: unit.value.map((value, at) => (at % 2 === 0 ? value + 6 * i : value)) })),
  );
  return check(runs(15), eastwards, eastwards, fc.nat(100), async (first, second, position) => {
    await session.run(`let_ a = ${mpoint(first)};\nlet_ b = ${mpoint(second)};`);
    const least = await plain("minimum(distance(a, b))");
    expect(await plain(`everNearerThan(a, b, ${least} + 0.001)`)).toBe(true);
    expect(await plain(`everNearerThan(a, b, ${least} - 0.001)`)).toBe(false);
    const area = `circle(makepoint(${6 * position}, 3), 20.0, 5)`;
    expect(await units(`a at ${area}`)).toEqual(await units(`${mpoint(first)} at ${area}`));
  });
});
