// Templates, bins and spans of time. Besides PostgreSQL's functions there are the most used of DuckDB's.

import { DAY, HOUR, MINUTE, midnightOf, SECOND } from "../../algebras/datetime/index.ts";
import { unitNamed } from "../../algebras/sql/index.ts";
import { type Context, UserError } from "../../core/index.ts";
import {
  constant,
  type Expression,
  FALSE,
  integer,
  not,
  stringOf,
  TRUE,
  test,
  UNTYPED,
} from "../logical/expressions.ts";
import { coerce, isCharacters, isNumber, literalText, unify } from "./coercion.ts";
import { clock } from "./date-functions.ts";
import { declare, NUMERIC, TIMESTAMPTZ, withTime } from "./declared.ts";
import { binaryOperation } from "./operators.ts";
import type { Caller, SqlFunction } from "./sql-function.ts";
import { CALENDAR_INTERVAL, computedInterval, intervalIn } from "./time-literals.ts";

const STRFTIME = new Map(
  `Y=YYYY y=YY m=MM d=DD H=HH24 I=HH12 M=MI S=SS f=US g=MS p=AM j=DDD b=Mon h=Mon B=FMMonth a=Dy A=FMDay G=IYYY V=IW u=ID
  -m=FMMM -d=FMDD -H=FMHH24 -I=FMHH12 F=YYYY-MM-DD T=HH24:MI:SS z=TZH:TZM %=%`
    .split(/\s+/)
    .map((pair) => pair.split("=") as [string, string]),
);

/** `%Y-%m` as `YYYY-MM`. */
function templateOf(format: Expression): Expression {
  const text = literalText(format);
  if (text === undefined) throw new UserError("a format with % that is not a constant is not supported");
  const parts = Array.from(text.matchAll(/%(-?.?)|[^%]+/gs), ([all, code]) => {
    if (code === undefined) return all.replace(/[\w"\\]+/g, (word) => `"${word.replace(/["\\]/g, "\\$&")}"`);
    if (STRFTIME.has(code)) return STRFTIME.get(code);
    throw new UserError(`${all} in a format is not supported`, {
      hint: `there are %${[...STRFTIME.keys()].join(" %")}`,
    });
  });
  // Empty quotes keep two keywords from being read as one.
  return stringOf(parts.join('""'));
}

const moment = (value: Expression, context: Context) => coerce(value, "instant", context);
const field = (value: Expression, name: string, call: Caller) => call("sqlextract", value, stringOf(name));
const monthNumber = (value: Expression, call: Caller) =>
  call("+", call("*", field(value, "year", call), integer(12)), field(value, "month", call));

function bin([given, source, from]: Expression[], call: Caller, context: Context): Expression {
  const length = isCharacters(given) ? coerce(given, "duration", context) : given;
  if (length.type === CALENDAR_INTERVAL)
    throw new UserError("a bin cannot have months or years", { hint: "date_trunc and time_bucket have them" });
  const [value, origin] = unify([source, from], "a bin", context).map((each) => moment(each, context));
  return declare(call("sqlbin", length, value, origin), withTime(value));
}

/** Weeks begin on Monday, and months count from January. */
function timeBucket([given, source, origin]: Expression[], call: Caller, context: Context): Expression {
  const length = isCharacters(given) ? coerce(given, "duration", context) : given;
  const { months = 0, days, time } = intervalIn(length) ?? {};
  if (months <= 0 || days || time || origin)
    return bin([length, source, origin ?? constant("instant", midnightOf(2000, 1, 3))], call, context);
  const value = moment(source, context);
  const passed = call("-", monthNumber(value, call), integer(12 * 2000 + 1));
  const within = call("mod", call("+", call("mod", passed, integer(months)), integer(months)), integer(months));
  const start = call("sqltruncate", value, stringOf("month"));
  return declare(call("sqladdmonths", start, call("-", integer(0), within)), withTime(value));
}

const MONTHS_IN: Record<string, number> = { month: 1, quarter: 3, year: 12, decade: 120 };
const LENGTHS: Record<string, number> = { day: DAY, hour: HOUR, minute: MINUTE, second: SECOND, millisecond: 1 };

/** The borders of the unit that lie between the two. */
function dateDiff([part, ...given]: Expression[], call: Caller, context: Context): Expression {
  const unit = unitNamed(literalText(part) ?? "") ?? "";
  const counted = (value: Expression) => {
    if (unit in MONTHS_IN)
      return call("div", call("-", monthNumber(value, call), integer(1)), integer(MONTHS_IN[unit]));
    if (!(unit in LENGTHS) && unit !== "week")
      throw new UserError(
        `date_diff takes one of ${[...Object.keys({ ...MONTHS_IN, ...LENGTHS }), "week"].join(", ")}`,
      );
    const start = call("sqltruncate", value, stringOf(unit === "week" ? "day" : unit));
    return call("/", call("-", start, constant("instant", 0)), constant("duration", LENGTHS[unit] ?? DAY));
  };
  const [from, to] = given.map((value) => counted(moment(value, context)));
  return unit === "week" ? call("div", call("-", to, from), integer(7)) : call("-", to, from);
}

const NOTHING = integer(0);
const INTERVAL_PARTS = ["years", "months", "weeks", "days", "hours", "mins", "secs"];

function makeInterval(args: Expression[], call: Caller, context: Context): Expression {
  const sum = (units: readonly Expression[], first: number) =>
    units
      .flatMap((unit, i) =>
        args[first + i] && args[first + i] !== NOTHING ? binaryOperation("*", unit, args[first + i], context) : [],
      )
      .reduce((total: Expression | undefined, part) => (total ? call("+", total, part) : part), undefined);
  const months = sum([integer(12), integer(1)], 0);
  const rest =
    sum(
      [7 * DAY, DAY, HOUR, MINUTE, SECOND].map((length) => constant("duration", length)),
      2,
    ) ?? constant("duration", 0);
  return months ? computedInterval(months, rest) : rest;
}

/** Each span holds its start and, unless it is empty, not its end. */
function overlaps(args: Expression[], call: Caller, context: Context): Expression {
  const spans = [args.slice(0, 2), args.slice(2)].map(([first, last]) => {
    const start = moment(first, context);
    const isLength = last.type === "duration" || last.type === CALENDAR_INTERVAL;
    const end = isLength ? binaryOperation("+", start, last, context) : moment(last, context);
    return {
      start: call("sqlleast", start, end),
      end: call("getMaxVal", start, end),
      isKnown: test("and", test("=", start, start), test("=", end, end)),
    };
  });
  const [a, b] = spans;
  // With an unknown end, a span is only known to hold its start.
  const before = (x: typeof a, y: typeof a) =>
    test("and", test("<", x.start, y.start), test("<=", x.end, y.start), x.isKnown, y.isKnown);
  const tied = test("and", test("=", a.start, b.start), not(test("and", a.isKnown, b.isKnown)));
  return not(test("or", before(a, b), before(b, a), tied));
}

const named = (names: string, template: string): SqlFunction => ({
  names,
  least: 1,
  build: ([value], call) => call("sqltochar", value, stringOf(template)),
});

export const TIME_FUNCTIONS: readonly SqlFunction[] = [
  { names: "date_bin", least: 3, build: bin },
  { names: "time_bucket", least: 2, most: 3, build: timeBucket },
  { names: "date_diff datediff", least: 3, build: dateDiff },
  { names: "overlaps", least: 4, build: overlaps },
  { names: "to_char", least: 2, build: (args, call) => call("sqltochar", ...args) },
  { names: "to_number", least: 2, build: (args, call) => declare(call("sqltonumber", ...args), NUMERIC) },
  { names: "to_date", least: 2, build: (args, call) => declare(call("sqltotime", ...args, FALSE), { name: "date" }) },
  {
    names: "to_timestamp",
    least: 1,
    most: 2,
    build: (args, call) =>
      declare(args[1] ? call("sqltotime", ...args, TRUE) : call("sqlfromepoch", ...args), TIMESTAMPTZ),
  },
  { names: "strftime", least: 2, build: ([value, format], call) => call("sqltochar", value, templateOf(format)) },
  {
    names: "strptime",
    least: 2,
    build: ([text, format], call) => declare(call("sqltotime", text, templateOf(format), TRUE), withTime(text)),
  },
  {
    names: "last_day",
    least: 1,
    build([value], call) {
      const next = call("sqladdmonths", call("sqltruncate", value, stringOf("month")), integer(1));
      return declare(call("-", next, constant("duration", DAY)), { name: "date" });
    },
  },
  named("dayname", "FMDay"),
  named("monthname", "FMMonth"),
  {
    names: "epoch_ms",
    least: 1,
    build: ([value], call) =>
      isNumber(value) || value.type === UNTYPED
        ? declare(call("sqlfromepoch", call("/", value, integer(SECOND))), withTime(value))
        : call(
            "real2int",
            call("sqlrint", call("*", call("sqlextractreal", value, stringOf("epoch")), integer(SECOND))),
          ),
  },
  {
    names: "age",
    least: 1,
    most: 2,
    build(args, call, context) {
      const moments = (args[1] ? args : [clock("today", context), ...args]).map((value) => moment(value, context));
      return computedInterval(call("sqlagemonths", ...moments), call("sqlagerest", ...moments));
    },
  },
  {
    names: "make_interval",
    least: 0,
    most: INTERVAL_PARTS.length,
    byName(given, args) {
      const odd = [...given.keys()].find((name) => INTERVAL_PARTS.indexOf(name) < args.length);
      if (odd)
        throw new UserError(`make_interval takes no ${odd} here`, { hint: `it has ${INTERVAL_PARTS.join(", ")}` });
      return INTERVAL_PARTS.map((name, i) => args[i] ?? given.get(name) ?? NOTHING);
    },
    build: makeInterval,
  },
];
