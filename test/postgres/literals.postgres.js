import { describe, test } from "vitest";
import { seeds, terzoInProcess, useJudge } from "./judge.js";
import { FUNCTION_KINDS } from "./random-functions.js";
import { LiteralMaker } from "./random-literals.js";

const judge = useJudge();
const terzo = terzoInProcess();

const FIELDS = "millennium century decade year quarter month day hour minute second milliseconds microseconds".split(
  " ",
);
const MOMENT_FIELDS = [...FIELDS, ..."week dow isodow doy isoyear epoch".split(" ")];

/** The value as a column, so that the operator computes with it and not the binder. */
const asColumn = (value, expression) => `select ${expression} from (values (${value}), (null)) v (x)`;

const KINDS = {
  intervals: (m) => `select (${m.interval()})::text`,
  "intervals added to timestamps": (m) => `select timestamp '2020-01-31 10:00' ${m.pick(["+", "-"])} ${m.interval()}`,
  "fields of intervals": (m) => `select extract(${m.pick([...FIELDS, "epoch"])} from ${m.interval()})`,
  "multiples of intervals": (m) =>
    `select (${m.interval()} ${m.pick(["* 3", "* -1.5", "/ 2", "* 0.25"])})::interval(3)::text`,
  "intervals in a column": (m) => asColumn(`'${m.intervalText()}'`, "x::interval(3)"),
  timestamps: (m) =>
    `select '${m.timestampText()}'::${m.pick(["date", "timestamp", "timestamptz", "timestamp(0)", "timestamptz(2)"])}${m.maybe("::text")}`,
  "timestamps in a column": (m) =>
    asColumn(`'${m.timestampText()}'`, `x::${m.pick(["date", "timestamp", "timestamptz", "timestamp(1)"])}`),
  "fields of timestamps": (m) => `select extract(${m.pick(MOMENT_FIELDS)} from timestamp '${m.timestampText()}')`,
  "truncated timestamps": (m) =>
    `select date_trunc('${m.pick([...FIELDS.slice(2), "week"])}', timestamp '${m.timestampText()}')`,
  "differences of timestamps": (m) =>
    asColumn(
      `timestamp '${m.timestampText()}' - timestamp '2020-06-15 12:30:15.25'`,
      m.pick([
        `extract(${m.pick([...FIELDS, "epoch"])} from x)`,
        `date_trunc('${m.pick(FIELDS)}', x)`,
        "x::text",
        "-x",
        "x * 2",
        "x::interval hour",
      ]),
    ),
  "time zones": (m) =>
    `select ${m.pick(["timestamp", "timestamptz"])} '2021-${m.pick(["03-28", "10-31", "03-14", "11-07"])} ${m.two(8)}:30' at time zone ${m.pick(["'UTC'", "'Europe/Berlin'", "'America/New_York'", "'UTC+3'", "'-02:30'", "interval '2 hours'"])}`,
  "rounded decimals": (m) => {
    const places = m.random.int(-2, 4);
    const expression = m.pick([
      `round(x, ${places})`,
      `trunc(x, ${places})`,
      "round(x)",
      "trunc(x)",
      "x::int",
      "ceil(x)",
      `x::numeric(6, ${places})`,
      "round(x::float8)",
      "x::float8::int",
      "round(x * 3, 2)",
      "x::float8::text",
      "x::numeric(12, 2)::text",
    ]);
    return m.pick([asColumn(m.decimal(), expression), `select ${expression.replace(/\bx\b/, `(${m.decimal()})`)}`]);
  },
  "arithmetic on decimals": (m) =>
    `select (${m.decimal()} ${m.pick(["+", "-", "*", "%"])} (1${m.decimal().replace("-", "")}))${m.maybe("::text")}`,
  logarithms: (m) => {
    const [base, exponent] = [m.pick([2, 3, 5, 7, 10, 10]), m.random.int(0, 18)];
    return `select floor(${base === 10 ? "log10(" : `log(${base}, `}${BigInt(base) ** BigInt(exponent)})), power(10::float8, ${-exponent})`;
  },
  patterns: (m) =>
    `select '${m.word()}' ${m.maybe("not ")}${m.pick(["like", "ilike"])} '${m.pattern()}' ${m.maybe("escape 'X'")}`,
  strings: (m) => {
    const n = () => m.random.int(-2, 4);
    const call = m.pick([
      "upper(x)",
      "lower(x)",
      `left(x, ${n()})`,
      `right(x, ${n()})`,
      `substr(x, ${n()}, ${n()})`,
      `strpos(x, '${m.word().slice(0, 0)}a')`,
      "x::varchar(2)",
      "x::char(3) || '.'",
      "length(x::char)",
      "replace(x, '', 'a')",
      "btrim(x, 'aß😀')",
    ]);
    return asColumn(`'${m.word()}'`, call);
  },
  ...Object.fromEntries(Object.entries(FUNCTION_KINDS).map(([kind, make]) => [kind, (m) => `select ${make(m)}`])),
};

describe.each(seeds(2))("seed %i", (seed) => {
  test.each(Object.keys(KINDS))("%s", (kind) => {
    const maker = new LiteralMaker(100 * seed + Object.keys(KINDS).indexOf(kind));
    const queries = Array.from({ length: kind in FUNCTION_KINDS ? 60 : 150 }, () => KINDS[kind](maker));
    return judge.expectAgreement(terzo, queries, {
      exact: true,
      share: 0.15,
      mayRefuse: /fraction of a millisecond|has months or years/,
      maySkip: /timestamp out of range/,
    });
  });
});
