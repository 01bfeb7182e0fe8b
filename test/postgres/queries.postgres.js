import { test } from "vitest";
import { QueryMaker, randomTables } from "../optimizer/random-queries.js";
import { seeds, terzoInProcess, useJudge } from "./judge.js";

const judge = useJudge();
const terzo = terzoInProcess();

test.each(seeds(8))("generated queries on small tables, seed %i", async (seed) => {
  for (const { name, constant, sql } of randomTables(1000 + seed)) {
    await judge.both(
      terzo,
      `let_ ${name} = ${constant}`,
      `drop table if exists ${name}; ${sql.replace(" or replace", "")}`,
    );
  }
  const maker = new QueryMaker(1000 + seed);
  const queries = Array.from({ length: 100 }, () => maker.next());
  await judge.expectAgreement(terzo, queries, { share: 0.85, maySkip: /FULL JOIN is only supported/ });
});
