import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { builtInAlgebras } from "../../../api/built-in-algebras.ts";
import {
  columnOf,
  columnsToBytes,
  RealAtom,
  readList,
  StringAtom,
  TextAtom,
  UserError,
  writeList,
} from "../../../core/index.ts";
import { openSession } from "../../support/session.js";

const REALS = [-0, Infinity, -Infinity, Number.NaN, 5e-324, 1e-7, 0.1 + 0.2, 1e21, 2 ** 53 + 2, -Number.MAX_VALUE];
const STRINGS = [
  "",
  "a\\",
  "\"'",
  '\\"',
  "a\r\nb\r",
  "\0\x1b\x7f",
  "\ufeffé😀",
  "_!x!_",
  "</text--->",
  "undefined",
  " ) ",
];

let db;
let made = 0;
beforeAll(async () => {
  db = await openSession();
});
afterAll(() => db.close());

/** The list, once for each odd value in the place of each of its atoms. */
function variants(list) {
  if (list instanceof RealAtom) return REALS.map((value) => new RealAtom(value));
  if (list instanceof StringAtom || list instanceof TextAtom)
    return STRINGS.map((value) => new list.constructor(value));
  return Array.isArray(list) ? list.flatMap((item, i) => variants(item).map((odd) => list.with(i, odd))) : [];
}

/** As a segment would hold them, which tells -0 from 0. A NaN's sign means nothing. */
function storedValues(relation) {
  const batches = [...db.context.objects.valueOf(relation).scan()];
  const { dataType } = db.context.objects.valueOf(relation).schema.attributes[0];
  const values = batches.flatMap(({ length, vectors }) => Array.from({ length }, (_, row) => vectors[0].get(row)));
  return values.map((value) =>
    Buffer.from(columnsToBytes([columnOf(dataType, [value])]))
      .toString("hex")
      .replaceAll("f8ff", "f87f"),
  );
}

async function expectKept(expression) {
  const [name, file] = [`r${++made}`, join(db.home, "dump")];
  for (const command of [`let ${name} = ${expression}`, `save ${name} to '${file}'`, `restore ${name}b from '${file}'`])
    await db.command(command);
  expect((await db.query(`${name}b`)).value).toBe((await db.query(name)).value);
  expect(storedValues(`${name}b`)).toEqual(storedValues(name));
}

test.each(builtInAlgebras.flatMap(({ types = [] }) => types))("a dump keeps odd values of $name", async (type) => {
  const isValue = (list) => {
    try {
      return type.fromList(readList(writeList(list))) !== undefined;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  };
  const samples = [type.example, ...(type.samples ?? [])].map((text) => readList(text));
  const rows = ["undefined", ...samples, ...samples.flatMap(variants).filter(isValue)].map((value) => [value]);
  await expectKept(`[const rel(tuple([V: ${type.name}])) value ${writeList(rows)}]`);
});

const ODD = `[const rel(tuple([X: real])) value (${REALS.map((value) => writeList([new RealAtom(value)])).join(" ")})] feed`;
const twoSamples = (value) =>
  `(fun(x: real) intstream(1, 2) transformstream extend[T: theInstant(2020, 1, .Elem), V: ${value}] approximate[T, V])`;

test.each([
  "makepoint(.X, 1.0)",
  "rectangle2(.X, .X, 0.0, 1.0)",
  "bbox(makepoint(.X, .X))",
  "the_ivalue(theInstant(2020), .X)",
  "[const line value ((0 0 1 1))] translate[.X, 0.1]",
  "[const region value ((((0 0) (1 0) (1 1))))] translate[.X, 0.1]",
  "create_instant(.X)",
  "create_duration(.X)",
  `[${twoSamples("x * .Elem")}, .X]`,
  `[${twoSamples("makepoint(x / .Elem, 0.1)")}, .X]`,
  `speed([${twoSamples("makepoint(x / .Elem, 0.1)")}, .X])`,
])("a dump keeps what operators make of odd reals: %s", (value) =>
  expectKept(`${ODD} projectextend[; V: ${value}] consume`),
);

test("a stored function keeps its negative zero", async () => {
  const file = join(db.home, "function");
  await db.run(`let f = fun(x: real) arctan2(-0.0, x);\nsave f to '${file}';\nrestore g from '${file}';`);
  expect(await db.plain("g(-1.0)")).toBe(await db.plain("f(-1.0)"));
});
