// Damaged scripts, lists and dumps give a result or a user error. FUZZ_SEED=N tries other inputs.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { builtInAlgebras } from "../../../api/built-in-algebras.ts";
import { Cancelled, cutScript } from "../../../core/host.ts";
import { UserError } from "../../../core/index.ts";
import { effort } from "../../support/effort.js";
import { damaged, SEED } from "../../support/fuzzing.js";
import { openSession } from "../../support/session.js";

/** A damaged number may ask for any amount of work, which is no fault as long as it can be cancelled. */
const CHECKS_UNTIL_CANCELLED = 200;

const operators = builtInAlgebras.flatMap((algebra) => algebra.operators ?? []);
const writesFiles = (text) => /export|write|consume\[|fdistribute|spread/i.test(text);
const expressions = operators.map(({ example }) => example[0]).filter((text) => !writesFiles(text));
const constants = builtInAlgebras
  .flatMap(({ types = [] }) => types)
  .flatMap(({ name, example, samples = [] }) => [example, ...samples].map((value) => `[const ${name} value ${value}]`));
const COMMANDS = [
  "{ let a = 1 | if a > 0 then query a + 1 else query 0 endif | delete a }",
  "{{ let_ i = 0 | while i < 3 do update i := i + 1 endwhile | query corr }}",
  "{ type t = rel(tuple([A: int, B: text])) | create c : t | delete c | delete type t }",
  "let_ f = fun(x: int, s: stream(tuple([A: int]))) s filter[.A > x] count",
  "(query (count (filter (feed r) (fun (t TUPLE) (> (attr t N) 1)))))",
  "explain analyze query r feed {x} r feed symmjoin[.N_x = ..N] sortby[N desc] head[2] consume",
  "select n, count(*) from r where s like 'a%' group by n order by 1 limit 2",
];

const ODD_WORDS =
  `0 -1 2147483648 9007199254740991 1e999 -0.0 5e-324 0.5 "" '' TRUE undefined nan ( ) () [ ] [] { } , ; :
  . .. .A $3 fun const value r N feed consume terzo::corr terzo:: \` " ' <text> _! tuple rel map stream int é`.split(
    /\s+/,
  );
const TOKEN = /\s*(?:"[^"]*"|'[^']*'|[-\w.]+|\S)/g;
const tokensOf = (text) => text.match(TOKEN) ?? [];

/** One of the texts, with a few tokens dropped, repeated or replaced by odd ones or by those of other texts. */
function damagedText(texts) {
  const borrowed = fc.constantFrom(...new Set(texts.flatMap(tokensOf)));
  const token = fc.oneof(fc.constantFrom(...ODD_WORDS), borrowed).map((word) => ` ${word}`);
  return damaged(fc.constantFrom(...texts).map(tokensOf), token).map((tokens) => tokens.join(""));
}

let db;
let checks = 0;
beforeAll(async () => {
  const checkCancelled = () => {
    if (++checks > CHECKS_UNTIL_CANCELLED) throw new Cancelled();
  };
  const { translateSql } = await import("../../../optimizer/command.ts");
  db = await openSession({ checkCancelled, translate: translateSql });
  await db.command('let r = [const rel(tuple([N: int, S: string])) value ((1 "a") (2 "b"))]');
});
afterAll(() => db.close());

/** Whether it succeeded. */
async function attempt(command) {
  checks = 0;
  try {
    await db.command(command);
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

async function expectNoCrash(inputs, count, run) {
  const [faults, outcomes] = [new Map(), new Set()];
  for (const input of fc.sample(inputs, { seed: SEED, numRuns: count })) {
    await run(input).then(
      (succeeded) => outcomes.add(succeeded),
      (error) => faults.set(String(error.stack).split("\n").slice(0, 3).join(" "), input.slice(0, 400)),
    );
  }
  expect([...faults]).toEqual([]);
  expect(outcomes).toEqual(new Set([true, false]));
}

test("damaged expressions", () =>
  expectNoCrash(damagedText(expressions), effort(600, 20_000), (text) => attempt(`query ${text}`)));

test("damaged constants", () =>
  expectNoCrash(damagedText(constants), effort(400, 10_000), (text) => attempt(`query ${text}`)));

test("damaged scripts", () =>
  expectNoCrash(damagedText(COMMANDS), effort(200, 3000), async (text) => {
    const outcomes = [];
    for (const command of cutScript(`${text.replaceAll(" ;", ";\n")}\n`).commands)
      outcomes.push(await attempt(command.text));
    return !outcomes.includes(false);
  }));

test("damaged dumps, and what they leave in the database", async () => {
  const file = join(db.home, "dump");
  const objects = ["r", "fun(x: int) x + 1", "r createbtree[N]", ...constants.filter((_, i) => i % 9 === 0)];
  for (const command of ["close database", "create database saved", "open database saved"]) await attempt(command);
  await attempt('let r = [const rel(tuple([N: int, S: string])) value ((1 "a") (2 "b"))]');
  for (const [i, value] of objects.entries()) await attempt(`${i === 2 ? "derive" : "let"} o${i} = ${value}`);
  for (const command of ["type t = tuple([A: int])", `save database to '${file}'`, "close database"])
    expect(await attempt(command)).toBe(true);

  const dump = readFileSync(file, "utf8");
  const dumps = fc.oneof({ arbitrary: damagedText([dump]), weight: 4 }, fc.constant(dump));
  await expectNoCrash(dumps, effort(25, 300), async (text) => {
    writeFileSync(file, text);
    const restored = await attempt(`restore database copy from '${file}'`);
    for (const command of [
      "open database copy",
      "list objects",
      "query o1(1)",
      "query o1",
      `save database to '${file}'`,
    ])
      await attempt(command);
    await attempt("close database");
    return restored;
  });
});
