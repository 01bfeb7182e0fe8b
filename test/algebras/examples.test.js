import { afterAll, beforeAll, expect, test } from "vitest";
import { builtInAlgebras } from "../../api/built-in-algebras.ts";
import { checkDefinitions } from "../../cli/testing/definitions.ts";
import { TestedSession } from "../../cli/testing/tested-session.ts";
import { openSession } from "../support/session.js";

let db;
beforeAll(async () => {
  db = await openSession();
});
afterAll(() => db.close());

// Its examples need data servers, and are run by the tests of the cluster.
const algebras = builtInAlgebras.filter(({ name }) => name !== "HadoopAlgebra");

test.each(algebras)("$name: the examples give their results and the laws hold", async (algebra) => {
  const verdicts = [];
  for await (const verdict of checkDefinitions(algebra, new TestedSession(db.session))) verdicts.push(verdict);
  expect(verdicts.length).toBeGreaterThanOrEqual(algebra.operators?.length ?? 0);
  expect(verdicts.filter(({ status }) => status !== "passed")).toEqual([]);
});
