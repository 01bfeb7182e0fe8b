import { expect, test } from "vitest";
import { checkDefinitions } from "../../cli/testing/definitions.ts";
import { TestedSession } from "../../cli/testing/tested-session.ts";
import { aggregate, int, string } from "../../index.ts";
import { heading, pair, sessionWith, twice } from "../support/plug-ins.js";

async function failures(parts) {
  const db = await sessionWith(parts);
  const found = [];
  for await (const verdict of checkDefinitions(db.context.registry.plugIns[0], new TestedSession(db.session))) {
    if (verdict.status !== "passed") found.push(`${verdict.name}: ${verdict.reason}`);
  }
  return found;
}

const typed = (fields) => ({ types: [pair(fields)] });
const total = (merge, fields) =>
  aggregate({
    ...heading("total"),
    of: int,
    result: int,
    start: () => 0,
    step: (a, b) => a + b,
    merge,
    finish: Number,
    ...fields,
  });
const add = (a, b) => a + b;
const swapping = { pack: ({ a, b }) => [a, b], unpack: (numbers, at) => ({ a: numbers[at + 1], b: numbers[at] }) };

test("a correct algebra passes", async () => {
  expect(await failures({ ...typed(), operators: [total(add, { storedAs: int, anyOrder: true })] })).toEqual([]);
  const products = total(add, { of: [int, int], step: (sum, a, b) => sum + a * b, storedAs: int });
  expect(await failures({ operators: [products] })).toEqual([]);
});

test.each([
  [
    { operators: [twice({ example: ["twice(2)", "4.0"] })] },
    "example of twice: query twice(2)\nexpected 4.0\nbut got  4",
  ],
  [{ operators: [twice({ example: ["twice(x)", "4"] })] }, "example of twice: error: there is no object x"],
  [typed({ toList: ({ a, b }) => [b, a] }), "list form of type pair: (2 1) comes back as (1 2)"],
  [typed({ samples: ["(1)"] }), "list form of type pair: error: (1) is not a value of type pair"],
  [typed({ packing: swapping }), "storage of type pair: (1 2) comes back as (2 1)"],
  [
    typed({ compare: (x, y) => Math.abs(x.b - y.b) }),
    "order of type pair: compare says both (1 2) > (1 3) and (1 3) > (1 2)",
  ],
  [
    typed({ compare: (x, y) => (Math.abs(x.b - y.b) < 3 ? 0 : x.b - y.b) }),
    "order of type pair: compare says (0 5) = (1 3) and",
  ],
  [typed({ compare: (x, y) => x.a - y.a }), "hash of type pair: (1 2) and (1 3) are equal, but their hashes are not"],
  [
    typed({ toText: ({ a }) => `${a}`, fromText: (a) => ({ a: +a, b: 0 }) }),
    "text form of type pair: (1 2) comes back as (1 0)",
  ],
  [
    typed({ toPlain: ({ a }) => a, fromPlain: (a) => ({ a, b: a }) }),
    "plain form of type pair: (1 2) comes back as (1 1)",
  ],
  [{ operators: [total(Math.max)] }, "merge of total: merging the states of (-7) and"],
  [
    { operators: [total(add, { storedAs: int, toStored: Math.abs, fromStored: Number })] },
    "storedAs of total: storing and merging the states of",
  ],
  [
    { operators: [total(add, { storedAs: string })] },
    "storedAs of total: storing and merging the states of () and (-7 0 1 12 3):\n0 is not a value of type string",
  ],
  [
    { operators: [total(undefined, { step: (_, b) => b, anyOrder: true })] },
    "anyOrder of total: changing the order of",
  ],
])("finds: $1", async (parts, message) => {
  expect(await failures(parts)).toContainEqual(expect.stringContaining(`Mine: ${message}`));
});
