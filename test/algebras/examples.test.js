import { afterAll, beforeAll, expect, test } from "vitest";
import { builtInAlgebras } from "../../cli/built-in-algebras.ts";
import { readList, writeList } from "../../core/index.ts";
import { openSession } from "../support/session.js";

let session;
beforeAll(async () => {
  session = await openSession();
});
afterAll(() => session.close());

const examples = builtInAlgebras
  // These need data servers, and are run by the tests of the cluster.
  .filter(({ name }) => name !== "HadoopAlgebra")
  .flatMap((algebra) => (algebra.operators ?? []).map(({ name, example }) => [algebra.name, name, ...example]));

test.each(examples)("%s: the example of %s gives its result", async (_algebra, _name, expression, value) => {
  expect((await session.query(expression)).value).toBe(writeList(readList(value)));
});
