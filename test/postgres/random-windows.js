// Generated queries with window functions and ordered aggregates, on a table w of `ROWS`.
import { Random } from "../../bench/random.ts";

/** The select list over n, which counts from 1. The partitions by p differ widely in size. */
export const ROWS = `n as id,
  nullif(n * 7 % 5, 3) as g,
  case when n % 3 > 0 then 0 when n % 2 = 0 then 1 else n % 23 end as p,
  nullif(n * 7919 % 41, 7) - 9 as k,
  case when n % 11 > 0 then (n * 31 % 67)::float8 * 0.25 end as x,
  case n % 29 when 1 then 'NaN'::float8 when 2 then 'Infinity'::float8 when 3 then '-Infinity'::float8
    when 4 then null else (n * 13 % 19)::float8 end as odd,
  case when n % 13 <> 0 then 'n' || (n * 613 % 17) end as s,
  case when n % 17 <> 0 then timestamp '2020-01-01' + (n * 37 % 101) * interval '24 hours' end as d,
  nullif(n % 4, 3) = 1 as b`;

const ANY_ORDER = [
  "count(*)",
  "count(x)",
  "sum(k)",
  "sum(x)",
  "avg(k)",
  "min(x)",
  "max(k)",
  "max(odd)",
  "min(s)",
  "max(d)",
  "bool_and(b)",
  "bool_or(b)",
  "var_samp(x)",
  "stddev_pop(k)",
  "covar_pop(x, k)",
  "covar_samp(x, k)",
  "regr_count(x, k)",
  "regr_avgx(x, k)",
  "regr_sxy(x, k)",
  "regr_slope(x, id)",
  "regr_intercept(x, id)",
  "corr(id * id, id)",
  "sum(9007199254740993 + id)",
  "count(*) filter (where b)",
  "sum(k + id) filter (where x > 5)",
];
const RANKS = ["rank()", "dense_rank()", "percent_rank()", "cume_dist()"];
const IN_ORDER = [
  "row_number()",
  "ntile(3)",
  "ntile(40)",
  "ntile(g + 1)",
  "lag(x)",
  "lead(s)",
  "lag(k, 3, -1)",
  "lead(d, 20)",
  "lag(s, g, 'none')",
  "lead(k, k, x)",
  "lag(id, -2, id)",
  "first_value(x)",
  "last_value(s)",
  "nth_value(k, 2)",
  "nth_value(id, g + 1)",
  "string_agg(s, '/')",
];

export class WindowMaker {
  constructor(seed) {
    this.random = new Random(seed);
  }

  pick(...choices) {
    return this.random.pick(choices);
  }

  direction() {
    return this.pick("", "", " desc", " nulls first", " desc nulls first");
  }

  frame(unit, offsets) {
    const bounds = ["unbounded preceding", "? preceding", "current row", "? following", "unbounded following"];
    const from = this.random.int(0, 3);
    const to = this.random.int(Math.max(from, 1), 4);
    const [start, end] = [from, to].map((at) => bounds[at].replace("?", this.pick(...offsets)));
    const excluded = this.pick("", "", "", " exclude current row", " exclude group", " exclude ties");
    return `${unit} between ${start} and ${end}${excluded}`;
  }

  call() {
    const partition = this.pick("", "", "partition by p", "partition by g", "partition by s, b", "partition by id % 7");
    const keys = () =>
      this.pick(["k"], ["x"], ["s"], ["odd"], ["d", "b"], ["g", "k"]).map((key) => key + this.direction());
    const counts = ["0", "1", "2", "7", "30", "1000"];
    const over = (call, order, frame = "") =>
      `${call} over (${partition} ${order.length > 0 ? `order by ${order.join(", ")}` : ""} ${frame})`;
    const aggregate = this.pick(...ANY_ORDER);
    switch (this.random.int(0, 6)) {
      case 0:
        return over(this.pick(aggregate, ...RANKS), this.pick([], keys(), keys()));
      case 1:
        return over(aggregate, keys(), this.frame("groups", counts));
      case 2:
      case 3: {
        const [key, ...offsets] = this.pick(
          ["k", "0", "1", "5", "100"],
          ["id", "1", "9"],
          ["x", "0.25", "3", "1.6"],
          ["odd", "2", "0", "'Infinity'"],
          ["d", "interval '36 hours'", "'7 days'", "interval '1 month'"],
        );
        return over(aggregate, [key + this.direction()], this.frame("range", offsets));
      }
      case 4:
        return over(aggregate, [...keys(), "id"], this.frame("rows", counts));
      default:
        return over(this.pick(...IN_ORDER), [...keys(), "id"], this.pick("", this.frame("rows", counts)));
    }
  }

  query() {
    const calls = Array.from({ length: this.random.int(1, 3) }, () => this.call());
    return `select id, ${calls.join(", ")} from w ${this.pick("", "", "where id % 5 > 0", "where id < 4")}`;
  }

  grouping() {
    const down = () => this.pick("", " desc");
    const fraction = () => this.pick("0", "0.1", "0.5", "0.75", "1");
    const aggregate = () =>
      this.pick(
        this.pick(...ANY_ORDER),
        `percentile_cont(${fraction()}) within group (order by ${this.pick("x", "k")}${down()})`,
        `percentile_disc(${fraction()}) within group (order by ${this.pick("x", "s", "d", "odd")}${down()})`,
        `mode() within group (order by ${this.pick("k", "s", "b")}${down()}) filter (where id > 9)`,
        `string_agg(s, ${this.pick("', '", "k::text")} order by x${this.direction()}, id)`,
        `string_agg(distinct s, '' order by s${down()})`,
        `${this.pick("rank", "dense_rank", "percent_rank", "cume_dist")}(4) within group (order by k${this.direction()})`,
        "regr_r2(x, id)",
      );
    const key = this.pick("", "p", "g", "s");
    return `select ${[key || "0", aggregate(), aggregate()].join(", ")} from w ${key && `group by ${key}`}`;
  }
}
