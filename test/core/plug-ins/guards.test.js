import { expect, test } from "vitest";
import { Batch, columnOf, operator, point } from "../../../engine.ts";
import { aggregate, int, streamOf, streamOperator, string, UserError } from "../../../index.ts";
import { heading, pair, sessionWith, twice } from "../../support/plug-ins.js";
import { openSession } from "../../support/session.js";

const boom = () => {
  throw new RangeError("boom");
};
const NUMBERS = "intstream(1, 4) transformstream";
const GROUPED = `${NUMBERS} extend[G: .Elem mod 2] sortby[G] groupby[G; F: group feed fold[Elem]] consume`;
const PAIRS = "[const rel(tuple([P: pair])) value (((1 2)) ((0 1)))]";

const one = (definition) => ({ operators: [definition] });
const fold = (fields) =>
  one(
    aggregate({ ...heading("fold"), of: int, result: int, start: () => 0, step: Math.max, finish: Number, ...fields }),
  );
const pass = (run, adds) => one(streamOperator({ ...heading("pass"), adds, run }));
const raw = (binding) => one(operator({ ...heading("raw"), signature: "-> any", bind: () => binding }));
const ints = (...batches) => raw({ type: ["stream", "int"], run: () => batches });
const typed = (fields) => ({ types: [pair(fields)] });
const rule = (apply) => ({ rules: [{ name: "mine", on: ["count"], apply }] });

function* adding(rows) {
  for (const row of rows) yield row.with({ N: "one" });
}

test.each([
  [one(twice({ run: boom })), "twice(1)", "operator twice of Mine failed: boom"],
  [
    one(twice({ run: () => 0.5 })),
    `${NUMBERS} extend[T: twice(.Elem)] sum[T]`,
    "twice of Mine failed: 0.5 is not a value of type int",
  ],
  [
    one(twice({ run: () => null, result: string })),
    "twice(1)",
    "twice of Mine failed: null is not a value of type string",
  ],
  [
    one(twice({ run: () => ({ x: 1 }), result: point })),
    "twice(1)",
    "twice of Mine failed: { x: 1 } is not a value of type point",
  ],
  [
    one(twice({ run: () => ["a"], result: streamOf(int) })),
    "twice(1) count",
    "twice of Mine failed: 'a' is not a value",
  ],
  [one(twice({ run: () => [1], result: streamOf(point) })), "twice(1) count", "twice of Mine failed: 1 is not a value"],
  [fold({ step: boom }), `${NUMBERS} fold[Elem]`, "operator fold of Mine failed: boom"],
  [
    one(twice({ run: () => ["a"], result: streamOf(int) })),
    `${NUMBERS} extendstream[T: twice(.Elem)] consume`,
    "twice of Mine failed: 'a' is not a value",
  ],
  [fold({ step: boom }), GROUPED, "operator fold of Mine failed: boom"],
  [fold({ start: boom }), GROUPED, "operator fold of Mine failed: boom"],
  [fold({ finish: String }), GROUPED, "fold of Mine failed: '3' is not a value of type int"],
  [fold({ result: point }), GROUPED, "fold of Mine failed: 3 is not a value of type point"],
  [pass(boom), `${NUMBERS} pass count`, "operator pass of Mine failed: boom"],
  [pass(() => {}), `${NUMBERS} pass count`, "pass of Mine failed: run must be a generator"],
  [pass(() => [{ Elem: 1 }]), `${NUMBERS} pass count`, "pass of Mine failed: run must yield its rows"],
  [pass(adding, { N: int }), `${NUMBERS} pass count`, "pass of Mine failed: 'one' is not a value of type int"],
  [pass(adding, { M: string }), `${NUMBERS} pass count`, "pass of Mine failed: N is not listed in adds"],
  [raw({ type: "int" }), "raw()", "raw of Mine failed: { type: 'int' } is not a binding"],
  [raw({ type: "float", run: () => 1 }), "raw()", "raw of Mine failed: 'float' is not a type"],
  [raw({ type: int, run: () => 1 }), "raw()", "is not a type of a loaded algebra in list form"],
  [raw({ type: "int", run: () => "1" }), "raw()", "raw of Mine failed: '1' is not a value of type int"],
  [
    raw({ type: ["rel", ["tuple", [["A", "int"]]]], run: () => [] }),
    "raw()",
    "raw of Mine failed: [] is not a value of type rel",
  ],
  [raw({ type: ["stream", "int"], run: () => 1 }), "raw() count", "raw of Mine failed: 1 is not a stream"],
  [ints([1, 2]), "raw() count", "raw of Mine failed: [ 1, 2 ] is not a Batch"],
  [ints(Batch.ofColumns(1, [])), "raw() count", "raw of Mine failed: a batch has 0 attributes"],
  [ints(Batch.ofColumns(2, [columnOf(int, [1])])), "raw() count", "raw of Mine failed: a batch of 2 rows has 1 values"],
  [ints(Batch.ofColumns(1, [columnOf(string, ["a"])])), "raw() count", "raw of Mine failed: a column of type int"],
  [typed({ compare: boom }), `${PAIRS} feed sortby[P] consume`, "compare of type pair of Mine failed: boom"],
  [
    typed({ compare: (x, y) => x.a < y.a }),
    `${PAIRS} feed sortby[P] consume`,
    /compare of type pair of Mine failed: \w+ is not a number/,
  ],
  [
    typed({ hash: () => -0.5 }),
    "hashvalue([const pair value (1 2)], 9)",
    "hash of type pair of Mine failed: -0.5 is not an integer",
  ],
  [typed({ toList: boom }), PAIRS, "toList of type pair of Mine failed: boom"],
  [typed({ toList: () => [1.5] }), PAIRS, "toList of type pair of Mine failed: 1.5 is not an int; a real in a list is"],
  [typed({ toList: () => "a b" }), PAIRS, "a string in a list is new StringAtom(s)"],
  [rule(boom), `${NUMBERS} count`, "apply of rule mine of Mine failed: boom"],
  [rule((call) => call.args[0]), `${NUMBERS} count`, "the rule mine of Mine turns int into stream"],
  [rule((call) => ({ ...call })), `${NUMBERS} count`, "the rule mine of Mine applies without end"],
])("a fault at run time is the plug-in's: $2", async (parts, query, message) => {
  const db = await sessionWith(parts);
  const error = await db.query(query).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
});

test("a value that cannot be stored fails its command and leaves no object", async () => {
  const db = await sessionWith(typed({ packing: { pack: boom, unpack: boom } }));
  await expect(db.command(`let r = ${PAIRS}`)).rejects.toThrow("pack of type pair of Mine failed: boom");
  await expect(db.query("r")).rejects.toThrow("there is no object r");
});

test("isValue decides what an operator may give", async () => {
  const type = pair({ isValue: (value) => Number.isInteger(value.b) });
  const db = await sessionWith({ types: [type], ...one(twice({ result: type, run: (a) => ({ a, b: a / 2 }) })) });
  expect((await db.query("twice(2)")).value).toBe("(2 1)");
  await expect(db.query("twice(1)")).rejects.toThrow(
    "twice of Mine failed: { a: 1, b: 0.5 } is not a value of type pair",
  );
});

test("a database that needs an algebra that is not loaded names it, and loses nothing", async () => {
  const parts = { ...typed(), ...one(twice()) };
  const first = await sessionWith(parts);
  const { home } = first;
  await first.run(
    `let r = ${PAIRS};\nlet i = r createbtree[P];\nlet f = fun(k: int) twice(k);\nlet n = 1;\nclose database`,
  );

  const without = await openSession({ home });
  for (const command of ["query r count", "query i", `save database to '${home}/dump'`]) {
    await expect(without.command(command)).rejects.toThrow(
      /the object [ri] needs the algebra Mine, which is not loaded/,
    );
  }
  await expect(without.query("f(1)")).rejects.toThrow(/twice/);
  await without.run(
    "update n := 2;\nlet other = intstream(1, 20000) transformstream consume;\nclose database;\nopen database test",
  );
  await without.close();

  const again = await sessionWith(parts, { home });
  expect((await again.query("r")).value).toBe("(((1 2)) ((0 1)))");
  expect(await again.plain("i r exactmatch[[const pair value (0 1)]] count")).toBe(1);
  expect(await again.plain("f(n + 1)")).toBe(6);
});
