import { afterAll, beforeAll, expect, test } from "vitest";
import { builtInAlgebras } from "../../../api/built-in-algebras.ts";
import {
  checkExpression,
  evaluate,
  packPlain,
  parseExpression,
  planFromPlain,
  planToList,
  planToPlain,
  rewrite,
  unpackPlain,
} from "../../../core/host.ts";
import { sessionWith, twice } from "../../support/plug-ins.js";
import { openSession } from "../../support/session.js";

let db;
beforeAll(async () => {
  db = await openSession();
});
afterAll(() => db.close());

const planOf = (text, { context } = db) =>
  rewrite(checkExpression(parseExpression(text, context.registry), context), context).plan;
const sent = (plan, from = db) => structuredClone(unpackPlain(packPlain(planToPlain(plan, from.context))));

test("the example of every operator comes back as the same plan", () => {
  const operators = builtInAlgebras.flatMap(({ name, operators = [] }) => (name === "HadoopAlgebra" ? [] : operators));
  for (const { example } of operators) {
    const plan = planOf(example[0]);
    const copy = planFromPlain(sent(plan), db.context);
    expect([copy.type, planToList(copy, db.context)], example[0]).toEqual([plan.type, planToList(plan, db.context)]);
  }
});

test.each(["0.0 * -1.0", "makepoint(0.1 + 0.2, 1 / 3)", "[const longint value 5]", "1 / 0"])(
  "the constant %s comes back exactly",
  (text) => {
    const plan = planOf(text);
    expect(planFromPlain(sent(plan), db.context).value).toEqual(plan.value);
  },
);

test("objects of the receiver take over no attribute, option or parameter", async () => {
  const plain = sent(
    planOf("intstream(1, 3) namedtransformstream[N] filter[fun(t: TUPLE) attr(t, N) > 1] sortby[N desc] extract[N]"),
  );
  const other = await sessionWith({});
  await other.run("let N = 1;\nlet desc = 1;\nlet t = 1;");
  expect(evaluate(planFromPlain(plain, other.context), other.context)).toBe(3);
});

test("an operator that the receiver lacks is named", async () => {
  const sender = await sessionWith({ operators: [twice()] });
  const plain = sent(planOf("intstream(1, 3) use[twice(.)] count", sender), sender);
  expect(() => planFromPlain(plain, db.context)).toThrow("the operator twice of Mine is not loaded here");
});
