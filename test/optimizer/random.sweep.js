import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Master } from "../support/cluster.js";
import { effort } from "../support/effort.js";
import { expectSameRows, openDuckDb, openSqlSession, rowsIn } from "./oracle.js";
import { QueryMaker, randomTables } from "./random-queries.js";

const QUERIES_PER_SEED = effort(50, 100);
const seeds = (first, count) => Array.from({ length: count }, (_, i) => first + i);

let duckdb;
beforeAll(async () => {
  duckdb = await openDuckDb();
});
afterAll(() => duckdb.close());

/** `store` gives what follows a table's constant in its `let`. */
async function compareWithDuckDb(seed, run, store = () => "") {
  for (const [i, table] of randomTables(seed).entries()) {
    await duckdb.rows(table.sql);
    await run(`let_ ${table.name} = ${table.constant} ${store(table, i)}`);
  }
  const maker = new QueryMaker(seed);
  let compared = 0;
  for (let i = 0; i < QUERIES_PER_SEED; i++) {
    const { sql, ordered } = maker.next();
    // DuckDB fails to plan about one query in a thousand.
    const expected = await duckdb.rows(sql).catch(() => undefined);
    if (!expected) continue;
    expectSameRows(rowsIn(await run(sql)), expected, { ordered, message: sql });
    compared++;
  }
  expect(compared).toBeGreaterThan(0.95 * QUERIES_PER_SEED);
}

describe("generated queries give DuckDB's answers", () => {
  describe("on relations", () => {
    let session;
    beforeAll(async () => {
      session = await openSqlSession();
    });
    afterAll(() => session.close());
    test.each(seeds(0, effort(2, 20)))("seed %i", (seed) =>
      compareWithDuckDb(seed, async (command) => (await session.command(command))?.list),
    );
  });

  describe("on 3 servers, with flists of both kinds among relations", () => {
    let master;
    beforeAll(async () => {
      master = await Master.start({ servers: 3 });
    });
    afterAll(() => master.remove());
    test.each(seeds(20, effort(1, 10)))("seed %i", async (seed) => {
      await master.run(`query sqlbroadcastlimit(${seed % 3 === 0 ? 2 ** 20 : 0})`);
      await compareWithDuckDb(
        seed,
        (command) => master.run(command),
        ({ key }, i) => {
          const files = `feed spread[; ${key}, TRUE;]`;
          const objects = `${files} hadoopMap[DLO; . consume]`;
          return [files, objects, objects, "", `feed spread[; ${key}, 2, TRUE;]`][(seed + i * (1 + (seed % 2))) % 5];
        },
      );
    });
  });
});
