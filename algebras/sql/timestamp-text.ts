// Dates and times as PostgreSQL reads and writes them.

import { UserError } from "../../core/index.ts";
import {
  DAY,
  dayOf,
  END_OF_TIME,
  existingMidnight,
  formatInstant,
  HOUR,
  MINUTE,
  monthOf,
  parseInstant,
  SECOND,
  timeOfDay,
  UNIX_TIME_OF_ORIGIN,
  yearOf,
} from "../datetime/index.ts";
import { clockText, twoDigits } from "./intervals.ts";
import { MONTH_NAMES } from "./templates/tokens.ts";
import { offsetIn, toUtc, zoneNamed } from "./zones.ts";

export interface Timestamp {
  readonly midnight: number;
  /** In milliseconds, with the microseconds as a fraction. */
  readonly time: number;
  /** How far the zone that was written is ahead of UTC. */
  readonly offset: number;
}

const MONTHS = MONTH_NAMES.map((name) => name.toLowerCase());
const MONTH = `(?<month>${MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join("|")}|sept)`;
const WEEKDAY = String.raw`(?:(?:mon|tues?|wed|wednes|thu|thurs?|fri|sat|satur|sun)(?:day)?,?\s+)?`;
const DAY_AND_YEAR = String.raw`(?<day>\d\d?)(?:,\s*|[-\s]+)(?<year>\d{2,6})`;

/** The month comes before the day where the year is last, as it does in PostgreSQL by default. */
const DATES = [
  String.raw`(?<year>\d{3,6})(?<mark>[-/.])(?<month>\d\d?)\k<mark>(?<day>\d\d?)`,
  String.raw`(?<month>\d\d?)(?<mark>[-/.])(?<day>\d\d?)\k<mark>(?<year>\d{1,6})`,
  String.raw`(?<year>\d{4}|\d\d)(?<month>\d\d)(?<day>\d\d)`,
  String.raw`(?<year>\d{3,6})[-\s]${MONTH}[-\s](?<day>\d\d?)`,
  String.raw`${MONTH}[-\s]+${DAY_AND_YEAR}`,
  String.raw`(?<day>\d\d?)[-\s]*${MONTH},?[-\s]*(?<year>\d{2,6})`,
];
// A dash before the hour is the form of Terzo's own constants.
const TIME = String.raw`(?:(?:t|-|,?\s+)(?<clock>\d\d?:\d\d?(?::\d\d?(?:\.\d*)?)?|(?<!-)\d{4}(?:\d\d(?:\.\d*)?)?)(?:\s*(?<half>[ap]m)(?!\S))?)?`;
const ERA = (name: string) => String.raw`(?:\s*(?<${name}>bc|ad)(?![a-z]))?`;
const ZONE = String.raw`(?:\s*(?<zone>[-+][\d:]+|[a-z]+(?:/[-+\w]+)*))??`;
const FORMS = DATES.map((date) => new RegExp(`^${WEEKDAY}${date}${TIME}${ERA("era")}${ZONE}${ERA("lateEra")}$`, "i"));

/** NaN if no clock shows it. 24:00 and a leap second run over into what follows. */
export function timeOnClock(hours: number, minutes: number, seconds: number): number {
  const time = hours * HOUR + minutes * MINUTE + Math.round(seconds * SECOND * 1000) / 1000;
  return Math.min(hours, minutes, seconds) >= 0 && minutes < 60 && seconds < 61 && time <= DAY ? time : Number.NaN;
}

export function timeIn(clock = "0:0", half?: string): number {
  const parts = clock.includes(":") ? clock.split(":") : [clock.slice(0, 2), clock.slice(2, 4), clock.slice(4)];
  const [hours, minutes, seconds = 0] = parts.map(Number);
  if (!half) return timeOnClock(hours, minutes, seconds);
  return hours > 12 ? Number.NaN : timeOnClock((hours % 12) + (/p/i.test(half) ? 12 : 0), minutes, seconds);
}

function midnightIn({ year, month, day, era, lateEra }: Record<string, string>): number {
  const isBc = /bc/i.test(era ?? lateEra ?? "");
  const century = year.length > 2 || isBc ? 0 : Number(year) < 70 ? 2000 : 1900;
  const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  return existingMidnight((isBc ? -1 : 1) * (century + Number(year)), number, Number(day));
}

function read(text: string): Timestamp | undefined {
  if (text.toLowerCase() === "epoch") return { midnight: -UNIX_TIME_OF_ORIGIN, time: 0, offset: 0 };
  if (/^(-\d|(begin|end) of time$)/.test(text)) return { midnight: parseInstant(text) ?? NaN, time: 0, offset: 0 };
  for (const form of FORMS) {
    const fields = form.exec(text)?.groups;
    if (!fields) continue;
    const [midnight, time, { zone = "+0" }] = [midnightIn(fields), timeIn(fields.clock, fields.half), fields];
    const local = Math.round(midnight + time);
    if (!(Math.abs(local) <= END_OF_TIME)) return undefined;
    const offset = /^[-+]/.test(zone) ? offsetIn(zone) : local - toUtc(local, zoneNamed(zone));
    return offset === undefined ? undefined : { midnight, time, offset };
  }
  return undefined;
}

/** Longer than any timestamp, and short enough for the patterns above to be quick. */
const MAX_LENGTH = 128;

export function parseTimestamp(text: string): Timestamp {
  const trimmed = text.trim();
  const timestamp = trimmed.length > MAX_LENGTH ? undefined : read(trimmed);
  if (timestamp && !Number.isNaN(timestamp.midnight)) return timestamp;
  if (/^([-+]?infinity|now|today|tomorrow|yesterday)$/i.test(trimmed)) {
    throw new UserError(`the special date '${trimmed}' is not supported`, {
      hint: "there are now(), current_date, minInstant() and maxInstant()",
    });
  }
  throw new UserError(`'${text}' is not a value of type instant`, { hint: "one is '2024-02-29 13:05:09.25'" });
}

/** With the time, unless that is midnight and not asked for. */
export function timestampText(moment: number, showsMidnight = false, zone = ""): string {
  if (Math.abs(moment) >= END_OF_TIME) return formatInstant(moment);
  const year = yearOf(moment);
  const date = `${String(Math.abs(year)).padStart(4, "0")}-${twoDigits(monthOf(moment))}-${twoDigits(dayOf(moment))}`;
  const time = showsMidnight || timeOfDay(moment) !== 0 ? ` ${clockText(timeOfDay(moment))}${zone}` : "";
  return date + time + (year < 0 ? " BC" : "");
}
