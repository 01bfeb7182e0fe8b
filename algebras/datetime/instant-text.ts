import {
  BEGIN_OF_TIME,
  dayOf,
  END_OF_TIME,
  existingMidnight,
  HOUR,
  hourOf,
  MINUTE,
  millisecondOf,
  minuteOf,
  monthOf,
  SECOND,
  secondOf,
  timeOfDay,
  yearOf,
} from "./calendar.ts";

const BEGIN_TEXT = "begin of time";
const END_TEXT = "end of time";
const [BLANK, DASH, POINT, ZERO, COLON] = [0x20, 0x2d, 0x2e, 0x30, 0x3a];

/** Where `parseInstant` has got to. Kept here, since a restore or an import parses millions of instants. */
let position = 0;

function skip(text: string, code: number): boolean {
  if (position >= text.length || text.charCodeAt(position) !== code) return false;
  position++;
  return true;
}

/** NaN if there is no digit. */
function readNumber(text: string): number {
  let at = position;
  let value = 0;
  for (; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) break;
    value = value * 10 + digit;
  }
  if (at === position) return Number.NaN;
  position = at;
  return value;
}

const readAfter = (text: string, code: number): number => (skip(text, code) ? readNumber(text) : Number.NaN);

/** The milliseconds in the decimal fraction of a second that has this many digits. */
export const fractionToMilliseconds = (digits: number, count: number): number =>
  count === 3 ? digits : Math.round((digits * SECOND) / 10 ** count);

function readTime(text: string): number {
  let time = readNumber(text) * HOUR + readAfter(text, COLON) * MINUTE;
  if (!skip(text, COLON)) return time;
  time += readNumber(text) * SECOND;
  if (!skip(text, POINT)) return time;
  const start = position;
  const digits = readNumber(text);
  return time + fractionToMilliseconds(digits, position - start);
}

/** Reads `Y-M-D[-h:m[:s[.f]]]`, where a blank may stand before the hour, or the name of an extreme. */
export function parseInstant(text: string): number | undefined {
  position = 0;
  const year = skip(text, DASH) ? -readNumber(text) : readNumber(text);
  let value = existingMidnight(year, readAfter(text, DASH), readAfter(text, DASH));
  if (skip(text, DASH) || skip(text, BLANK)) value += readTime(text);
  if (position === text.length && Math.abs(value) <= END_OF_TIME) return value;
  if (text === BEGIN_TEXT) return BEGIN_OF_TIME;
  return text === END_TEXT ? END_OF_TIME : undefined;
}

const two = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

function formatDate(value: number): string {
  const year = yearOf(value);
  const digits = year >= 1000 ? year : `${year < 0 ? "-" : ""}${String(Math.abs(year)).padStart(4, "0")}`;
  return `${digits}-${two(monthOf(value))}-${two(dayOf(value))}`;
}

function formatTime(value: number, alwaysSeconds: boolean): string {
  const minutes = `${two(hourOf(value))}:${two(minuteOf(value))}`;
  if (!alwaysSeconds && timeOfDay(value) % MINUTE === 0) return minutes;
  const ms = millisecondOf(value);
  return `${minutes}:${two(secondOf(value))}${ms === 0 ? "" : `.${String(ms).padStart(3, "0")}`}`;
}

/**
 * Leaves off the parts of the time that are zero. `-` before the hour gives the form of scripts, a blank that of
 * SQL, and `T` ISO 8601; the last two show the seconds of any time that they show.
 */
export function formatInstant(value: number, beforeHour: "-" | " " | "T" = "-"): string {
  if (Math.abs(value) >= END_OF_TIME) return value < 0 ? BEGIN_TEXT : END_TEXT;
  const date = formatDate(value);
  return timeOfDay(value) === 0 ? date : date + beforeHour + formatTime(value, beforeHour !== "-");
}
