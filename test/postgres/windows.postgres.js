import { afterAll, beforeAll, describe, test } from "vitest";
import { BATCH_ROWS } from "../../core/index.ts";
import { Master } from "../support/cluster.js";
import { seeds, terzoInProcess, useJudge } from "./judge.js";
import { ROWS, WindowMaker } from "./random-windows.js";

const judge = useJudge();

const SIZES = { w: 300, big: 3 * BATCH_ROWS + 77 };

beforeAll(async () => {
  for (const [name, rows] of Object.entries(SIZES))
    await judge.postgres(`create table ${name} as select ${ROWS} from generate_series(1, ${rows}) numbers (n)`);
  await judge.postgres(`
    create function middle(numbers float8[]) returns float8 immutable
      return (select percentile_cont(0.5) within group (order by n) from unnest(numbers) n);
    create aggregate median (float8) (sfunc = array_append, stype = float8[], finalfunc = middle);
    create function better(best float8[], value float8, key float8) returns float8[] immutable strict
      return case when cardinality(best) = 0 or key > best[2] then array[value, key] else best end;
    create function head(best float8[]) returns float8 immutable return best[1];
    create aggregate arg_max (float8, float8) (sfunc = better, stype = float8[], finalfunc = head, initcond = '{}')`);
});

async function create(terzo, name, store = "") {
  const rows = `select ${ROWS} from generate_series(1, ${SIZES[name]}) numbers (n)`;
  await terzo(`let ${name}${store && "Rows"} = ${rows}`);
  if (store) await terzo(`let ${name} = ${name}Rows ${store}`);
}

const QUERIES = [
  "select id, sum(k) over a, rank() over b, max(x) over (b rows 2 preceding) from w window a as (partition by g), b as (a order by id)",
  "select g, sum(k), rank() over (order by sum(k) desc), sum(sum(k)) over (order by g) from w group by g having count(*) > 1",
  "select id, r from (select id, g, row_number() over (partition by g order by x desc, id) as r from w) z where r <= 2 and g > 0",
  "select id, r from (select id, count(*) over (partition by g) as r from w) z where id < 9",
  "select id, rank() over a, percent_rank() over a, cume_dist() over a, row_number() over (order by odd desc, id) from w window a as (order by x nulls first)",
  "select distinct g, count(*) over (partition by g) from w",
  "select distinct on (g) g, id from w order by g, lag(id) over (order by k, id) desc, id",
  "select id from w order by rank() over (order by x desc), id limit 7",
  "select id, x - lag(x) over (order by id), 100 * x / sum(x) over () from w",
  "select id, (select max(r) from (select rank() over (order by k) as r from w b where b.g = a.g) z) from w a",
  "select id, (select max(r) from (select sum(b.k + a.k) over (order by b.id) as r from w b where b.id < a.id) z) from w a where id < 40",
  "select id, sum((select max(b.k) from w b where b.p = a.p)) over (order by id) from w a",
  "select id, case when rank() over (order by id) < 3 then (select b.k from w b where b.id = a.id + 1) end from w a",
  "select id, row_number() over (order by id) in (select k from w) from w",
  "select id, generate_series(1, 2), count(*) over () from w where id < 4",
  "select a.id, b.id, dense_rank() over (partition by a.g order by b.s) from w a join w b on a.k = b.id",
  "select count(*) over (), row_number() over (), lag(1) over (), sum(2) over (partition by 1 order by 1)",
  "select count(*), max(c) from (select count(*) over (partition by g) as c from w where id < 0) z",
  "select id, lag(null::int, 1, 3) over a, lead(k, null) over a, ntile(null) over a, nth_value(k, null) over a from w window a as (order by id)",
  "select id, first_value(id) over (order by k, id groups between 1 following and 3 following exclude ties) from w",
  "select id, sum(k) over (order by d - timestamp '2020-02-01' range between '48 hours' preceding and '1 hour' preceding) from w",
  "select id, sum(k) over (order by id rows between 9007199254740991 preceding and 3000000000 following) from w",
  "select id, median(x) over (partition by g order by id rows between 3 preceding and 2 following exclude current row) from w",
  "select id, median(k) over (partition by p), median(x) over (order by k), arg_max(x, id * 7 % 301) over (order by k groups 1 preceding) from w",
  "select id, median(x) over (partition by p order by k groups between 2 preceding and 3 following exclude ties) from w",
  "select id, median(k) over (order by id rows between 30 following and 45 following), median(k) over (order by x) from w",
  "select p, median(x), arg_max(x, id * 7 % 301) from w group by p",
];

const ERRORS = [
  "select rank() from w",
  "select rank(1) over () from w",
  "select abs(k) over () from w",
  "select sum(rank() over ()) from w",
  "select sum(rank() over ()) over () from w",
  "select rank() over (order by rank() over ()) from w",
  "select id from w where rank() over () = 1",
  "select g from w group by g having rank() over () = 1",
  "select rank() over () as r from w group by r",
  "select g, sum(k) over () from w group by g",
  "select rank() filter (where b) over () from w",
  "select rank() over nowhere from w",
  "select 1 from w window a as (), a as ()",
  "select rank() over (a partition by g) from w window a as ()",
  "select rank() over (a order by g) from w window a as (order by k)",
  "select sum(k) over (a) from w window a as (rows 1 preceding)",
  "select sum(k) over (groups 1 preceding) from w",
  "select sum(k) over (order by g, k range 1 preceding) from w",
  "select sum(k) over (order by s range 1 preceding) from w",
  "select sum(k) over (order by d range 1 preceding) from w",
  "select sum(k) over (order by id rows k preceding) from w",
  "select sum(k) over (order by id rows -1 preceding) from w",
  "select sum(k) over (order by id rows null preceding) from w",
  "select sum(k) over (order by x range 'NaN' preceding) from w",
  "select sum(k) over (order by id rows between current row and 1 preceding) from w",
  "select ntile(0) over () from w",
  "select nth_value(k, 0) over () from w",
  "select lag(k, 1, s) over () from w",
  "select mode() within group (order by k) over () from w",
  "select percentile_cont(2) within group (order by k) from w",
];

/** PostgreSQL takes linear time for these. */
const LARGE = [
  "rank() over (partition by p order by k)",
  "sum(k) over (order by id)",
  "count(x) over (partition by p order by id desc rows between 5 following and unbounded following)",
  "sum(k) over (order by id range between 20000 preceding and 17000 following)",
  "length(max(s) over (partition by p))",
  `lag(k, ${BATCH_ROWS + 1}, 0) over (order by s, id)`,
  "ntile(7) over (order by x, id) + dense_rank() over (order by x)",
].map((call) => `select count(v), sum(v * (id % 97)) from (select id, ${call} as v from big) z`);

function compare(terzo, offset, count, store) {
  beforeAll(() => create(terzo, "w", store));
  test("chosen queries", () => judge.expectAgreement(terzo, QUERIES, { share: 1 }));
  test.each(seeds(1))("generated queries, seed %i", (seed) => {
    const maker = new WindowMaker(10 * seed + offset);
    const queries = Array.from({ length: count }, (_, i) => (i % 5 ? maker.query() : maker.grouping()));
    return judge.expectAgreement(terzo, queries, { share: 1 });
  });
}

function terzoAsProcess(options) {
  let master;
  beforeAll(async () => {
    master = await Master.start(options);
  });
  afterAll(() => master?.remove());
  return (command) => master.run(command);
}

describe("relations", () => {
  const terzo = terzoInProcess({ memory: 2 ** 20 });
  compare(terzo, 0, 150);
  test("errors", () => judge.expectAgreement(terzo, ERRORS, { share: 0 }));
  test("partitions that memory does not hold", async () => {
    await create(terzo, "big");
    await judge.expectAgreement(terzo, LARGE, { share: 1 });
  });
});

describe("relations, in tiny batches on three threads", () => {
  const env = { TERZO_TEST_BATCH_ROWS: "8", TERZO_TEST_MORSEL_ROWS: "20" };
  compare(terzoAsProcess({ servers: 0, flags: ["--threads", "3"], env }), 1, 40);
});

describe("flists on 2 servers", () => compare(terzoAsProcess({ servers: 2 }), 2, 30, "feed spread[; G, TRUE;]"));
