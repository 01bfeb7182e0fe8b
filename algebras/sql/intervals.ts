// PostgreSQL's intervals, whose months, days and time are three separate numbers.

import { UserError } from "../../core/index.ts";
import { DAY, END_OF_TIME, HOUR, MINUTE, SECOND } from "../datetime/index.ts";
import { roundAway, roundToEven } from "./rounding.ts";
import type { Unit } from "./units.ts";

export interface Interval {
  readonly months: number;
  readonly days: number;
  /** In milliseconds, with the microseconds as a fraction. */
  readonly time: number;
}

export const NO_TIME: Interval = { months: 0, days: 0, time: 0 };

const MONTHS = { millennium: 12_000, century: 1200, decade: 120, year: 12, quarter: 3 };
const MILLISECONDS = { hour: HOUR, minute: MINUTE, second: SECOND, millisecond: 1, microsecond: 0.001 };
const DAYS_PER_MONTH = 30;

const toMicroseconds = (time: number): number => (Number.isInteger(time) ? time : roundToEven(time * 1000) / 1000);
const whole = (value: number): number => Math.trunc(value) + 0;

export const addIntervals = (a: Interval, b: Interval): Interval => ({
  months: a.months + b.months,
  days: a.days + b.days,
  time: toMicroseconds(a.time + b.time),
});

/** A fraction of a month goes to the days, and one of a day to the time. */
export function scaleInterval({ months, days, time }: Interval, factor: number, divisor = 1): Interval {
  const scaled = (value: number) => (value * factor) / divisor;
  const spareDays = Number(((scaled(months) % 1) * DAYS_PER_MONTH).toFixed(9));
  const spareTime = toMicroseconds(((scaled(days) % 1) + (spareDays % 1)) * DAY);
  return {
    months: whole(scaled(months)),
    days: whole(scaled(days)) + whole(spareDays) + whole(spareTime / DAY),
    time: toMicroseconds(scaled(time) + (spareTime % DAY)) + 0,
  };
}

export function intervalOf(amount: number, unit: Unit): Interval {
  if (unit === "month") return scaleInterval({ ...NO_TIME, months: 1 }, amount);
  if (unit === "week" || unit === "day") return scaleInterval({ ...NO_TIME, days: unit === "day" ? 1 : 7 }, amount);
  if (unit in MILLISECONDS) return { ...NO_TIME, time: toMicroseconds(amount * MILLISECONDS[unit as "hour"]) + 0 };
  const months = MONTHS[unit as "year"];
  return { ...NO_TIME, months: whole(amount) * months + roundToEven((amount % 1) * months) };
}

/** As the difference of two timestamps is: whole days, and a time of the same sign. */
export const intervalOfDuration = (length: number): Interval => ({
  months: 0,
  days: whole(length / DAY),
  time: (length % DAY) + 0,
});

/** Without the months, and rounded to the millisecond. */
export function lengthOf({ months, days, time }: Interval): number {
  const length = days * DAY + roundAway(time);
  if (Math.abs(length) <= 2 * END_OF_TIME && Math.abs(months) < 2 ** 31) return length;
  throw new UserError("the interval is out of range");
}

/** Without all that is finer than the unit. */
export function truncateInterval({ months, days, time }: Interval, unit: Unit): Interval | undefined {
  const downTo = (value: number, step: number) => whole(value / step) * step;
  if (unit in MONTHS) return { ...NO_TIME, months: downTo(months, MONTHS[unit as "year"]) };
  if (unit === "month") return { ...NO_TIME, months };
  if (unit === "day") return { months, days, time: 0 };
  if (unit === "microsecond") return { months, days, time };
  return unit === "week" ? undefined : { months, days, time: downTo(time, MILLISECONDS[unit as "hour"]) };
}

export const INTERVAL_FIELDS: ReadonlyMap<string, (interval: Interval) => number> = new Map<
  string,
  (interval: Interval) => number
>([
  ["millennium", ({ months }) => whole(months / MONTHS.millennium)],
  ["century", ({ months }) => whole(months / MONTHS.century)],
  ["decade", ({ months }) => whole(months / MONTHS.decade)],
  ["year", ({ months }) => whole(months / 12)],
  ["quarter", ({ months }) => whole((months % 12) / 3) + 1],
  ["month", ({ months }) => (months % 12) + 0],
  ["day", ({ days }) => days],
  ["hour", ({ time }) => whole(time / HOUR)],
  ["minute", ({ time }) => whole((time % HOUR) / MINUTE)],
  ["second", ({ time }) => (time % MINUTE) / SECOND + 0],
  ["millisecond", ({ time }) => (time % MINUTE) + 0],
  ["microsecond", ({ time }) => (time % MINUTE) * 1000 + 0],
  [
    "epoch",
    ({ months, days, time }) =>
      ((whole(months / 12) * 365.25 + (months % 12) * DAYS_PER_MONTH + days) * DAY + time) / SECOND,
  ],
]);

const TWO_DIGITS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, "0"));

export const twoDigits = (number: number): string => TWO_DIGITS[number] ?? String(number);

/** Such as `04:05:06.5`. */
export function clockText(time: number): string {
  const rest = time % SECOND;
  const fraction = rest === 0 ? "" : (rest / SECOND).toFixed(3).replace(/^0|\.?0+$/g, "");
  const seconds = (time - rest) / SECOND;
  return `${twoDigits(whole(seconds / 3600))}:${twoDigits(whole(seconds / 60) % 60)}:${twoDigits(seconds % 60)}${fraction}`;
}

/** Such as `1 year -2 days +04:05:06`. */
export function intervalText({ months, days, time }: Interval): string {
  const words: string[] = [];
  let plus = "";
  for (const [unit, amount] of Object.entries({ year: whole(months / 12), mon: months % 12, day: days })) {
    if (amount === 0) continue;
    words.push(`${amount > 0 ? plus : ""}${amount} ${unit}${amount === 1 ? "" : "s"}`);
    plus = amount < 0 ? "+" : "";
  }
  if (time !== 0 || words.length === 0) words.push((time < 0 ? "-" : plus) + clockText(Math.abs(time)));
  return words.join(" ");
}
