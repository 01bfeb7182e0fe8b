import { type DataType, operator, scalar, UserError, writeList } from "../../core/index.ts";
import { duration, instant } from "../datetime/index.ts";
import { geometryConversion } from "../spatial/index.ts";
import { bool, chars, checkedInt, checkedLongint, real, string } from "../standard/index.ts";
import { parseInterval, type Qualifier } from "./interval-input.ts";
import { intervalOfDuration, intervalText, lengthOf } from "./intervals.ts";
import { roundToEven } from "./rounding.ts";
import { parseTimestamp, timestampText } from "./timestamp-text.ts";
import { unitNamed } from "./units.ts";

type Conversion = (value: never) => unknown;

function nearestWhole(value: number): number {
  if (!Number.isFinite(value)) throw new UserError(`${value} is not a whole number`);
  return roundToEven(value);
}

const BETWEEN_NUMBERS: Record<string, Conversion> = {
  "int real": Number,
  "int longint": BigInt,
  "int bool": Boolean,
  "real int": (value: number) => checkedInt(nearestWhole(value)),
  "real longint": (value: number) => checkedLongint(BigInt(nearestWhole(value))),
  "real bool": (value: number) => value !== 0,
  "longint int": (value: bigint) => checkedInt(Number(value)),
  "longint real": Number,
  "longint bool": Boolean,
  "bool int": Number,
  "bool real": Number,
};

/** The shortest digits that give the real back, with an exponent where PostgreSQL has one. */
function realText(value: number): string {
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const isPlain = !Number.isFinite(value) || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e15);
  return isPlain ? String(value) : value.toExponential().replace(/(?<=e[-+])\d$/, "0$&");
}

function readReal(text: string): number | undefined {
  const value = real.fromText?.(text.replace(/^\s*\+(?=inf)/i, ""));
  const isLost = (value === 0 || Math.abs(value ?? 0) === Infinity) && /^[^e]*[1-9]/i.test(text);
  if (isLost) throw new UserError(`'${text}' is out of the range of a real`);
  return value;
}

function readBool(text: string): boolean | undefined {
  if (/^\s*(t|tr|tru|true|y|ye|yes|on|1)\s*$/i.test(text)) return true;
  return /^\s*(f|fa|fal|fals|false|n|no|of|off|0)\s*$/i.test(text) ? false : undefined;
}

/** How a text's time and zone are read. With `instant`, nothing says whether a zone is to count. */
export type MomentKind = "date" | "timestamp" | "timestamptz" | "instant";

export function readMoment(text: string, kind: MomentKind): number {
  const { midnight, time, offset } = parseTimestamp(text);
  if (kind === "instant" && offset !== 0) {
    throw new UserError(`'${text}' has a time zone, which an instant has not`, {
      hint: "cast it to timestamptz for the time in UTC, or to timestamp to ignore the zone",
    });
  }
  return kind === "date" ? midnight : midnight + Math.round(time) - (kind === "timestamptz" ? offset : 0);
}

function readDuration(text: string, qualifier?: Qualifier): number {
  const interval = parseInterval(text, qualifier);
  if (interval.months !== 0) throw new UserError(`'${text}' has months or years, which a duration has not`);
  return lengthOf(interval);
}

/** Where SQL's text differs from that of the type itself. */
const WRITERS = new Map<DataType, Conversion>([
  [real, realText],
  [instant, (moment: number) => timestampText(moment)],
  [duration, (length: number) => intervalText(intervalOfDuration(length))],
]);
const READERS = new Map<DataType, (text: string) => unknown>([
  [real, readReal],
  [bool, readBool],
  [instant, (text) => readMoment(text, "instant")],
  [duration, (text) => duration.fromText?.(text) ?? readDuration(text)],
]);

/** The function that casts a defined value, if there is one for these types. */
export function conversion(from: DataType, to: DataType): Conversion | undefined {
  if (from === to || (from.layout === "string" && to.layout === "string")) return (value) => value;
  if (to.layout === "string") return WRITERS.get(from) ?? from.toText ?? ((value) => writeList(from.toList(value)));
  const fromText = READERS.get(to) ?? to.fromText;
  if (from.layout !== "string" || !fromText)
    return BETWEEN_NUMBERS[`${from.name} ${to.name}`] ?? geometryConversion(from, to);
  return (text: string) => {
    const value = fromText(text);
    if (value === undefined) throw new UserError(`'${text}' is not a value of type ${to.name}`);
    return value;
  };
}

export const castOperators = [
  operator({
    name: "sqlcast",
    signature: "T x string -> the type that the string names",
    help: "Converts between numbers, and to and from strings; a value that does not fit is an error.",
    example: ['sqlcast("42", "int")', "42"],
    bind(call) {
      const [value, target] = call.arity(2);
      const to = call.context.registry.dataType(target.constant(string) ?? "") ?? target.reject("the name of a type");
      const from = value.dataType();
      return {
        type: to.name,
        scalar: conversion(from, to) ?? call.fail(`there is no cast from ${from.name} to ${to.name}`),
      };
    },
  }),
  scalar({
    name: "sqlreadtime",
    help: "Reads a date, a timestamp, whose zone is ignored, or a timestamptz, which gives the time in UTC.",
    example: ['sqlreadtime("2024-02-29 12:00+02", "timestamptz")', '"2024-02-29-10:00"'],
    args: [chars, string],
    result: instant,
    run: (text, kind) => readMoment(text, kind as MomentKind),
  }),
  scalar({
    name: "sqlreadinterval",
    help: "Reads an interval without months, whose fields run from the first unit to the second.",
    example: ['sqlreadinterval("1 2", "day", "hour")', "(1 7200000)"],
    args: [chars, string, string],
    result: duration,
    run(text, from, to) {
      const [first, last] = [unitNamed(from), unitNamed(to)];
      if (!first || !last || last === "week") throw new UserError(`an interval cannot run from ${from} to ${to}`);
      return readDuration(text, { first, last });
    },
  }),
  scalar({
    name: "sqltimestamptext",
    help: "The date and the time, also at midnight, and then the zone.",
    example: ['sqltimestamptext(theInstant(2024), "+00")', '"2024-01-01 00:00:00+00"'],
    args: [instant, string],
    result: string,
    run: (moment, zone) => timestampText(moment, true, zone),
  }),
];
