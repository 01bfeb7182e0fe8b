import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { brokenDeclaration } from "../../../cli/testing/declaration-laws.ts";
import { checkExpression, parseExpression } from "../../../core/host.ts";
import { declaredBy, operator, PlanProperties } from "../../../engine.ts";
import { int, streamOperator } from "../../../index.ts";
import { heading, sessionWith } from "../../support/plug-ins.js";
import { openSession } from "../../support/session.js";

const SETUP = `
  let r = [const rel(tuple([A: int, B: int])) value ((undefined 1) (1 5) (1 4) (2 4) (4 undefined) (4 0))];
  let s = [const rel(tuple([C: int, D: int])) value ((undefined 9) (1 4) (1 7) (3 3) (4 1))];`;

const planOf = (text, { context }) => checkExpression(parseExpression(text, context.registry), context);

/** Where `r` ascends in A and is partitioned by it. */
function propertiesOf(text, db) {
  const plan = planOf(text, db);
  const properties = new PlanProperties(db.context);
  const assume = (part) => {
    const partitionings = [{ attributes: ["A"], hash: "h", buckets: 2 }];
    if (part.name === "r") properties.assume(part, { orders: [{ keys: [{ attribute: "A" }] }], partitionings });
    for (const argument of part.args ?? []) assume(argument);
  };
  assume(plan);
  const { orders, partitionings } = properties.of(plan);
  const key = ({ attribute, descending }) => (descending ? `-${attribute}` : attribute);
  return [
    orders.map(({ keys }) => keys.map(key).join()).join(" "),
    partitionings.map(({ attributes }) => attributes).join(" "),
  ];
}

describe("built-in operators", () => {
  let db;
  beforeAll(async () => {
    db = await openSession();
    await db.run(SETUP);
  });
  afterAll(() => db.close());

  test.each([
    ["r feed filter[.B > 1] head[2]", "A", "A"],
    ["r feed {x}", "A_x", "A_x"],
    ["r feed extend[E: .A, F: .A + 0]", "A E", "A E"],
    ["r feed project[B]", "", ""],
    ["r feed projectextend[; A: .B]", "", ""],
    ["r feed replaceAttr[A: .B]", "", ""],
    ["r feed swap[A, B]", "", ""],
    ["r feed sortby[B desc, A]", "-B,A", "A"],
    ["r feed sortby[B, A] remove[A]", "B", ""],
    ["r feed hashgroupby[A; N: group count]", "", "A"],
    ["r feed groupby[B; A: group count]", "", ""],
    ["r feed s feed mergejoin[A, C]", "A C", "A C"],
    ["s feed r feed innerjoin[C; A; TRUE]", "", "A C"],
    ["r feed s feed leftouterjoin[A; C; TRUE]", "", "A"],
    ["r feed s feed rightouterjoin[A; C; TRUE]", "", ""],
    ["r feed r feed concat", "", "A"],
    ["r feed s feed renameAttr[A: C, B: D] concat", "", ""],
  ])("%s is ordered by '%s' and partitioned by '%s'", (text, ...expected) => {
    expect(propertiesOf(text, db)).toEqual(expected);
  });

  const keyed = "inner leftouter rightouter fullouter semi anti rightsemi rightanti symmhash symmhashouter".split(" ");
  test.each([
    ...keyed.map((kind) => `s feed ${kind}join[A; C; .B < ..D]`),
    ...["markjoin", "injoin"].map((name) => `s feed ${name}[A; C; TRUE; M]`),
    ...["hashjoin", "itHashJoin", "mergejoin", "sortmergejoin", "smouterjoin", "pMerge"].map(
      (name) => `s feed ${name}[A, C]`,
    ),
    ...["s feed symmjoin[.A < ..C]", "s feed product", "krduph[B]", "krdup[A]"],
    ...["groupby[A; N: group feed sum[B]]", "topk[3; B desc]", "kbiggest[2; B]", "sqlslice[A; 1, 1]"],
  ])("r feed %s splits as it declares", (text) => {
    const call = planOf(`r feed ${text}`, db);
    expect(declaredBy(call, db.context).splits).not.toEqual({});
    expect(brokenDeclaration(call, db.context)).toBeUndefined();
  });

  test.each(["head[2]", "addcounter[N, 1]", "filter[randint(2) = 0]", "s feed fullouterjoin[A; C; TRUE]"])(
    "r feed %s does not split by row",
    (text) => expect(declaredBy(planOf(`r feed ${text}`, db), db.context).splits.byRow).toBeUndefined(),
  );
});

describe("a plug-in", () => {
  const arranged = (fields) =>
    streamOperator({
      ...heading("arranged"),
      attributes: [int],
      run: (rows) => [...rows].sort((a, b) => (a.values[0] ?? -Infinity) - (b.values[0] ?? -Infinity) || 0),
      ...fields,
    });
  const SORTS = { keeps: { everyTuple: true, nothingElse: true }, makes: { order: [1] } };
  /** Does what a built-in operator does, but says only what is given. */
  const alias = (name, original, fields) =>
    operator({
      ...heading(name),
      signature: "as the original",
      bind(call) {
        const plan = call.plans.call(original, ...call.args.map((argument) => argument.plan));
        return { type: plan.type, run: call.argumentFor(plan).any() };
      },
      ...fields,
    });
  const EXTENDS = { splits: { byRow: 0 }, keeps: { computes: 1, everyTuple: true, order: true, nothingElse: true } };
  const adding = (fields) => alias("adding", "extend", { syntax: "_ op[funlist]", implicit: ["TUPLE"], ...fields });

  test.each([
    ["top-k", arranged, SORTS, "r feed arranged[B] head[2] consume"],
    ["hash-aggregation", arranged, SORTS, "r feed arranged[B] groupby[B; N: group count] consume"],
    ["filter-before-extend", adding, EXTENDS, "r feed adding[E: .B + 1] filter[.A > 1] consume"],
    ["skip-blocks", adding, EXTENDS, "r feed adding[E: .B + 1] filter[(.A > 1) and (.E > 1)] consume"],
    ["fuse-projections", adding, EXTENDS, "r feed adding[E: .B + 1] project[E] consume"],
    ["extend-in-grouping", adding, EXTENDS, "r feed adding[E: .B + 1] summarize[N: group feed max[E]] consume"],
  ])("gets the rule %s once it declares what it does", async (rule, define, declarations, text) => {
    const answers = [];
    for (const fields of [{}, declarations]) {
      const db = await sessionWith({ operators: [define(fields)] });
      await db.run(SETUP);
      expect((await db.command(`explain query ${text}`)).plain.includes(rule)).toBe(fields === declarations);
      answers.push((await db.query(text)).list);
    }
    expect(answers[1]).toBe(answers[0]);
  });

  test("passes on the order and partitioning that it declares", async () => {
    const db = await sessionWith({ operators: [adding(EXTENDS), arranged({ makes: { order: [1] } })] });
    await db.run(SETUP);
    expect(propertiesOf("r feed adding[E: .A]", db)).toEqual(["A E", "A E"]);
    expect(propertiesOf("r feed arranged[B]", db)).toEqual(["B", "A"]);
  });

  test.each([
    [{}, false],
    [{ touches: { invalidates: [1], reports: "insert" } }, true],
  ])("with %j keeps an index current: %s", async (fields, isCurrent) => {
    const db = await sessionWith({
      operators: [alias("put", "insert", { syntax: "_ _ op", effects: true, ...fields })],
    });
    await db.run(
      `${SETUP}\nlet byA = r createbtree[A];\nquery r feed head[1] tconsume feed r put byA insertbtree[A] count;`,
    );
    const check = db.plain('r feed sqlassuming[r, "A", byA] count');
    await (isCurrent ? expect(check).resolves.toBe(7) : expect(check).rejects.toThrow("indexed as it is now"));
  });

  test.each([
    [{ splits: "byRow" }, "operator arranged: splits must be an object"],
    [{ splits: { byrow: 0 } }, "splits: there is no field byrow; did you mean byRow?"],
    [{ splits: { byRow: true } }, "splits: byRow must be the position of a stream"],
    [{ keeps: { everything: true } }, "keeps: there is no field everything"],
    [{ makes: { order: ["A"] } }, 'makes: order must be "all" or an array of keys'],
    [{ makes: { partitioning: { attributes: ["A"] } } }, "partitioning must be { attributes, hash, buckets }"],
    [{ touches: { invalidates: [0] } }, "it must declare effects: true"],
  ])("with %j is refused", (fields, message) =>
    expect(sessionWith({ operators: [arranged(fields)] })).rejects.toThrow(message),
  );

  test("is named where a declaration does not fit the call", async () => {
    const db = await sessionWith({ operators: [arranged({ ...SORTS, makes: () => ({ order: [2] }) })] });
    await expect(db.run(`${SETUP}\nquery r feed arranged[B] head[1] count;`)).rejects.toThrow(
      "operator arranged of Mine failed: makes: order must be",
    );
  });

  test.each([
    [{ splits: { byRow: 0 }, keeps: { order: true } }, "split as byRow says"],
    [{ makes: { order: [{ attribute: "A" }] } }, "not in the order that it makes"],
    [{ keeps: { everyTuple: true }, run: (rows) => [...rows].slice(1) }, "does not keep every tuple"],
  ])("that wrongly declares %j fails its laws", async (fields, message) => {
    const db = await sessionWith({ operators: [arranged(fields)] });
    await db.run(SETUP);
    expect(brokenDeclaration(planOf("r feed arranged[B]", db), db.context)).toContain(message);
  });
});
