import type { TypeName } from "libpg-query";
import { midnightOf } from "../../algebras/datetime/index.ts";
import {
  type MomentKind,
  parseInterval,
  parseTimestamp,
  type Qualifier,
  qualified,
  roundAway,
  type Unit,
} from "../../algebras/sql/index.ts";
import { type Context, UserError } from "../../core/index.ts";
import {
  argumentsOf,
  choice,
  constant,
  type Expression,
  integer,
  isNull,
  nullOf,
  strictCall,
  stringOf,
  UNTYPED,
} from "../logical/expressions.ts";
import { MAY_HOLD } from "../logical/failure.ts";
import { unqualified } from "../syntax.ts";
import { firstThatFits } from "./calls.ts";
import { cast, isCharacters, isOpenParameter, literalText } from "./coercion.ts";
import { declare, declaredOf, isExact, NUMERIC } from "./declared.ts";
import { decimal, decimalIn, exactValue, rescaled, wholeNumber } from "./literals.ts";
import { sameName } from "./scope.ts";
import {
  CALENDAR_INTERVAL,
  computedInterval,
  intervalConstant,
  intervalIn,
  momentLiteral,
  refuseMicroseconds,
} from "./time-literals.ts";

/** `modifiers` are the numbers in brackets after the type's name. */
type Cast = (operand: Expression, modifiers: readonly number[], context: Context) => Expression;

/** The places of a second that instants and durations have. */
const MILLISECOND_PLACES = 3;

function toNumeric(operand: Expression, [precision, scale = 0]: readonly number[], context: Context): Expression {
  if (precision < 1 || precision > 1000 || Math.abs(scale) > 1000) {
    throw new UserError("a numeric has 1 to 1000 digits, and a scale from -1000 to 1000");
  }
  const exact = decimalIn(literalText(operand) ?? "") ?? exactValue(operand);
  if (exact && precision === undefined) return decimal(exact);
  if (exact) {
    const rounded = rescaled(decimal(exact).exact ?? { digits: 0n, scale: 0 }, scale);
    if (String(rounded.digits).replace("-", "").length <= precision) return decimal(rounded);
  }
  const value = cast(operand, "real", context);
  if (precision !== undefined) {
    const fitted = strictCall("sqlnumeric", "real", value, integer(precision), integer(scale));
    return declare(fitted, { name: "numeric", scale: Math.max(scale, 0) });
  }
  if (!isExact(operand)) return declare(strictCall("sqlnumeric", "real", value), NUMERIC);
  return isCharacters(operand) ? declare(value, NUMERIC) : value;
}

function toDouble(operand: Expression, _: readonly number[], context: Context): Expression {
  const value = cast(operand, "real", context);
  if (value.kind === "constant") return constant("real", value.value);
  if (!declaredOf(value)) return value;
  return value.kind === "call" ? declare(value, undefined) : strictCall("*", "real", value, constant("real", 1));
}

/** A literal that only a longint holds stays one. */
function toBigint(operand: Expression, _: readonly number[], context: Context): Expression {
  const text = literalText(operand);
  const exact = text !== undefined && /^\s*[-+]?\d+\s*$/.test(text) ? decimalIn(text) : exactValue(operand);
  return (exact && wholeNumber(rescaled(exact, 0).digits)) ?? cast(operand, "int", context);
}

/** The blanks that pad a `char(n)` count for nothing in PostgreSQL, so they are left off. */
const toCharacters =
  (isPadded: boolean): Cast =>
  (operand, [length], context) => {
    const value = cast(operand, "string", context);
    if (length < 1) throw new UserError("the length of a string type is at least 1");
    const cut = length === undefined ? value : strictCall("sqlleft", "string", value, integer(length));
    return isPadded ? declare(strictCall("sqlrtrim", "string", cut, stringOf(" ")), { name: "char" }) : cut;
  };

function roundedTime(value: Expression, places = MILLISECOND_PLACES): Expression {
  return places < MILLISECOND_PLACES ? strictCall("sqlroundtime", value.type, value, integer(places)) : value;
}

const toPlaces = (time: number, places: number): number => {
  const step = 10 ** (MILLISECOND_PLACES - places);
  return roundAway(time / step) * step;
};

function moment(operand: Expression, kind: MomentKind, places: number | undefined, context: Context): Expression {
  const text = literalText(operand);
  if (text !== undefined && places !== undefined && places <= MILLISECOND_PLACES) {
    const { midnight, time, offset } = parseTimestamp(text);
    const start = midnight - (kind === "timestamptz" ? offset : 0);
    // PostgreSQL rounds halves away from its own origin.
    const tiny = start + time < midnightOf(2000, 1, 1) ? 1e-4 : 0;
    return constant("instant", start + toPlaces(time - tiny, places));
  }
  if (text !== undefined) return momentLiteral(text, kind);
  if (isCharacters(operand)) return roundedTime(strictCall("sqlreadtime", "instant", operand, stringOf(kind)), places);
  const value = cast(operand, "instant", context);
  return kind === "date" ? strictCall("sqltruncate", "instant", value, stringOf("day")) : roundedTime(value, places);
}

const toMoment =
  (kind: "date" | "timestamp" | "timestamptz"): Cast =>
  (operand, [places], context) => {
    if (places < 0) throw new UserError("the precision of a timestamp is not negative");
    const value = moment(operand, kind, places, context);
    const known = declaredOf(operand)?.name;
    if (known === kind || (kind === "timestamptz" && known === "local time")) {
      return value === operand ? value : declare(value, declaredOf(operand));
    }
    const own = value.kind === "column" ? strictCall("sqlcast", "instant", value, stringOf("instant")) : value;
    return declare(own, { name: kind });
  };

/** The parser reports the units of `interval '1 2' day to hour` as these bits, and all bits if there are none. */
const UNIT_BITS = { year: 4, month: 2, day: 8, hour: 1024, minute: 2048, second: 4096 };
const ALL_UNITS = 0x7fff;

function qualifierOf(bits: number): Qualifier | undefined {
  const units = Object.entries(UNIT_BITS).flatMap(([unit, bit]) => (bits & bit ? [unit as Unit] : []));
  if (units.length === 0) throw new UserError("the modifier of the interval is not supported");
  return bits === ALL_UNITS ? undefined : { first: units[0], last: units[units.length - 1] };
}

/** As `n || ' months'` does. Any other computed text is to be a duration. */
const namesMonths = (text: Expression): boolean =>
  /mon|year|yr|decade/i.test(literalText(text) ?? "") || argumentsOf(text).some(namesMonths);

function toInterval(
  operand: Expression,
  [bits = ALL_UNITS, places = 6]: readonly number[],
  context: Context,
): Expression {
  const qualifier = qualifierOf(bits);
  const text = literalText(operand);
  const known = text === undefined ? intervalIn(operand) : parseInterval(text, qualifier);
  if (known) {
    const { time, ...calendar } = qualified(known, qualifier);
    if (places <= MILLISECOND_PLACES) return intervalConstant({ ...calendar, time: toPlaces(time, places) });
    refuseMicroseconds(text ?? "", time, "interval");
    return intervalConstant({ ...calendar, time });
  }
  const { first, last } = qualifier ?? { first: "year", last: "second" };
  if (isCharacters(operand) && !qualifier && namesMonths(operand))
    return computedInterval(
      strictCall("sqlreadmonths", "int", operand),
      strictCall("sqlreadrest", "duration", operand),
    );
  if (isCharacters(operand)) {
    return roundedTime(strictCall("sqlreadinterval", "duration", operand, stringOf(first), stringOf(last)), places);
  }
  if (operand.type === CALENDAR_INTERVAL && !qualifier) return operand;
  if (operand.type === "int")
    throw new UserError("a cast of a number to an interval is not supported", { hint: "write n * interval '1 day'" });
  const value = cast(operand, "duration", context);
  return last === "second" ? roundedTime(value, places) : strictCall("sqltruncate", "duration", value, stringOf(last));
}

/** A time of day is the duration since midnight. */
function toTimeOfDay(operand: Expression, [places]: readonly number[], context: Context): Expression {
  if (isCharacters(operand)) return roundedTime(strictCall("sqlreadclock", "duration", operand), places);
  const moment =
    operand.type === "duration"
      ? strictCall("+", "instant", constant("instant", 0), operand)
      : cast(operand, "instant", context);
  return roundedTime(
    strictCall("-", "duration", moment, strictCall("sqltruncate", "instant", moment, stringOf("day"))),
    places,
  );
}

const to =
  (type: string): Cast =>
  (operand, _, context) =>
    cast(operand, type, context);

/** As the parser spells SQL's types, with the most modifiers that each takes. */
const SQL_TYPES = new Map(
  (
    [
      ["int2 int4 tinyint", 0, to("int")],
      ["int8", 0, toBigint],
      ["float4 float8 double", 0, toDouble],
      ["numeric", 2, toNumeric],
      ["bool", 0, to("bool")],
      ["text", 0, to("text")],
      ["varchar", 1, toCharacters(false)],
      ["bpchar", 1, toCharacters(true)],
      ["date", 0, toMoment("date")],
      ["timestamp datetime", 1, toMoment("timestamp")],
      ["timestamptz", 1, toMoment("timestamptz")],
      ["time", 1, toTimeOfDay],
      ["interval", 2, toInterval],
    ] as [string, number, Cast][]
  ).flatMap(([names, modifiers, build]) => names.split(" ").map((name) => [name, { modifiers, build }])),
);

/** The algebras' types go by their own names. */
function algebraType(name: string, { registry }: Context) {
  const type = [...registry.typeNames()].find((known) => sameName(known, name) && registry.dataType(known));
  return type === undefined ? undefined : { modifiers: 0, build: to(type) };
}

export function bindCast(operand: Expression, target: TypeName, context: Context): Expression {
  const { name, isStandard } = unqualified(target.names);
  if (target.arrayBounds) throw new UserError("an array is not supported");
  if (target.setof) throw new UserError("setof is not supported");
  const type =
    SQL_TYPES.get(name.toLowerCase()) ?? (isStandard && name !== "point" ? undefined : algebraType(name, context));
  if (!type) throw new UserError(`the type ${name} is not supported`);
  // The kind and the SRID in geometry(Point, 4326) are not kept.
  const written = /^geo(metr|graph)y$/i.test(name) ? [] : (target.typmods ?? []);
  const modifiers = written.map((node) => {
    if ("A_Const" in node && node.A_Const.ival) return node.A_Const.ival.ival ?? 0;
    throw new UserError("a type modifier must be a whole number");
  });
  if (modifiers.length > type.modifiers) {
    throw new UserError(`the type ${name} takes ${["no modifier", "one modifier", "two modifiers"][type.modifiers]}`);
  }
  if (!isOpenParameter(operand)) return type.build(operand, modifiers, context);
  const like = type.build(nullOf(UNTYPED), [], context);
  const declared = like.type === "instant" ? like.declared : undefined;
  return type.build({ ...operand, type: like.type, declared, isOpen: false }, modifiers, context);
}

/** DuckDB's `try_cast`. A literal is cast at once, and any other value twice: first to see whether that fails. */
export function castOrNull(operand: Expression, target: TypeName, context: Context): Expression {
  const missing = bindCast(nullOf(operand.type), target, context);
  if (operand.kind === "constant")
    return firstThatFits([() => guardedCast(bindCast(operand, target, context)), () => missing]);
  return guardedCast(bindCast(operand, target, context));
}

const guardedCast = (value: Expression): Expression =>
  choice({ ...strictCall(MAY_HOLD, "bool", isNull(value)), strict: false }, nullOf(value.type), value);
