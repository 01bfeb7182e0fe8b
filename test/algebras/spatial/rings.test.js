import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { regionOf, regionOfRings, region as regionType } from "../../../algebras/spatial/index.ts";
import { Cancelled } from "../../../core/errors.ts";
import { openSession } from "../../support/session.js";
import { check, constant } from "./figures.js";

const ring = (...numbers) => Array.from({ length: numbers.length / 2 }, (_, i) => numbers.slice(2 * i, 2 * i + 2));
const square = (x, y, side) => ring(x, y, x + side, y, x + side, y + side, x, y + side);
const areaOf = (cycle) => regionOf([[cycle]]).area;
/** Each face as the areas of its outer cycle and its holes. */
const outline = ({ faces }) =>
  faces.map((face) => face.map((cycle) => areaOf(ring(...cycle))).sort((a, b) => b - a)).sort((a, b) => b[0] - a[0]);

/** Its box holds the square in its bay. */
const HOOK = ring(0, 0, 20, 0, 20, 1, 1, 1, 1, 19, 20, 19, 20, 20, 0, 20);

describe("in any order and direction, and from any vertex", () => {
  test.each([
    ["a pond on an island in a lake", [9, 7, 5, 3].map((side) => square(-side / 2, -side / 2, side)), "81 49, 25 9"],
    ["a hole in a face in another's bay", [HOOK, square(5, 5, 9), square(6, 6, 2)], "81 4, 58"],
    ["a hole that touches at a corner", [square(0, 0, 8), ring(0, 0, 4, 2, 2, 4)], "64 6"],
    ["a face that touches from outside", [HOOK, ring(1, 10, 5, 1, 5, 19)], "58, 36"],
    ["holes that touch", [square(0, 0, 8), square(1, 1, 2), square(3, 3, 3)], "64 9 4"],
    [
      "an island with all corners on the shore",
      [square(0, 0, 8), square(2, 2, 4), ring(4, 2, 6, 4, 4, 6, 2, 4)],
      "64 16, 8",
    ],
    ["a hole along the border", [square(0, 0, 8), square(0, 2, 2)], "60"],
    ["rings that enclose nothing", [square(0, 0, 8), ring(1, 1, 2, 2, 3, 3), ring(9, 9), []], "64"],
  ])("%s", (_, rings, expected) => {
    const turns = fc.array(fc.tuple(fc.nat(7), fc.boolean()), { minLength: rings.length, maxLength: rings.length });
    return check(15, fc.shuffledSubarray(rings, { minLength: rings.length }), turns, async (shuffled, turns) => {
      const given = shuffled.map((cycle, index) => {
        const [start, reversed] = turns[index];
        const rotated = [...cycle.slice(start), ...cycle.slice(0, start)];
        return reversed ? rotated.reverse() : rotated;
      });
      for (const region of [regionOf([given]), regionOfRings(given)]) {
        expect(
          outline(region)
            .map((areas) => areas.join(" "))
            .join(", "),
        ).toBe(expected);
      }
    });
  });
});

test("a hole that is listed under the wrong polygon goes to the one around it", () => {
  expect(outline(regionOf([[HOOK, square(6, 6, 2)], [square(5, 5, 9)]]))).toEqual([[81, 4], [58]]);
});

test("in list form, a hole outside everything is no face, but one around the outline is", () => {
  const listed = (...cycles) => outline(regionType.fromList([cycles]));
  expect(listed(square(0, 0, 8), ring(8, 8, 9, 8, 9, 9), square(1, 1, 2), square(20, 0, 1))).toEqual([[64, 4]]);
  expect(listed(square(1, 1, 2), square(0, 0, 8))).toEqual([[64, 4]]);
});

test("where rings cross, what they are listed as decides", () => {
  const [face, jutting] = [square(0, 0, 8), square(7, 1, 2)];
  expect(regionOf([[face, jutting]]).area).toBe(62);
  expect(regionOf([[face], [jutting]]).area).toBe(66);
  expect(regionOfRings([jutting, face.toReversed()]).area).toBe(62);
  expect(regionOfRings([jutting.toReversed(), face.toReversed()]).area).toBe(66);
  expect(regionOf([[face, square(1, 1, 2), square(2, 2, 2)]]).area).toBe(57);
});

test("thousands of holes in a row are placed, also beside two that cross", () => {
  const holes = Array.from({ length: 3000 }, (_, i) => square(2 * i + 1, 1, 1));
  const rings = [...holes, ring(0, 0, 6001, 0, 6001, 9, 0, 9)];
  expect(regionOfRings(rings).area).toBe(6001 * 9 - 3000);
  const { area, faces } = regionOfRings([...rings, square(1, 4, 2), square(2, 5, 2), square(1.25, 1.25, 0.5)]);
  expect([area, faces.map((face) => face.length)]).toEqual([6001 * 9 - 3000 - 7 + 0.25, [3002, 1]]);
});

describe("one long computation can be cancelled", async () => {
  let checksLeft = Infinity;
  const checkCancelled = () => {
    if (checksLeft-- <= 0) throw new Cancelled();
  };
  const session = await openSession({ checkCancelled });
  afterAll(() => session.close());
  const corners = Array.from({ length: 8000 }, (_, i) =>
    [Math.cos, Math.sin].map((f) => (1e3 * f(i / 1273.3)).toFixed(6)),
  );
  await session.run(`let r = ${constant("region", [[corners]])};\nlet l = boundary(r);`);

  test.each([
    "r union r translate[3.0, 1.0]",
    "r minus r translate[3.0, 1.0]",
    "intersection(l, r)",
    "crossings(l, l)",
    "r inside r",
    "simplify(l, 0.00001)",
  ])("%s", async (expression) => {
    // A query without the computation checks far less often.
    checksLeft = 15;
    await expect(session.query(expression)).rejects.toThrow(Cancelled);
    checksLeft = 15;
    expect(
      await session.plain("area(rectangle2(0, 2, 0, 2) rect2region union rectangle2(1, 3, 1, 3) rect2region)"),
    ).toBe(7);
  });
});
