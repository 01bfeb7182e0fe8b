import { expect, onTestFinished, test } from "vitest";
import { int } from "../../algebras/standard/index.ts";
import { algebra, scalar } from "../../core/index.ts";
import { translateSql } from "../../optimizer/command.ts";
import { openSession } from "../support/session.js";

const QUERY = `select corr(a, b) as c, sum(a) as s, max(round(a / 3.0, 1)) as r, min(a::varchar(3)) as t,
  max(timestamp '2020-01-01' + a * interval '1 day') as d from r where a::text ilike '%'`;

async function open(options) {
  const db = await openSession({ translate: translateSql, ...options });
  onTestFinished(() => db.close());
  await db.command("let r = intstream(1, 3) namedtransformstream[A] extend[B: .A * 2] consume");
  return db;
}

const laterOperators = ({ context: { registry } }) =>
  [...registry.operatorNames()].filter((name) => registry.yields(name) && /^\w+$/.test(name));

test("SQL works when objects have the names of all later operators", async () => {
  const db = await open();
  const expected = (await db.command(QUERY)).list;
  for (const name of laterOperators(db)) await db.command(`let ${name} = ${name === "corr" ? "1" : "fun(x: int) x"}`);
  expect((await db.command(QUERY)).list).toBe(expected);
});

test("a stored function wins over a later aggregate or SQL function, but not over an original one", async () => {
  const db = await open();
  for (const name of ["corr", "make_timestamp", "strpos"]) await db.command(`let ${name} = fun(x: int, y: int) x + y`);
  const { value } = await db.command(`select corr(a, b), make_timestamp(a, 1), strpos('ab', 'b') from r where a = 1`);
  expect(value).toBe("((3 2 2))");
});

test("a stored function does not hide an original operator whose name differs only in case", async () => {
  const db = await open();
  await db.command("let Sqrt = fun(x: real) x");
  expect((await db.command("select sqrt(4.0::float8)")).value).toBe("((2.0))");
});

test("a plug-in's operator wins over a later aggregate", async () => {
  const heading = { name: "corr", help: "Adds.", example: ["corr(1, 2)", "3"] };
  const operators = [scalar({ ...heading, args: [int, int], result: int, run: (x, y) => x + y })];
  const db = await open({ algebras: [algebra({ name: "Mine", operators })] });
  expect((await db.command("select corr(a, b) from r where a = 1")).value).toBe("((3))");
});
