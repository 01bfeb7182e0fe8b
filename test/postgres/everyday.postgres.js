import { beforeAll, describe, test } from "vitest";
import { Random } from "../../bench/random.ts";
import { randomTables } from "../optimizer/random-queries.js";
import { seeds, terzoInProcess, terzoOnServers, useJudge } from "./judge.js";
import {
  GRAPHS,
  GROUPINGS,
  groupingSets,
  ON_COLUMNS,
  RECURSIONS,
  TABLE_FUNCTIONS,
  WITH_PARAMETERS,
  WRONG_RECURSIONS,
} from "./query-lists.js";

const judge = useJudge();
const [SEED] = seeds(1);
const TABLES = randomTables(2000 + SEED);

beforeAll(async () => {
  for (const { sql } of TABLES) await judge.postgres(sql.replace(" or replace", ""));
  for (const [name, , sql] of GRAPHS) await judge.postgres(`create table ${name} as ${sql}`);
});

/** `spread` gives what turns a relation into an flist. */
function compare(terzo, generated, spread) {
  beforeAll(async () => {
    for (const [name, key, value] of [...TABLES.map((each) => [each.name, each.key, each.constant]), ...GRAPHS]) {
      await terzo(`let ${name}${spread ? "Rows" : ""} = ${value}`);
      if (spread) await terzo(`let ${name} = ${name}Rows ${spread(key)}`);
    }
  });
  const agree = (queries, options) => judge.expectAgreement(terzo, queries, { share: 1, ...options });
  const many = (make) => {
    const random = new Random(SEED + generated);
    return Array.from({ length: generated }, () => make(random));
  };
  test("recursion", () => agree(RECURSIONS));
  test("wrong recursion", () => agree(WRONG_RECURSIONS, { share: 0 }));
  test("grouping sets", () => agree([...GROUPINGS, ...many(groupingSets)]));
  test("functions of strings and times", () => agree(ON_COLUMNS));
  test("functions in from", () => agree(TABLE_FUNCTIONS));
}

describe("relations", () => {
  const terzo = terzoInProcess();
  compare(terzo, 60);
  test("parameters", () => {
    const queries = WITH_PARAMETERS.flatMap(([sql, ...lists]) => lists.map((params) => ({ sql, params })));
    return judge.expectAgreement(terzo, queries, { share: 0.9 });
  });
});

describe("flists on 2 servers", () => {
  const terzo = terzoOnServers();
  beforeAll(() => terzo(`query sqlbroadcastlimit(${SEED % 2 ? 0 : 300})`));
  compare(terzo, 15, (key) => `feed spread[; ${key}, TRUE;] hadoopMap[DLO; . consume]`);
});
