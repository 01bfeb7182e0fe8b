// Tables of several batches and blocks, with enough memory and with so little that joins, groupings and sorts spill.
import { afterAll, beforeAll, describe, test } from "vitest";
import { Random } from "../../bench/random.ts";
import { BATCH_ROWS } from "../../core/index.ts";
import { Master } from "../support/cluster.js";
import { seeds, terzoInProcess, useJudge } from "./judge.js";

const judge = useJudge();

/** The rows, and each attribute as an expression in n, which counts from 1. */
const TABLES = {
  big: [
    4 * BATCH_ROWS + 4500,
    {
      id: "n",
      k: "nullif(n * 7919 % 30011, 7)",
      g: "nullif(n % 13, 5)",
      x: `case when n % ${BATCH_ROWS} > 1 then (n * 31 % 1000)::float8 * 0.25 end`,
      s: "case when n % 101 <> 0 then 'name ' || (n * 613 % 20011) end",
      d: "timestamp '2020-01-01' + n * interval '7 minutes 0.25 seconds'",
      w: "9007199254740993 + n * 48271 % 5003",
      v: "case when n % 13 = 3 then 'none' else (n % 977)::text end",
    },
  ],
  mid: [
    2 * BATCH_ROWS + 1,
    { id: "2 * n", k: "nullif(n * 104729 % 40009, 11)", g: "n % 7", s: "'name ' || (n * 17 % 30011)" },
  ],
  one: [BATCH_ROWS, { id: "3 * n", k: "case when n > 1 then n end", g: "n % 3", s: "'name ' || n" }],
};

const definition = (attributes) => Object.entries(attributes).map(([name, value]) => `${value} as ${name}`);

beforeAll(async () => {
  for (const [name, [rows, attributes]] of Object.entries(TABLES)) {
    await judge.postgres(
      `create table ${name} as select ${definition(attributes)} from generate_series(1::bigint, ${rows}) numbers (n)`,
    );
  }
  await judge.postgres("analyze");
  await judge.postgres("set work_mem = '64MB'");
});

/** `store` gives what turns the relation into an flist. */
async function createTables(terzo, store) {
  for (const [i, [name, [rows, attributes]]] of Object.entries(TABLES).entries()) {
    await terzo(`let_ numbers = intstream(1, ${rows}) namedtransformstream[N] consume`);
    await terzo(`let ${name}${store ? "Rows" : ""} = select ${definition(attributes)} from numbers`);
    if (store) await terzo(`let ${name} = ${name}Rows ${store[i]}`);
  }
}

/** One query of each shape. Most reduce their many rows to a few that depend on all of them. */
function queriesFor(seed) {
  const random = new Random(seed);
  const pick = (...choices) => random.pick(choices);
  const border = () => random.int(1, 4) * BATCH_ROWS + random.int(-1, 1);
  const other = () => pick("mid", "one");
  const key = () => pick("a.k = b.k", "a.id = b.id", "a.s = b.s", "a.k = b.id and a.g <> b.g", "a.k + 1 = b.k");
  const where = () =>
    pick(
      `a.id <= ${border()}`,
      `a.id between ${border() - 9000} and ${border()}`,
      "a.s like '%1_7%' or a.x > 20",
      "a.g <> 3 and a.v::int > 100",
      "a.x is not null",
      "a.d >= '2020-03-20 15:30'",
      "a.w % 3 <> 1",
    );
  const digest = (sql) =>
    `select count(*), count(p), count(q), sum(p % 1009 * (q % 97)), min(p), max(q) from (${sql}) z (p, q)`;
  const sorted = (sql) => ({ sql, ordered: true });
  return [
    digest(`select id, k from big a where ${where()}`),
    ...["join", "left join", "right join", "full join"].map((join) =>
      digest(`select a.id, b.id from big a ${join} ${other()} b on ${key()}`),
    ),
    digest(`select a.id, c.id from big a join mid b on ${key()} left join one c on b.k = c.k where ${where()}`),
    digest(`select id, k from big a where ${pick("", "not")} exists (select 1 from ${other()} b where ${key()})`),
    digest(`select id, k from big where k ${pick("", "not")} in (select k from ${other()} where k is not null)`),
    digest(
      `select count(*), ${pick("sum(id)", "max(length(s))", "count(distinct g)")} from big a where ${where()} group by ${pick("k", "s", "k, g", "w", "d")}`,
    ),
    digest(
      `select k, g from big ${pick("union", "intersect", "except", "except all", "intersect all")} select k, g from mid`,
    ),
    digest(
      `select distinct on (${pick("k) k, id from big order by k", "s) length(s), id from big order by s")}, x desc, id`,
    ),
    `select g, count(distinct k), sum(x), avg(k), min(s), max(d), max(w), stddev(x), extract(epoch from sum(d - timestamp '2020-06-01')) from big a where ${where()} group by g`,
    `select date_trunc('week', d), sum(extract(second from d)), count(s) from big group by 1`,
    sorted(
      `select id, s, x, w from big order by ${pick("s", "x desc", "k nulls first", "w desc, s")}, id limit 5 offset ${border() - 2}`,
    ),
    sorted(`select id, s from big where id > ${border() - 20_000} order by s desc, id`),
  ];
}

function compare(terzo, offset, store) {
  beforeAll(() => createTables(terzo, store));
  test.each(seeds(2))("seed %i", (seed) =>
    judge.expectAgreement(terzo, queriesFor(10 * seed + offset), { share: 0.85, maySkip: /invalid input syntax/ }),
  );
}

describe("relations", () => compare(terzoInProcess(), 0));
describe("relations, with little memory", () => compare(terzoInProcess({ memory: 2 * 2 ** 20 }), 1));

describe("flists on 2 servers, with little memory", () => {
  let master;
  beforeAll(async () => {
    master = await Master.start({ servers: 2, flags: ["--memory", "4M"] });
    await master.run("query sqlbroadcastlimit(200000)");
  });
  afterAll(() => master?.remove());
  const objects = "hadoopMap[DLO; . consume]";
  compare((command) => master.run(command), 2, [
    `feed spread[; K, TRUE;] ${objects}`,
    "feed spread[; Id, TRUE;]",
    `feed spread[; K, TRUE;] ${objects}`,
  ]);
});
