import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { lineOf, regionOf } from "../../../algebras/spatial/index.ts";
import { runs } from "../../support/effort.js";
import { openSession } from "../../support/session.js";
import { check, constant, corner, distanceOfSegments, faces, isCovered, parsed } from "./figures.js";

const session = await openSession();
afterAll(() => session.close());
const { plain } = session;
const listed = async (expression) => parsed((await session.query(expression)).value);

const segments = fc.array(
  fc.tuple(corner(6), corner(6)).filter(([a, b]) => String(a) !== String(b)),
  { minLength: 1, maxLength: 8 },
);
const lineConstant = (pairs) =>
  constant(
    "line",
    pairs.map((pair) => pair.flat()),
  );
const halfSteps = Array.from({ length: 17 * 17 }, (_, i) => [(i % 17) / 2, Math.floor(i / 17) / 2]);

describe("lines", () => {
  test("input is split so that reading it again changes nothing, whatever its order and direction", () =>
    check(runs(150), segments, async (pairs) => {
      const line = lineConstant(pairs);
      expect(await listed(constant("line", await listed(line)))).toEqual(await listed(line));
      const reversed = lineConstant(pairs.map((pair) => pair.toReversed()).toReversed());
      expect(await plain(`${line} = ${reversed}`)).toBe(true);
    }));

  test("lengths add up under the set operations", () =>
    check(runs(150), segments, segments, faces(6), async (first, second, area) => {
      const [a, b, r] = [lineConstant(first), lineConstant(second), constant("region", area)];
      const size = (expression) => plain(`size(${expression})`);
      const shared = await size(`intersection(${a}, ${b})`);
      expect((await size(`${a} union ${b}`)) + shared).toBeCloseTo((await size(a)) + (await size(b)), 7);
      expect((await size(`${a} minus ${b}`)) + shared).toBeCloseTo(await size(a), 7);
      expect((await size(`${a} minus ${r}`)) + (await size(`intersection(${r}, ${a})`))).toBeCloseTo(await size(a), 7);
      expect(await plain(`intersection(${a}, ${r}) inside ${r}`)).toBe(true);
      expect(await plain(`${a} inside ${r}`)).toBe(await plain(`isempty(${a} minus ${r})`));
      const meet = shared > 0 || !(await plain(`isempty(crossings(${a}, ${b}))`));
      expect(await plain(`${a} intersects ${b}`)).toBe(meet);
    }));

  test("the distance of long lines is the least of all pairs of segments", () => {
    const step = fc.tuple(fc.integer({ min: -9, max: 12 }), fc.integer({ min: -9, max: 12 }));
    const walk = fc.tuple(corner(600), fc.array(step, { minLength: 60, maxLength: 150 })).map(([start, steps]) => {
      const path = [start];
      for (const [dx, dy] of steps) path.push([path.at(-1)[0] + dx, path.at(-1)[1] + dy]);
      return path.slice(1).map((end, i) => [path[i], end]);
    });
    return check(runs(30), walk, walk, async (a, b) => {
      const least = Math.min(...a.map((s) => Math.min(...b.map((t) => distanceOfSegments(s, t)))));
      expect(await plain(`distance(${lineConstant(a)}, ${lineConstant(b)})`)).toBeCloseTo(least, 7);
    });
  });

  test("segments from one point are ordered by slope, the vertical one last", async () => {
    expect(await listed("[const line value ((0 0 0 1) (0 0 1 5) (9 0 0 0) (0 0 2 -1))]")).toEqual([
      [0, 0, 2, -1],
      [0, 0, 9, 0],
      [0, 0, 1, 5],
      [0, 0, 0, 1],
    ]);
  });

  test("simplifying keeps a loop, and its branch points", async () => {
    const loop = "(0 0 2 0) (2 0 4 0) (4 0 4 4) (4 4 0 4) (0 4 0 0)";
    expect(await plain(`no_segments(simplify([const line value (${loop})], 0.1))`)).toBe(4);
    expect(await plain(`no_segments(simplify([const line value (${loop} (2 0 2 -3))], 0.1))`)).toBe(6);
  });
});

describe("regions", () => {
  test("faces that overlap or touch make a region of exactly their points", () =>
    check(runs(120), faces(8), async (given) => {
      const covered = halfSteps.filter((point) => isCovered(point, given));
      expect(await listed(`intersection(${constant("points", halfSteps)}, ${constant("region", given)})`)).toEqual(
        covered.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]),
      );
    }));

  test("areas add up under the set operations, and agree with the predicates", () =>
    check(runs(150), faces(6), faces(6), async (first, second) => {
      const [a, b] = [constant("region", first), constant("region", second)];
      const area = (expression) => plain(`area(${expression})`);
      const [shared, rest] = [await area(`intersection(${a}, ${b})`), await area(`${a} minus ${b}`)];
      expect((await area(`${a} union ${b}`)) + shared).toBeCloseTo((await area(a)) + (await area(b)), 7);
      expect(rest + shared).toBeCloseTo(await area(a), 7);
      expect(await plain(`${a} inside ${b}`)).toBe(rest === 0);
      expect(await plain(`${a} adjacent ${b}`)).toBe((await plain(`${a} intersects ${b}`)) && shared === 0);
      expect(await area(`(${a} minus ${b}) union intersection(${a}, ${b})`)).toBeCloseTo(await area(a), 7);
      expect(await plain(`${constant("region", await listed(a))} = ${a}`)).toBe(true);
    }));

  test("a region that fills a hole is adjacent, and not inside", async () => {
    const ring = "[const region value ((((0 0) (9 0) (9 9) (0 9)) ((3 3) (6 3) (6 6) (3 6))))]";
    const plug = "rectangle2(3, 6, 3, 6) rect2region";
    expect(await plain(`${plug} inside ${ring}`)).toBe(false);
    expect(await plain(`${plug} adjacent ${ring}`)).toBe(true);
    expect(await plain(`distance(rectangle2(4, 5, 4, 4), ${ring})`)).toBe(1);
    expect(await plain(`no_segments(${plug} union ${ring})`)).toBe(4);
  });

  test("a vertex on an edge is kept, also where a hole touches the border", async () => {
    const faces = "((((0 0) (4 0) (8 0) (8 8) (0 8)) ((0 4) (3 3) (3 5))))";
    expect(await plain(`no_segments([const region value ${faces}])`)).toBe(8);
    expect(await plain(`no_segments(boundary([const region value ${faces}]))`)).toBe(9);
  });

  test("a cycle that crosses itself becomes the faces that it encloses", async () => {
    const bowTie = "[const region value ((((0 0) (2 2) (2 0) (0 2))))]";
    expect([await plain(`no_components(${bowTie})`), await plain(`area(${bowTie})`)]).toEqual([2, 2]);
  });

  test("cycles with too few vertices, and positions that are no numbers, are refused", async () => {
    await expect(plain("[const region value ((((0 0) (1 1) (0 0))))]")).rejects.toThrow(/at least 3 vertices/);
    expect(() =>
      regionOf([
        [
          [
            [0, 0],
            [1, Number.NaN],
            [1, 1],
          ],
        ],
      ]),
    ).toThrow(/finite numbers/);
    expect(() => lineOf([[[0, 0], [1]]])).toThrow(/finite numbers/);
  });
});

describe("order and hash", () => {
  test("boxes sort by the signs and interleaved bits of their lower corner", () => {
    const bound = fc.oneof(fc.integer({ min: -40, max: 40 }), fc.integer({ min: -(2 ** 45), max: 2 ** 45 }));
    const keyOf = (lower) => {
      const bits = lower.map((value) => Math.abs(value).toString(2).padStart(46, "0"));
      const interleaved = [...bits[0]].map((_, bit) => bits.map((all) => all[bit]).join("")).join("");
      return lower.map((value) => (value < 0 ? 0 : 1)).join("") + interleaved;
    };
    const boxOf = (lower) =>
      constant(
        "rect3",
        lower.flatMap((value) => [value, value + 1]),
      );
    return check(runs(200), fc.tuple(bound, bound, bound), fc.tuple(bound, bound, bound), async (a, b) => {
      expect(await plain(`${boxOf(a)} < ${boxOf(b)}`)).toBe(keyOf(a) < keyOf(b));
    });
  });

  test("coordinates near a number with four decimals hash as it does", () =>
    check(runs(200), fc.integer({ min: -1e9, max: 1e9 }), fc.constantFrom(-9e-9, 9e-9), async (digits, error) => {
      const hash = (x) => plain(`hashvalue(${constant("point", [x, 1])}, 1000003)`);
      expect(await hash(digits / 1e4 + error)).toBe(await hash(digits / 1e4));
    }));
});
