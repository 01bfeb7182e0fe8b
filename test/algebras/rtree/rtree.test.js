import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { hilbertOrder } from "../../../algebras/rtree/hilbert.ts";
import { algebra, dataType, point, scalar } from "../../../index.ts";
import { openSession } from "../../support/session.js";
import { check } from "../spatial/figures.js";

const disc = dataType({
  name: "disc",
  help: "A centre and a radius.",
  example: "(0 0 1)",
  kinds: ["SPATIAL2D"],
  fromList: (list) => list,
  toList: (value) => value,
  compare: (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2],
  hash: ([x]) => Math.abs(x),
  boundingBox: ([x, y, r]) => [x - r, x + r, y - r, y + r],
});

const centre = scalar({
  name: "centre",
  help: "The centre of a disc.",
  example: ["centre([const disc value (1 2 3)])", "(1.0 2.0)"],
  args: [disc],
  result: point,
  run: ([x, y]) => ({ x, y }),
});

const home = mkdtempSync(join(tmpdir(), "terzo-rtree-"));
const options = { home, algebras: [algebra({ name: "DiscAlgebra", types: [disc], operators: [centre] })] };
let session = await openSession(options);
afterAll(async () => {
  await session.close();
  rmSync(home, { recursive: true, force: true });
});

async function reopen(more = {}) {
  await session.close();
  session = await openSession({ ...options, ...more });
}

const side = (factor, modulus) => `(.No * ${factor}) mod ${modulus}, ((.No * ${factor}) mod ${modulus}) + (.No mod 9)`;
const SHAPES = [
  { dimensions: 2, box: `rectangle2(${side(37, 1009)}, ${side(53, 997)})` },
  { dimensions: 3, box: `rectangle3(${side(37, 1009)}, ${side(53, 997)}, ${side(7, 101)})` },
];
const rows = (first, last, box) => `intstream(${first}, ${last}) namedtransformstream[No] extend[Box: ${box}]`;
const checksum = (stream) => session.plain(`${stream} groupby[; Rows: group count, Sum: group feed sum[No]] consume`);

describe.each(SHAPES)("in $dimensions dimensions", ({ dimensions, box }) => {
  const windows = fc
    .array(fc.tuple(fc.integer({ min: -50, max: 900 }), fc.nat(400)), { minLength: 2, maxLength: 2 })
    .map((sides) => [...sides.map(([low, size]) => [low, low + size]), [20, 60]].slice(0, dimensions).flat())
    .map((bounds) => `rectangle${dimensions}(${bounds.join(", ")})`);

  const searchesLikeScans = (runs) =>
    check(runs, windows, async (window) => {
      const scanned = await checksum(`boxes feed filter[.Box intersects ${window}]`);
      expect(await checksum(`tree boxes windowintersects[${window}]`)).toEqual(scanned);
      // Fetching tuples would hide the entries of deleted ones.
      expect(await session.plain(`tree windowintersectsS[${window}] count`)).toBe(scanned[0]?.Rows ?? 0);
    });

  test("a tree that was built in little memory and read again finds what a scan finds", async () => {
    await reopen({ memory: 1 << 20 });
    await session.run(`let_ boxes = ${rows(1, 30_000, box)} consume;\nlet_ tree = boxes creatertree[Box];`);
    await reopen();
    await searchesLikeScans(25);
  });

  test("a tree follows inserts, deletes and updates from empty, and its copies and aborts do not", async () => {
    await session.run(`let_ boxes = ${rows(1, 0, box)} consume;\nlet_ tree = boxes creatertree[Box];`);
    const moved = `.Box translate[${["40.0", "-25.0", "3.0"].slice(0, dimensions).join(", ")}]`;
    const changes = [
      `${rows(1, 3000, box)} boxes insert tree insertrtree[Box]`,
      `${rows(3001, 9000, box)} boxes insert tree insertrtree[Box]`,
      `boxes feed filter[(.No mod 3) = 0] boxes updatedirect[Box: ${moved}] tree updatertree[Box]`,
      `${rows(5, 5, box)} boxes insert tree insertrtree[Box] tree deletertree[Box] tree insertrtree[Box]`,
      "boxes feed filter[minD(.Box, 1) < 700.0] boxes deletedirect tree deletertree[Box]",
    ];
    for (const change of changes) {
      await session.run(`let_ earlier = tree;\nbegin transaction;\nquery ${change} count;\nabort transaction;`);
      const described = async (name) => (await session.context.objects.valueOf(name)).count;
      const before = await described("tree");
      await session.query(`${change} count`);
      expect(await described("earlier")).toBe(before);
      await searchesLikeScans(4);
    }
    await reopen();
    await searchesLikeScans(10);
  });

  test("a join gives the same pairs whichever input is smaller, and when neither fits into memory", async () => {
    const join = (left, right, how) =>
      checksum(`${rows(1, left, box)} {a} ${rows(1, right, box)} {b} ${how} extend[No: (.No_a * 3) + .No_b]`);
    const [byBoxes, byPairs] = ["spatialjoin[Box_a, Box_b]", "symmjoin[.Box_a intersects ..Box_b]"];
    expect(await join(50, 17_000, byBoxes)).toEqual(await join(50, 17_000, byPairs));
    expect(await join(17_000, 50, byBoxes)).toEqual(await join(17_000, 50, byPairs));
    const inMemory = await join(20_000, 20_000, byBoxes);
    await reopen({ memory: 1 << 20 });
    expect(await join(20_000, 20_000, byBoxes)).toEqual(inMemory);
    await reopen();
  });
});

test("parajoin2 hands over whole groups, across batches, which may be read twice or in part", async () => {
  const keyed = (name, rest) => `intstream(0, 29999) namedtransformstream[${name}] extend[K${name}: ${rest}]`;
  const groups = `${keyed("A", ".A div 10000")} ${keyed("B", "1 + (.B div 9000)")}`;
  const counts =
    "(. count) feed namedtransformstream[N] (. sum[A]) feed namedtransformstream[S] product .. head[1] product";
  expect(await session.plain(`${groups} parajoin2[KA, KB; ${counts}] consume`)).toEqual([
    { N: 10_000, S: 149_995_000, B: 0, KB: 1 },
    { N: 10_000, S: 249_995_000, B: 9000, KB: 2 },
  ]);
});

test("undefined and empty values are neither indexed, found nor joined", async () => {
  await session.run("let ways = [const rel(tuple([Way: line])) value ((()) (undefined) (((0 0 1 1))))];");
  const count = (window) => session.plain(`ways creatertree[Way] windowintersectsS[${window}] count`);
  expect([await count("rectangle2(-9, 9, -9, 9)"), await count("[const region value ()]")]).toEqual([1, 0]);
  expect(await session.plain("ways feed {a} ways feed {b} spatialjoin[Way_a, Way_b] count")).toBe(1);
});

test("a plug-in's type is indexed and joined by its boundingBox", async () => {
  await session.run(`let discs = [const rel(tuple([D: disc])) value (((0 0 2)) ((3 0 1)) ((9 9 1)))];
    let byDisc = discs creatertree[D];`);
  expect(await session.plain("byDisc discs windowintersects[makepoint(9, 8)] count")).toBe(1);
  expect(await session.plain("discs feed {a} discs feed {b} itSpatialJoin[D_a, D_b] count")).toBe(5);
  expect(
    await session.plain("size(bbox(centre([const disc value (0 0 2)]) translate[1.0, 1.0] union1 makepoint(3, 3)))"),
  ).toBeCloseTo(4);
  expect(await session.plain("bbox([const disc value (0 0 2)])")).toEqual([-2, 2, -2, 2]);
});

test("keys without boxes, and boxes of different dimensions, are refused", async () => {
  await expect(session.query(`${rows(1, 2, "1")} consume creatertree[Box]`)).rejects.toThrow(/bounding box/);
  const join = `${rows(1, 2, SHAPES[0].box)} {a} ${rows(1, 2, SHAPES[1].box)} {b} spatialjoin[Box_a, Box_b] count`;
  await expect(session.query(join)).rejects.toThrow(/2 dimensions/);
});

test.each([2, 3])("the order of a full grid in %i dimensions steps from neighbour to neighbour", (dimensions) => {
  const cells = Array.from({ length: 8 ** dimensions }, (_, i) => [i & 7, (i >> 3) & 7, i >> 6].slice(0, dimensions));
  const boxes = Float64Array.from(cells.flatMap((cell) => cell.flatMap((index) => [index, index])));
  const path = Array.from(hilbertOrder(boxes, 2 * dimensions, dimensions, cells.length), (i) => cells[i]);
  const steps = path.slice(1).map((cell, i) => cell.reduce((sum, index, d) => sum + Math.abs(index - path[i][d]), 0));
  expect(new Set(steps)).toEqual(new Set([1]));
});
