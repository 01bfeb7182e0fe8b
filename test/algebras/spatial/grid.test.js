import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { runs } from "../../support/effort.js";
import { openSession } from "../../support/session.js";
import { check, constant } from "./figures.js";

const session = await openSession();
afterAll(() => session.close());

const cells = async (box, grid) =>
  (await session.plain(`cellnumber(${box}, ${grid}) transformstream consume`)).map(({ Elem }) => Elem);

/** Halves from -12 to 30, so that many lie on the borders of cells 4 wide, and many outside a grid of 3 columns. */
const side = fc
  .tuple(fc.integer({ min: -24, max: 40 }), fc.integer({ min: 0, max: 20 }))
  .map(([start, length]) => [start / 2, (start + length) / 2]);
const box = (dimensions) => fc.array(side, { minLength: dimensions, maxLength: dimensions });

const GRIDS = [
  { dimensions: 2, type: "rect", grid: "createCellGrid2D(4.0, 4.0, 3)" },
  { dimensions: 3, type: "rect3", grid: "createCellGrid3D(4.0, 4.0, 4.0, 3, 2)" },
];

function indexes([low, high], period) {
  const first = Math.floor(low / 4);
  const last = Math.max(first, high > 0 && high % 4 === 0 ? high / 4 - 1 : Math.floor(high / 4));
  return Array.from({ length: last - first + 1 }, (_, i) => first + i).map((i) =>
    i < 0 ? (-i % period) - 1 : i % period,
  );
}

function expectedCells([x, y, z]) {
  const layers = z ? indexes(z, Infinity) : [0];
  const rows = indexes(y, z ? 2 : Infinity);
  return [...new Set(layers.flatMap((k) => rows.flatMap((j) => indexes(x, 3).map((i) => i + 3 * j + 6 * k + 1))))];
}

test.each(GRIDS)("a $type gets the number of each cell that it covers, once", ({ dimensions, type, grid }) =>
  check(runs(200), box(dimensions), async (sides) => {
    expect(await cells(constant(type, sides.flat()), grid)).toEqual(expectedCells(sides));
  }),
);

test.each(GRIDS)(
  "the join of $type in a grid has the pairs of the plain join, each once",
  ({ dimensions, type, grid }) => {
    const boxes = fc.array(box(dimensions), { minLength: 10, maxLength: 40 });
    const feed = (all) =>
      `${constant(
        `rel(tuple([No: int, Box: ${type}]))`,
        all.map((sides, no) => [no, sides.flat()]),
      )} feed`;
    const inCells = (all) => `${feed(all)} extendstream[Cell: cellnumber(.Box, ${grid})] sortby[Cell]`;
    const pairs = async (join) =>
      (await session.plain(`${join} sortby[No_a, No_b] consume`)).map(({ No_a, No_b }) => [No_a, No_b]);
    // The one kind of pair that a grid may lose: one box ends on the cell border on which the other begins.
    const touchOnBorder = (a, b) =>
      a.some(([low, high], d) => low < high && high > 0 && high % 4 === 0 && b[d][0] === high);

    return check(runs(40), boxes, boxes, async (left, right) => {
      const meeting = left.flatMap((a, i) =>
        right.flatMap((b, j) => (a.every(([low, high], d) => low <= b[d][1] && b[d][0] <= high) ? [[i, j]] : [])),
      );
      expect(await pairs(`${feed(left)} {a} ${feed(right)} {b} spatialjoin[Box_a, Box_b]`)).toEqual(meeting);
      const partitioned = await pairs(`${inCells(left)} {a} ${inCells(right)} {b}
      parajoin2[Cell_a, Cell_b; . .. itSpatialJoin[Box_a, Box_b] filter[gridintersects(${grid}, .Box_a, .Box_b, .Cell_a)]]`);
      const isDue = ([i, j]) => !touchOnBorder(left[i], right[j]) && !touchOnBorder(right[j], left[i]);
      expect(partitioned.filter(isDue)).toEqual(meeting.filter(isDue));
      expect(meeting).toEqual(expect.arrayContaining(partitioned));
    });
  },
);

test("a box far wider than a wrapping grid is quick, and one of too many cells is refused", async () => {
  expect(await cells("rectangle2(0.0, 1e15, 0.0, 1.0)", GRIDS[0].grid)).toEqual([1, 2, 3]);
  await expect(cells("rectangle2(0.0, 1.0, 0.0, 1e15)", GRIDS[0].grid)).rejects.toThrow(/more than \d+ cells/);
});
