import { expect, test } from "vitest";
import { valueToPlain } from "../../core/host.ts";
import { BATCH_ROWS } from "../../core/index.ts";
import { aggregate, int, string } from "../../index.ts";
import { translateSql } from "../../optimizer/command.ts";
import { heading, sessionWith } from "../support/plug-ins.js";
import { explanation } from "./oracle.js";

class Digits {
  #text = "";
  add(digit) {
    this.#text += digit;
    return this;
  }
  get text() {
    return this.#text;
  }
}

let steps = 0;
const digits = (name, fields) => aggregate({ ...heading(name), of: int, result: string, ...fields });
const PLAIN = { start: () => "", step: (text, digit) => text + digit, finish: (text) => text };
const operators = [
  digits("merging", { ...PLAIN, merge: (a, b) => a + b, storedAs: string }),
  digits("stepping", PLAIN),
  digits("emptying", { start: () => [], step: (list, n) => [...list, n], finish: (list) => list.splice(0).join("") }),
  digits("hiding", { start: () => new Digits(), step: (state, n) => state.add(n), finish: ({ text }) => text }),
  aggregate({
    ...heading("counting"),
    of: int,
    result: int,
    start: () => ({ count: 0 }),
    step({ count }) {
      steps++;
      return { count: count + 1 };
    },
    finish: ({ count }) => count,
  }),
];

async function open(rows) {
  const db = await sessionWith({ operators }, { translate: translateSql });
  await db.command(`let t = intstream(1, ${rows}) ts[Id: ., K: . div 25, N: . mod 10] consume`);
  return db;
}

test.each([
  "unbounded preceding and current row",
  "unbounded preceding and 2 preceding",
  "11 preceding and 6 following exclude current row",
  "current row and unbounded following",
])("a plug-in's aggregate gets the rows between %s in their order", async (frame) => {
  const db = await open(60);
  const valuesOf = async (call) => {
    const sql = `select coalesce(${call} over (partition by k order by id rows between ${frame}), '') as v from t order by id`;
    return (await db.command(sql)).plain.map(({ V }) => V);
  };
  const expected = await valuesOf("string_agg(n::text, '')");
  expect(new Set(expected).size).toBeGreaterThan(20);
  for (const name of ["merging", "stepping", "emptying", "hiding"])
    expect(await valuesOf(`${name}(n)`)).toEqual(expected);
});

test("a running aggregate that cannot merge sees each row once", async () => {
  const db = await open(2000);
  const { plain } = await db.command("select sum(c) as s from (select counting(n) over (order by id) as c from t) z");
  expect([plain, steps]).toEqual([[{ S: 2001000 }], 2000]);
});

test("explain prints a plan that runs, with one sort for windows that can share it", async () => {
  const db = await open(60);
  await db.command("let current = 1");
  const sql = `select id, sum(n) over (partition by k), lag(n, 2, 0) over (w rows 1 preceding), rank() over w,
    max(n) over (w groups between 2 preceding and current row exclude ties)
    from t window w as (partition by k order by id desc)`;
  const { plan } = explanation((await db.command(`explain ${sql}`)).plain);
  expect(plan.match(/sortby|\w*window/g)).toEqual(["hashwindow", "window"]);
  expect((await db.run(`${plan};`)).list).toBe((await db.command(sql)).list);
});

test("a condition on the partition's key is tested before the window, and any other after it", async () => {
  const db = await open(60);
  const sql = "select * from (select k, n, count(*) over (partition by k) as c from t) z where k = 1 and n = 2";
  const { plan } = explanation((await db.command(`explain ${sql}`)).plain);
  expect(plan).toMatch(/filter\[\.K = 1\].*window.*filter\[\.N = 2\]/s);
});

test("a kept plan takes new parameters for offsets and fractions", async () => {
  const db = await open(60);
  const sql = `select sum(n) over (order by id rows $1 preceding) as s, lag(id, $1) over (order by id) as l,
    quantile_disc(id, $2) over (order by id rows 20 preceding) as q,
    (select percentile_disc($2) within group (order by id) from t) as p from t order by id desc limit 1`;
  const answer = async (...params) => {
    let rows;
    await db.session.run(sql, { params, result: (result) => (rows = valueToPlain(result, db.context)) });
    return rows;
  };
  expect(await answer(1, 0.25)).toEqual([{ S: 9, L: 59, Q: 45, P: 15 }]);
  expect(await answer(2, 0.75)).toEqual([{ S: 17, L: 58, Q: 55, P: 45 }]);
});

test("rows that fill several batches and parts get the values of the right rows", async () => {
  const rows = 5 * BATCH_ROWS;
  const db = await open(rows);
  const { plain } = await db.command(`select count(*) as wrong from (
    select id, rank() over (order by id desc) as place, sum(id) over (order by id) as total,
      lead(id, 20000, 0) over (order by id) as far, lag(id) over (partition by 'k' || id % 1000 order by id) as previous,
      max(id) over (order by id range between 30000 preceding and 17000 preceding) as top from t) z
    where place <> ${rows + 1} - id or 2 * total <> id * (id + 1) or far <> case when id + 20000 > ${rows} then 0 else id + 20000 end
      or coalesce(previous, 0) <> greatest(id - 1000, 0) or coalesce(top, 0) <> greatest(id - 17000, 0)`);
  expect(plain).toEqual([{ Wrong: 0 }]);
});
