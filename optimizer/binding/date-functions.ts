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
import { operatorCall } from "./calls.ts";
import { cast, isCharacters, literalText } from "./coercion.ts";
import { declare, declaredOf, NUMERIC, TIMESTAMP, withTime } from "./declared.ts";
import type { SqlFunction } from "./functions.ts";
import { CALENDAR_INTERVAL, intervalConstant, intervalIn } from "./time-literals.ts";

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
  return operatorCall(isFractional(name) ? "sqlextractreal" : "sqlextract", [subject, stringOf(name)], context);
}

function truncate(part: Expression, given: Expression, context: Context): Expression {
  const [name, subject] = partOf(part, given, "units", context);
  const interval = intervalIn(subject);
  if (interval) return intervalConstant(truncateInterval(interval, name as Unit) as Interval);
  const result = operatorCall("sqltruncate", [subject, stringOf(name)], context);
  return result.type === "instant" ? declare(result, withTime(subject)) : result;
}

/** `at time zone` gives the zone's time for a timestamptz, and a timestamptz for the zone's time. */
function atTimeZone(zone: Expression, given: Expression, context: Context): Expression {
  const isLiteral = literalText(given) !== undefined;
  if (isLiteral) throw new UserError("at time zone needs a timestamp or a timestamptz", { hint: "cast the string" });
  const name = declaredOf(given)?.name;
  const toUtc = constant("duration", new Date().getTimezoneOffset() * MINUTE + 0);
  const moment = name === "local time" ? strictCall("+", "instant", given, toUtc) : cast(given, "instant", context);
  const isUtc = name === "timestamptz" || name === "local time";
  const moved =
    zone.type === "duration"
      ? operatorCall(isUtc ? "+" : "-", [moment, zone], context)
      : operatorCall("sqltimezone", [moment, zone, constant("bool", isUtc)], context);
  return declare(moved, isUtc ? TIMESTAMP : { name: "timestamptz" });
}

export const DATE_FUNCTIONS: readonly SqlFunction[] = [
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
  { names: "date_trunc", least: 2, build: ([part, subject], _, context) => truncate(part, subject, context) },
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
