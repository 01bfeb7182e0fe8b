import { MINUTE } from "../../algebras/datetime/index.ts";
import {
  DATE_PARTS,
  INTERVAL_FIELDS,
  type Interval,
  isFractional,
  truncateInterval,
  type Unit,
  unitNamed,
} from "../../algebras/sql/index.ts";
import { type Context, UserError } from "../../core/index.ts";
import { constant, type Expression, integer, strictCall, stringOf } from "../logical/expressions.ts";
import { simplify } from "../logical/simplify.ts";
import { planOnce } from "../plan-draft.ts";
import { operatorCall } from "./calls.ts";
import { bindCast } from "./casts.ts";
import { cast, isCharacters, literalText } from "./coercion.ts";
import { declare, declaredOf, NUMERIC, TIMESTAMP, TIMESTAMPTZ, withTime } from "./declared.ts";
import type { SqlFunction } from "./sql-function.ts";
import { CALENDAR_INTERVAL, intervalConstant, intervalIn, momentLiteral, partsOfInterval } from "./time-literals.ts";

/** The part's usual name, and the instant or interval that it is taken from. */
function partOf(part: Expression, given: Expression, list: "fields" | "units", context: Context): [string, Expression] {
  const subject = isCharacters(given) || given.type.startsWith("#") ? cast(given, "instant", context) : given;
  const written = literalText(part)?.toLowerCase();
  if (written === undefined) throw new UserError("a date part that is not a constant string is not supported");
  const name = unitNamed(written) ?? written;
  const known = DATE_PARTS[["duration", CALENDAR_INTERVAL].includes(subject.type) ? "duration" : "instant"][list];
  if (known.includes(name)) return [name, subject];
  throw new UserError(`the date part ${written} is not supported for ${subject.type}`, {
    hint: `there are ${known.join(", ")}`,
  });
}

/** The places that PostgreSQL's `extract` gives a field. */
const SCALES: Record<string, number | undefined> = { second: 6, millisecond: 3, microsecond: 0, epoch: 6 };

function extract(part: Expression, given: Expression, context: Context): Expression {
  const [name, subject] = partOf(part, given, "fields", context);
  const interval = intervalIn(subject);
  if (interval) return constant(isFractional(name) ? "real" : "int", INTERVAL_FIELDS.get(name)?.(interval));
  if (subject.type === CALENDAR_INTERVAL) {
    const field = operatorCall("sqlintervalfield", [...partsOfInterval(subject), stringOf(name)], context);
    return isFractional(name) ? field : cast(field, "int", context);
  }
  const from = name === "epoch" ? inUtc(subject) : subject;
  return operatorCall(isFractional(name) ? "sqlextractreal" : "sqlextract", [from, stringOf(name)], context);
}

function truncate(part: Expression, given: Expression, context: Context): Expression {
  const [name, subject] = partOf(part, given, "units", context);
  const interval = intervalIn(subject);
  if (interval) return intervalConstant(truncateInterval(interval, name as Unit) as Interval);
  const result = operatorCall("sqltruncate", [subject, stringOf(name)], context);
  return result.type === "instant" ? declare(result, withTime(subject)) : result;
}

/** `now()` is the time on the machine's clock. */
const inUtc = (moment: Expression): Expression =>
  declaredOf(moment)?.name === "local time"
    ? strictCall("+", "instant", moment, constant("duration", new Date().getTimezoneOffset() * MINUTE + 0))
    : moment;

/** The zone's time for one in UTC, or the reverse. */
function moved(given: Expression, zone: Expression, toLocal: boolean, context: Context): Expression {
  const text = literalText(given);
  const moment =
    text === undefined ? cast(given, "instant", context) : momentLiteral(text, toLocal ? "timestamptz" : "timestamp");
  const result =
    zone.type === "duration"
      ? operatorCall(toLocal ? "+" : "-", [moment, zone], context)
      : operatorCall("sqltimezone", [moment, zone, constant("bool", toLocal)], context);
  return declare(result, toLocal ? TIMESTAMP : TIMESTAMPTZ);
}

/** Only what the query has made a `timestamp` is a zone's time. Any other instant is taken as UTC. */
const atTimeZone = (zone: Expression, given: Expression, context: Context): Expression =>
  moved(inUtc(given), zone, declaredOf(given)?.name !== "timestamp", context);

/** Read once for the whole query. */
export function clock(name: "now" | "today", context: Context): Expression {
  planOnce(context);
  const declared = name === "now" ? ({ name: "local time" } as const) : undefined;
  return simplify({ ...strictCall(name, "instant"), declared }, context);
}

/** For a keyword such as `current_date`. */
export const clockNamed = (word: string, context: Context): Expression | undefined =>
  /^(current_date|current_timestamp|localtimestamp)$/.test(word)
    ? clock(word === "current_date" ? "today" : "now", context)
    : undefined;

export const DATE_FUNCTIONS: readonly SqlFunction[] = [
  { names: "now", least: 0, build: (_, __, context) => clock("now", context) },
  {
    names: "extract",
    least: 2,
    build([part, subject], _, context) {
      const field = extract(part, subject, context);
      const scale = declaredOf(subject)?.name === "date" ? 0 : SCALES[unitNamed(literalText(part) ?? "") ?? "epoch"];
      return field.type === "real" ? declare(field, { ...NUMERIC, scale }) : field;
    },
  },
  { names: "date_part", least: 2, build: ([part, subject], _, context) => extract(part, subject, context) },
  {
    names: "date_trunc",
    least: 2,
    most: 3,
    build: ([part, subject, zone], _, context) =>
      zone
        ? moved(truncate(part, moved(inUtc(subject), zone, true, context), context), zone, false, context)
        : truncate(part, subject, context),
  },
  { names: "to_utc", least: 2, build: ([moment, zone], _, context) => moved(moment, zone, false, context) },
  {
    names: "make_timestamptz",
    least: 6,
    most: 7,
    build: (args, call, context) =>
      moved(call("sqlmaketimestamp", ...args.slice(0, 6)), args[6] ?? stringOf("UTC"), false, context),
  },
  {
    names: "date",
    least: 1,
    build: ([value], _, context) => bindCast(value, { names: [{ String: { sval: "date" } }] }, context),
  },
  ...Object.entries({ dayofweek: "dow", isodow: "isodow", dayofyear: "doy", epoch: "epoch" }).map(
    ([names, part]): SqlFunction => ({
      names,
      least: 1,
      build: ([subject], _, context) => extract(stringOf(part), subject, context),
    }),
  ),
  { names: "timezone", least: 2, build: ([zone, moment], _, context) => atTimeZone(zone, moment, context) },
  {
    names: "make_date",
    least: 3,
    build: (args, call) =>
      declare(call("sqlmaketimestamp", ...args, integer(0), integer(0), integer(0)), { name: "date" }),
  },
  { names: "make_timestamp", least: 6, build: (args, call) => declare(call("sqlmaketimestamp", ...args), TIMESTAMP) },
  ...["year", "quarter", "month", "week", "day", "hour", "minute", "second"].map(
    (names): SqlFunction => ({
      names,
      least: 1,
      build: ([subject], call, context) =>
        names === "second" && subject.type !== "duration"
          ? call("sqlextract", subject, stringOf(names))
          : extract(stringOf(names), subject, context),
    }),
  ),
];
