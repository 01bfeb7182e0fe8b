// Queries on the tables of `randomTables` and on those below, which PostgreSQL and Terzo must answer alike.

/** Each is a name, the attribute that it is spread by, and the query that gives its rows. */
export const GRAPHS = [
  [
    "staff",
    "Id",
    "select n as id, nullif(n / 4 - (n % 4) / 4, 0)::int as boss, 'p' || n as name from generate_series(1, 90) g (n)",
  ],
  [
    "edges",
    "Src",
    "select n % 23 as src, n * n % 29 as dst, n % 5 + 0.5::float8 as cost from generate_series(1, 50) g (n)",
  ],
];

const counting = (rest) => `with recursive c (n) as (select 1 union all select n + 1 from c where n < 6) ${rest}`;
const reaching = (step) => `with recursive w (v) as (select 2 union ${step}) select * from w`;

export const RECURSIONS = [
  counting("select * from c"),
  counting("select sum(a.n * b.n) from c a join c b on a.n <= b.n"),
  counting("select a from r where a in (select n from c where n > 2)"),
  counting(
    ", d (m) as (select n from c union all select m * 2 from d where m < 20) select m, count(*) from d group by m",
  ),
  "with recursive c (n) as (select 1 union all select n + 1 from c) select * from c limit 7",
  "with recursive c as (select 1 as n union select 2) select * from c",
  "with recursive f (a, b) as (values (0::bigint, 1::bigint) union all select b, a + b from f where b < 1e12) select max(a), count(*) from f",
  "with recursive c (n) as (select a from r union all select n + 2 from c where n < 4) select * from c",
  "with recursive c (n, m) as (select a, b from r union select m, n from c) select * from c",
  "with recursive c (n) as (select a from e union all select n + 1 from c) select count(*) from c",
  "with recursive c (n) as (select 1 union all select 2 union all select n + 2 from c where n < 7) select * from c",
  "with recursive c (d) as (select timestamp '2024-01-31' union all select d + interval '1 month' from c where d < '2024-06-01') select d::text from c",
  `with recursive down as (
     select id, name::text as path, 0 as depth from staff where boss is null
     union all select s.id, path || '/' || s.name, depth + 1 from staff s join down d on s.boss = d.id)
   select * from down`,
  `with recursive up (id, above) as (select id, boss from staff union all select u.id, s.boss from up u, staff s where s.id = u.above)
   select above, count(*) from up group by above`,
  `with recursive p (v, cost, hops) as (select 2, 0::float8, 0 union all select dst, p.cost + e.cost, hops + 1 from p join edges e on v = src where hops < 4)
   select v, min(cost) from p group by v`,
  "with recursive tc (a, b) as (select src, dst from edges union select a, dst from tc join edges on b = src) select count(*), sum(a * b) from tc",
  "with recursive cheap as (select * from edges where cost < 4), w (v) as (select 2 union select dst from w, cheap where v = src) select * from w",
  `with recursive p (v, path) as (select 2, array[2] union all select dst, path || dst from p join edges on v = src where not dst = any (path) and cardinality(path) < 5)
   select array_to_string(path, '>') from p`,
  reaching("select dst from w join edges on v = src"),
  reaching("select dst from w left join edges on v = src"),
  reaching("select dst from edges join (select v from w where v <> 7) x on v = src"),
  reaching("select (select max(dst) from edges where src = v) from w"),
  reaching("select dst from w, lateral (select dst from edges where src = v order by cost, dst limit 1) x"),
  reaching("select dst from w join edges on v = src where not exists (select 1 from r where a = dst and b > 3)"),
  reaching("select g from w, generate_series(v, least(v + 2, 9)) g"),
  reaching("(with x as (select v from w) select (a.v + b.v) % 11 from x a, x b)"),
  reaching(
    "(with recursive i (k) as (select 1 union all select k + 1 from i where k < 3) select (v * k) % 17 from w, i)",
  ),
  "select id, (with recursive up (at) as (select s.boss union all select boss from up join staff on id = at) select count(at) from up) from staff s",
  "select a, n from r, lateral (with recursive c (n) as (select 1 union select n + 1 from c where n < r.a) select n from c) x",
];

export const WRONG_RECURSIONS = [
  "with recursive c (n) as (select n from c union all select 1) select * from c",
  "with recursive c (n) as (select n from c) select * from c",
  "with recursive c (n) as (select 1 union all select a.n from c a, c b) select * from c",
  "with recursive c (n) as (select 1 intersect select n from c) select * from c",
  "with recursive c (n) as (select 1 union all select n, n from c) select * from c",
  "with recursive c (n) as (select 1 union all select n from c order by 1) select * from c",
  "with c (n) as (select 1 union all select n from c) select * from c",
];

/** Seeded queries with grouping sets, over a table with rows, a join and an empty table. */
export function groupingSets(random) {
  const pick = (...choices) => random.pick(choices);
  const some = (least, most, make) => Array.from({ length: random.int(least, most) }, make);
  const [from, keys] = pick(
    ["r", ["a", "b", "s", "a + b", "d"]],
    ["r", ["a", "b", "x > 1", "length(s)"]],
    ["r join t on r.b = t.b", ["a", "k", "t", "r.b"]],
    ["r where a > 100", ["a", "b"]],
    ["e", ["a", "s"]],
  );
  const used = new Set();
  const key = () => {
    const chosen = pick(...keys);
    used.add(chosen);
    return chosen;
  };
  const unit = () => pick(key, key, () => `(${some(2, 2, key)})`)();
  const element = (depth) =>
    pick(
      key,
      () => `rollup (${some(1, 3, unit)})`,
      () => `cube (${some(1, 2, unit)})`,
      () => (depth > 0 ? "()" : `grouping sets (${some(1, 3, () => pick(unit, () => element(1))())})`),
    )();
  const clause = `${pick("", "", "distinct ")}${some(1, 2, () => element(0))}`;
  const aggregate = () =>
    pick("count(*)", "sum(a)", "avg(x)", "min(s)", "count(distinct a)", "count(x) filter (where a > 0)", "stddev(x)");
  const marks = used.size > 0 ? some(0, 1, () => `grouping(${some(1, 2, () => pick(...used))})`) : [];
  const having = pick("", "", "count(*) > 1", ...[...used].map((each) => `(${each}) is ${pick("", "not")} null`));
  const sql = `select ${[...used, ...marks, ...some(1, 3, aggregate)]} from ${from} group by ${clause} ${having && `having ${having}`}`;
  return pick(sql, sql, `select * from (${sql}) z (c) where c is not null`);
}

export const GROUPINGS = [
  "select count(*) from r group by ()",
  "select 1 from e group by grouping sets ((), ())",
  "select a, grouping(a) from r group by a",
  "select coalesce(s, 'all') as label, sum(a) from r group by rollup (s) order by grouping(s), 1, 2",
  "select a as k, count(*) from r group by rollup (k)",
  "select a, b, count(*) from r group by cube (1, 2) having grouping(a, b) in (1, 2)",
  "select a, (select count(*) from s where s.a = r.a) from r group by rollup (a)",
  "select k, (select count(*) from (select a from r where r.b = t.b group by rollup (a)) z) from t",
  "select distinct a from r group by cube (a, b)",
  "select a, b, sum(x), rank() over (partition by grouping(a, b) order by count(*)) from r group by rollup (a, b)",
  "select a, percentile_disc(0.5) within group (order by x), string_agg(s, '-' order by s) from r group by rollup (a)",
];

export const TABLE_FUNCTIONS = [
  "select * from generate_series(1, 5)",
  "select g from generate_series(10, 1, -4) g",
  "select * from generate_series(0, 1, 0.25) g (x)",
  "select * from generate_series(1, null) g",
  "select * from generate_series(3, 5) with ordinality g (n, at)",
  "select count(*), sum(g) from generate_series(1, 100000) g where g % 7 = 3",
  "select * from generate_series(timestamp '2024-01-31', '2024-07-01', interval '1 month')",
  "select g::date from generate_series(date '2024-02-27', date '2024-03-02', '1 day') g",
  "select a, g from r, generate_series(1, a) g",
  "select a, g, n from r cross join lateral generate_series(a, b) with ordinality x (g, n)",
  "select a, g from r left join generate_series(1, a) g on g > 2",
  "select a, g from r left join lateral generate_series(b, a) g on true",
  "select g, count(a) from generate_series(0, 5) g left join r on a = g group by g",
  "select g, h from generate_series(1, 4) g, generate_series(g, 4) h",
  "select a, (select sum(g) from generate_series(1, a) g) from r",
  "select a from r where exists (select 1 from generate_series(2, a) g where g = b)",
  "select a, generate_series(1, a) from r",
  "select * from generate_series(1, (select max(a) from r))",
  "select s, u from r, upper(s) u",
  "select a, unnest(array[]::int[] || array[a]::int[] || '{7,null}'::int[]) from r",
  "select * from unnest(array['a', null, 'b']) with ordinality",
  "select a, u, (array['x', s])[a] from r, unnest(array[a, b, 1.5]) u",
  "select (select count(*) from r tablesample bernoulli (100)), (select count(*) from r tablesample system (0))",
];

/** The operators compute these, on the servers too, where calls on constants are folded by the planner. */
export const ON_COLUMNS = [
  "select name, name ~ '^p[1-3]+$', name similar to 'p_', regexp_replace(name, '(\\d)', '<\\1>', 'g'), substring(name from '\\d$') from staff",
  "select a.s, t, a.s ~ t from r a, t where t !~ '[%_]'",
  "select (regexp_match(name, '(\\d)(\\d)?'))[2] as digit, count(*) from staff group by 1",
  "select piece, count(*) from staff, regexp_split_to_table(name, '') piece group by piece",
  "select id, m[1] from staff, regexp_matches(name, '[1-4]', 'g') m",
  "select s, u, n from r left join lateral unnest(string_to_array(s, 'b')) with ordinality x (u, n) on true",
  "select lpad(s, a::int, '*'), initcap(s), split_part(s, 'b', 1), concat_ws('-', s, a, null), format('%s: %L', a, s) from r",
  "select to_char(d, 'Dy DD Mon YYYY'), to_date(to_char(d, 'YYYYDDD'), 'YYYYDDD'), to_char(x, 'FM990.00'), to_timestamp(a * 1e8) from r",
  "select date_bin('10 days', d, timestamp '2000-01-01'), count(*) from r group by 1",
  "select d + a * interval '1 month 1 hour', d - b * interval '1.5 days', age(d, timestamp '1980-05-31 12:00')::text from r",
  "select d::timestamptz at time zone 'Asia/Tokyo', d::timestamp at time zone 'Europe/Berlin', d::time::text from r",
  "select d + (a || ' months ' || b || ' days')::interval, age(d, timestamp '1999-01-31') > '1 year', a * interval '1 month' between '30 days' and '2 mons' from r",
  "select a = any (v), b <> all (v), array_to_string(array_append(a || v, null), ',', '?') from r, (select array[k, b] from t union select null) x (v)",
  "select d::date - date '1999-01-01' + 1, round((d::date - date '1980-01-01') / 365.25, 1), (d::date - date '2000-01-01')::int from r",
];

/** Each query with the lists of values that it is run for. */
export const WITH_PARAMETERS = [
  ["select * from r where a = $1 or s = $2", [1, "ab"], [2, "' or true --"], [null, "é"], [0, null]],
  [
    "select id from staff where id between $1 and $2::int + 3 order by id limit $3 offset $4",
    [3, 9, 4, 1],
    [50, 60, 2, 0],
  ],
  [
    "select $1::int + 1, $2::text || s, $3::boolean, $4::numeric(5, 1) from r",
    [1, "x", true, 1.25],
    ["7", "", "f", "2"],
  ],
  ["select a from r where d >= $1 and x < $2", ["2000-01-31", 2.5], ["1999-01-01 10:00", 1]],
  ["select a from r where a = any ($1)", [[1, 2]], [[]], [[0, null]], ["{3,4}"]],
  ["select u, n from unnest($1::text[]) with ordinality x (u, n)", [["a", null, "b,c"]], [[]], [null], ['{x,"y z"}']],
  ["select a from r where a in ($1, $2) or s like $3", [1, 2, "a%"], [null, 7, "_"]],
  ["select name from staff where name ~ $1", ["^p1"], ["9$"], ["("]],
  [
    "select to_char(d, $1), date_trunc($2, d), d + $3::interval from r",
    ["YYYY", "month", "2 days"],
    ["Mon", "year", "1 month"],
  ],
  ["select sum(g) from generate_series(1, $1::int) g", [3], [100_000], [null]],
  [
    "with recursive c (n) as (select $1::int union all select n + 1 from c where n < $2) select sum(n) from c",
    [1, 5],
    [7, 9],
  ],
  ["select a + $1, count(*) from r group by a + $1 having count(*) > $2", [1, 0], [5, 1]],
  [
    "select id, lag(id, $1) over (order by id), sum(id) over (order by id rows $2 preceding) from staff",
    [1, 2],
    [3, 0],
  ],
  ["select coalesce(s, $1), case when a > $2 then $3 else s end from r", ["none", 1, "big"]],
];
