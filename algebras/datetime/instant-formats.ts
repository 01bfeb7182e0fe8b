// Reads instants as other programs write them. What is not understood gives undefined, never a nearby instant.

import { DAY, existingMidnight, MINUTE, millisecondsOf } from "./calendar.ts";
import { fractionToMilliseconds } from "./instant-text.ts";
import { asInstant } from "./types.ts";

const FIELDS = "YMDhmsf";
/** The sets of fields that a format may have, in the order of `FIELDS`. */
const COMPLETE_FORMATS = ["YMD", "YMDhm", "YMDhms", "YMDhmsf"];
/** As in PostgreSQL, 70 is 1970 and 69 is 2069. */
const FIRST_SHORT_YEAR = 1970;

const OFFSET = String.raw`([-+\u2212])(\d\d?)(?::?(\d\d))?`;
const ISO = new RegExp(
  String.raw`^(\d{4})-?(\d\d)-?(\d\d)(?:[T -](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT)?(?:${OFFSET})?)?$`,
  "i",
);
const FINAL_OFFSET = new RegExp(`${OFFSET}$`);
/** A dash that follows this begins an offset, and is no separator. */
const BEFORE_OFFSET = /(?:\d:\d\d(?:[.,]\d+)?|\dT\d{4,6}|[AP]\.?M\.?|UTC|GMT) ?$/i;
const MORNING = /\d ?a\.? ?m(?![a-z])|:\d\da(?![a-z])|(?<![A-Z])A\.?M(?![A-Za-z])|\d ?A\.? ?[Mm]\b|午前|上午|오전/;
const AFTERNOON = /(?<![a-z])p\.? ?m(?![a-z])|:\d\dp(?![a-z])|午後|下午|오후/i;
/** CET, PDT or Europe/Berlin, whose offsets are not known here. */
const NAMED_ZONE = /(?<![A-Z])(?!GMT|SAT|OCT|SEPT)(?:[A-Z]{2,4}T|MES?Z|MSK)(?![A-Za-z])|[A-Z][a-z]+\/[A-Z][a-z]+/;

type Digits = readonly (string | undefined)[];

/** `offset` is the sign, hours and minutes by which the written time is ahead of UTC. */
function instantOf(numbers: readonly number[], fraction: string | undefined, offset: Digits): number | undefined {
  const [year, month, day, hour = 0, minute = 0, second = 0] = numbers;
  const [sign, hoursAhead = "0", minutesAhead = "0"] = offset;
  const time = millisecondsOf(hour, minute, second, 0);
  if (time > DAY || minute > 59 || second > 59 || +hoursAhead > 15 || +minutesAhead > 59) return undefined;
  const digits = fraction?.slice(0, 9) ?? "";
  const ahead = (sign === "+" ? 1 : -1) * (+hoursAhead * 60 + +minutesAhead) * MINUTE;
  return asInstant(existingMidnight(year, month, day) + time + fractionToMilliseconds(+digits, digits.length) - ahead);
}

/** ISO 8601's calendar dates, with or without separators. A time with a zone gives that time in UTC. */
export function parseIsoInstant(text: string): number | undefined {
  const parts = ISO.exec(text)?.slice(1);
  return (
    parts &&
    instantOf(
      parts.slice(0, 6).map((digits = "0") => +digits),
      parts[6],
      parts.slice(7),
    )
  );
}

interface Format {
  readonly source: string;
  /** Such as `YYYY`, as they come. */
  readonly fields: readonly string[];
  /** Fields that nothing separates. */
  readonly groups: readonly (readonly string[])[];
  /** The position in `fields` of the year, the month and so on; undefined if the format is not complete. */
  readonly order: readonly number[] | undefined;
}

let lastFormat: Format | undefined;

function formatOf(source: string): Format {
  if (lastFormat?.source === source) return lastFormat;
  const adjacent = source.replace(/\b[AP]M\b|GMT/g, " ").match(/[YMDhmsf]+/g) ?? [];
  const groups = adjacent.map((letters) => letters.match(/(.)\1*/g) as string[]);
  const fields = groups.flat();
  const rank = (position: number) => FIELDS.indexOf(fields[position][0]);
  const order = [...fields.keys()].sort((a, b) => rank(a) - rank(b));
  const isComplete = COMPLETE_FORMATS.includes(order.map((position) => fields[position][0]).join(""));
  lastFormat = { source, fields, groups, order: isComplete ? order : undefined };
  return lastFormat;
}

/** Cuts one run of digits into fields, of which only a final fraction may vary in width. */
function cut(run: string, group: readonly string[]): string[] | undefined {
  if (group.length === 1) return [run];
  let at = 0;
  const pieces = group.map((field, i) => {
    const start = at;
    if (field[0] === "f") at = i === group.length - 1 ? run.length : at + field.length;
    else at += field[0] === "Y" && field !== "YY" ? 4 : 2;
    return run.slice(start, at);
  });
  return at === run.length && !pieces.includes("") ? pieces : undefined;
}

function digitsOf(text: string, { fields, groups }: Format): string[] | undefined {
  const runs = text.match(/\d+/g) ?? [];
  if (runs.length === fields.length) return runs;
  const pieces = runs.length === groups.length ? runs.map((run, i) => cut(run, groups[i])) : [undefined];
  return pieces.includes(undefined) ? undefined : (pieces.flat() as string[]);
}

function yearOf(digits: string, isBeforeChrist: boolean): number {
  if (isBeforeChrist) return -digits;
  if (digits.length > 2) return +digits;
  return digits.length === 2 ? FIRST_SHORT_YEAR + ((+digits + 2000 - FIRST_SHORT_YEAR) % 100) : Number.NaN;
}

function hourOf(hour: number, text: string): number {
  if (AFTERNOON.test(text)) return hour === 0 || hour > 23 ? Number.NaN : (hour % 12) + 12;
  return !MORNING.test(text) ? hour : hour > 12 ? Number.NaN : hour % 12;
}

/** The runs of digits go to the format's fields in turn; the separators need not agree. */
export function parseWithFormat(written: string, source: string): number | undefined {
  const format = formatOf(source);
  const text = written.trim();
  const zone = NAMED_ZONE.exec(text)?.[0];
  if (!format.order || (zone && !source.includes(zone))) return undefined;
  const last = FINAL_OFFSET.exec(text);
  const before = text.slice(0, last?.index);
  const isOffset = last && (last[1] === "+" ? !source.includes("+") : BEFORE_OFFSET.test(before));
  const digits = digitsOf(isOffset ? before : text, format);
  if (!digits) return undefined;
  const [year, month, day, hour, minute = 0, second = 0, fraction] = format.order.map((position) => digits[position]);
  const isBeforeChrist = /\bB\.?C/.test(text) || (format.order[0] === 0 && /^-\d/.test(text) && source[0] !== "-");
  const time = hour === undefined ? [] : [hourOf(+hour, text), +minute, +second];
  return instantOf([yearOf(year, isBeforeChrist), +month, +day, ...time], fraction, isOffset ? last.slice(1) : []);
}
