import { beforeAll, test } from "vitest";
import { ERRORS, GUARDED, QUERIES, TABLES, VALUES } from "../optimizer/postgres-answers.js";
import { terzoInProcess, useJudge } from "./judge.js";

const judge = useJudge();
const terzo = terzoInProcess();

beforeAll(async () => {
  for (const [name, sql] of Object.entries(TABLES))
    await judge.both(terzo, `let ${name} = ${sql}`, `create table ${name} as ${sql}`);
});

const queriesOf = (table) => table.map(([sql]) => sql);

test("values", () =>
  judge.expectAgreement(
    terzo,
    VALUES.map(([value]) => `select (${value})::text`),
    { share: 1 },
  ));
test("queries", () => judge.expectAgreement(terzo, queriesOf(QUERIES), { share: 1 }));
test("errors", () => judge.expectAgreement(terzo, queriesOf(ERRORS), { share: 0 }));

// PostgreSQL promises no order of evaluation, and fails on some of these.
test("guards", () =>
  judge.expectAgreement(terzo, queriesOf(GUARDED), { share: 0.4, maySkip: /invalid input syntax|out of range/ }));
