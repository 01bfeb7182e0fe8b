import { UserError } from "../../core/index.ts";
import { HOUR, MINUTE } from "../datetime/index.ts";
import { addIntervals, type Interval, intervalOf, NO_TIME, scaleInterval, truncateInterval } from "./intervals.ts";
import { type Unit, unitNamed } from "./units.ts";

/** The units after an interval, as in `interval '1 2' day to hour`. Both are the same if only one is written. */
export interface Qualifier {
  readonly first: Unit;
  readonly last: Unit;
}

const NUMBER = String.raw`(?:\d+\.?\d*|\.\d+)`;
const TOKEN = new RegExp(String.raw`[\s,@]*(?:([a-z]+)|([-+]?)\s*(\d+:[\d:.]*|\d+-\d+|${NUMBER})(?![-+.\d]))`, "gy");

const sum = (parts: readonly Interval[]): Interval => parts.reduce(addIntervals, NO_TIME);

/** `h:m`, `h:m:s` or `m:s.f`. */
function readClock(text: string, qualifier: Qualifier | undefined): Interval | undefined {
  const [, a, b, c] = /^(\d+):(\d+(?:\.\d*)?)(?::(\d+(?:\.\d*)?))?$/.exec(text) ?? [];
  if (a === undefined || (c !== undefined && b.includes("."))) return undefined;
  const lacksHours =
    c === undefined && (b.includes(".") || (qualifier?.first === "minute" && qualifier.last === "second"));
  const [hours, minutes, seconds] = (lacksHours ? [0, a, b] : [a, b, c ?? 0]).map(Number);
  if (minutes >= 60 || seconds >= 61) return undefined;
  return addIntervals({ ...NO_TIME, time: hours * HOUR + minutes * MINUTE }, intervalOf(seconds, "second"));
}

/** From the right, because a number without a unit takes its meaning from what follows it. */
function readWords(text: string, qualifier: Qualifier | undefined): Interval | undefined {
  const tokens = [...text.matchAll(TOKEN)];
  if (tokens.reduce((length, [token]) => length + token.length, 0) < text.length) return undefined;
  const isAgo = tokens.at(-1)?.[1] === "ago";
  const parts: Interval[] = [];
  const used: Unit[] = [];
  let [unit, awaitsNumber] = [qualifier?.last ?? "second", false];
  for (const [, word, sign, digits] of tokens.slice(0, isAgo ? -1 : undefined).reverse()) {
    if (word) {
      const named = unitNamed(word);
      if (!named || awaitsNumber) return undefined;
      [unit, awaitsNumber] = [named, true];
      continue;
    }
    let part: Interval | undefined;
    if (digits.includes(":")) {
      part = readClock(digits, qualifier);
      // As in PostgreSQL, a clock time replaces the hours that a fraction of a day to its right has given.
      parts.splice(0, parts.length, { ...sum(parts), time: 0 });
      used.push("hour", "minute", "second", "millisecond", "microsecond");
      unit = "day";
    } else if (digits.includes("-")) {
      const [years, months] = digits.split("-").map(Number);
      part = months < 12 ? { ...NO_TIME, months: 12 * years + months } : undefined;
      used.push("month");
      unit = "month";
    } else {
      part = intervalOf(Number(digits), unit);
      used.push(unit);
      if (unit === "second" && Number(digits) % 1 !== 0) used.push("millisecond", "microsecond");
      if (unit === "hour") unit = "day";
    }
    if (!part) return undefined;
    parts.push(sign === "-" ? scaleInterval(part, -1) : part);
    awaitsNumber = false;
  }
  if (awaitsNumber || parts.length === 0 || new Set(used).size < used.length) return undefined;
  return scaleInterval(sum(parts), isAgo ? -1 : 1);
}

const ISO_UNITS: readonly Unit[] = ["year", "month", "week", "day", "hour", "minute", "second"];
const designated = (letters: string) => [...letters].map((letter) => `(?:(-?${NUMBER})${letter})?`).join("");

/** `P1Y2M3DT4H5M6S`, `P0001-02-03T04:05:06` and `P00010203T040506`, each with one group for each of the units. */
const ISO_FORMS = [
  new RegExp(`^P(?=.)${designated("YMWD")}(?:T${designated("HMS")})?$`),
  new RegExp(String.raw`^P(?=.)(?:(\d{1,7})(?:-(\d+)(?:-()(\d+))?)?)?(?:T(\d{1,5})(?::(\d+)(?::(${NUMBER}))?)?)?$`),
  /^P(?=.)(?:(\d{4})(\d\d)()(\d\d))?(?:T(\d\d)(\d\d)(\d\d))?$/,
];

function readIso(text: string): Interval | undefined {
  const amounts = ISO_FORMS.map((form) => form.exec(text)).find(Boolean);
  return amounts ? sum(ISO_UNITS.map((unit, i) => intervalOf(Number(amounts[i + 1] ?? 0), unit))) : undefined;
}

/** Longer than any interval, and short enough for the patterns above to be quick. */
const MAX_LENGTH = 256;

/** Reads an interval as PostgreSQL does. */
export function parseInterval(text: string, qualifier?: Qualifier): Interval {
  const trimmed = text.trim();
  const interval =
    trimmed.length > MAX_LENGTH ? undefined : (readIso(trimmed) ?? readWords(trimmed.toLowerCase(), qualifier));
  if (interval) return qualified(interval, qualifier);
  throw new UserError(`'${text}' is not an interval`, { hint: "one is '1 year 2 months 3 days 04:05:06'" });
}

/** Without the fields that come after the qualifier's last. Seconds keep their fraction. */
export const qualified = (interval: Interval, qualifier: Qualifier | undefined): Interval =>
  qualifier && qualifier.last !== "second" ? (truncateInterval(interval, qualifier.last) as Interval) : interval;
