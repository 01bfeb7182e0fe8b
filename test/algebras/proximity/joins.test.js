// Each join through the index gives the rows of the same join that tries all pairs.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readList } from "../../../core/index.ts";
import { expectSameRows, explanation, openSqlSession, rowsIn } from "../../optimizer/oracle.js";
import { Master } from "../../support/cluster.js";
import { effort, IS_SWEEP } from "../../support/effort.js";
import { conditionsFor, JOINS, nearestQueries, SCENES, sceneQuery, writeScene } from "./scenes.js";

const SEED = Number(process.env.NEARNESS_SEED ?? 0);
/** NEARNESS_SEED tries other tables, and all cases on them. */
const TRIES_ALL = "NEARNESS_SEED" in process.env;
const ROWS = [32, 48];

let folder;
let plain;
let tight;
let master;
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "terzo-scenes-"));
  [plain, tight] = [await openSqlSession(), await openSqlSession({ memory: 2 ** 20 })];
  if (!IS_SWEEP) return;
  master = await Master.start({
    servers: 3,
    flags: ["--threads", "2"],
    env: { TERZO_TEST_MORSEL_ROWS: "9" },
  });
  await master.run("query sqlbroadcastlimit(0)");
});
afterAll(async () => {
  await Promise.all([plain.close(), tight.close(), master?.remove()]);
  rmSync(folder, { recursive: true });
});

const runIn = (session) => async (command) => (await session.command(command))?.list;
const onServers = (command) => master.run(command);
const explained = async (run, sql) => explanation(readList(await run(`explain ${sql}`))[1].value);

/** The planner sees nothing in it. */
const hidden = (expression) => `case when a.id > 0 or b.id > 0 then ${expression} end`;

async function expectSame(run, sql, reference, step) {
  const { steps, plan } = await explained(run, sql);
  expect(steps.join(" < "), sql).toMatch(step);
  const expected = rowsIn(await runIn(plain)(reference));
  for (const command of TRIES_ALL ? [sql, plan] : [sql])
    expectSameRows(rowsIn(await run(command)), expected, { message: sql });
  return expected;
}

describe.each(Object.entries(SCENES))("%s", (name, scene) => {
  const number = Object.keys(SCENES).indexOf(name);
  let found = 0;
  afterAll(() => expect(found).toBeGreaterThan(0));
  const kinds = Object.keys(JOINS);
  const share = (cases, every) =>
    cases.filter((_, at) => TRIES_ALL || (at + 2 * number) % (effort(3, 2) * every) === 0);

  beforeAll(async () => {
    for (const [side, table] of ["a", "b"].entries()) {
      const query = sceneQuery(writeScene(folder, table, scene, ROWS[side], 10 * SEED + 2 * number + side));
      await plain.command(`let_ ${table} = ${query}`);
      if (!master) continue;
      if (number > 0) await master.run(`delete ${table}`);
      await master.run(
        `let_ whole = ${query}`,
        `let ${table} = whole feed spread[; Id, TRUE;] hadoopMap[DLO; . consume]`,
      );
    }
  });

  test.each(share(conditionsFor(scene), 2).map((condition, at) => [condition, at]))("%s", async (condition, at) => {
    const pairs = await expectSame(
      runIn(plain),
      JOINS.inner(condition),
      JOINS.inner(hidden(condition)),
      /temporary index/,
    );
    found += pairs.length;
    const join = JOINS[kinds[1 + ((at + number + SEED) % 6)]];
    await expectSame(runIn(plain), join(condition), join(hidden(condition)), /temporary index/);
  });

  test.runIf(IS_SWEEP).each(share(conditionsFor(scene), 7))("on flists: %s", async (condition) => {
    await expectSame(
      onServers,
      JOINS.inner(condition),
      JOINS.inner(hidden(condition)),
      /space-partitioned temporary index/,
    );
  });

  test.runIf(IS_SWEEP).each(share(kinds.slice(1), 5))("on flists: a %s join", async (kind) => {
    const condition = conditionsFor(scene)[2];
    const step = kind === "full" ? /temporary index/ : /space-partitioned temporary index/;
    await expectSame(onServers, JOINS[kind](condition), JOINS[kind](hidden(condition)), step);
  });

  const references = nearestQueries(scene, (distance) => `${distance} + 0 * b.id`);
  const nearest = nearestQueries(scene).map((sql, at) => [sql, references[at]]);
  test.each(share(nearest, 2))("%s", async (sql, reference) => {
    expect((await explained(runIn(plain), reference)).steps).not.toContain("nearest-neighbour join");
    expect(await expectSame(runIn(plain), sql, reference, /nearest-neighbour join/)).not.toEqual([]);
  });
  test.runIf(IS_SWEEP).each(share(nearest, 7))("on flists: %s", async (sql, reference) => {
    await expectSame(onServers, sql, reference, /space-partitioned nearest-neighbour join/);
  });
});

describe("inputs that do not fit into memory", () => {
  const points = (rows, name) =>
    `intstream(1, ${rows}) ts[Id${name}: ., ${name}: makepoint(. * 7919 mod 1009, . * 31 mod 997)]`;
  const digest = "extend[Both: (.IdA * .IdB) mod 1000003] sum[Both]";

  test.each([
    `${points(20_000, "A")} ${points(20_000, "B")} nearjoin[A; B; 5; dwithin(.A, ..B, 5)] ${digest}`,
    `${points(20_000, "A")} ${points(20_000, "B")} nearantijoin[A; B; 5; dwithin(.A, ..B, 5) and (.IdA < ..IdB)] sum[IdA]`,
    `${points(500, "A")} ${points(20_000, "B")} nearestjoin[A; B; 3; ; distance(.A, ..B); TRUE] ${digest}`,
  ])("%s", async (query) => {
    const expected = await plain.plain(query);
    expect(expected).toBeGreaterThan(0);
    expect(await tight.plain(query)).toBe(expected);
  });
});

test("a crowded place is shared by all parts", async () => {
  const crowd =
    "intstream(1, 20000) ts[P: ifthenelse((. mod 10) = 0, makepoint(. * 1.0, . * 7.0), makepoint((. mod 97) / 100, (. mod 89) / 100))]";
  const parts = await plain.plain(
    `${crowd} nearparts[P; 0; ${crowd} nearsample[P; 0] consume, 8, Part, Parts, once] hashgroupby[Part; N: group count] consume`,
  );
  expect(parts).toHaveLength(8);
  for (const { N } of parts) expect(N).toBeLessThan((1.3 * 20_000) / 8);
});
