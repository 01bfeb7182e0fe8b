import { operator, scalar, UserError } from "../../core/index.ts";
import {
  DAY,
  dayOf,
  duration,
  END_OF_TIME,
  existingMidnight,
  HOUR,
  instant,
  MINUTE,
  midnightOf,
  monthOf,
  SECOND,
  startOfMonth,
  timeOfDay,
  UNIX_TIME_OF_ORIGIN,
  wholeDays,
  yearOf,
} from "../datetime/index.ts";
import { int, noResult, num, real, string } from "../standard/index.ts";
import { INTERVAL_FIELDS, type Interval, intervalOfDuration, lengthOf, truncateInterval } from "./intervals.ts";
import { roundAway } from "./rounding.ts";
import { timeOnClock } from "./timestamp-text.ts";
import type { Unit } from "./units.ts";

type Part = (moment: number) => number;

export const daysSinceMonday: Part = (moment) => ((wholeDays(moment) % 7) + 7) % 7;
const dayOfYear: Part = (moment) => wholeDays(moment - midnightOf(yearOf(moment), 1, 1)) + 1;
const quarterOf: Part = (moment) => Math.ceil(monthOf(moment) / 3);
const downTo = (unit: number) => (moment: number) => Math.floor(moment / unit) * unit;
/** A week belongs to the year of its Thursday. */
const thursdayOf: Part = (moment) => moment + (3 - daysSinceMonday(moment)) * DAY;

// There is no year 0. Centuries and millennia begin with a year 1, but decades with a year 0, which is then 1 BC.
const ordinal = (years: number) => (moment: number) =>
  Math.sign(yearOf(moment)) * Math.ceil(Math.abs(yearOf(moment)) / years);
const decadeOf: Part = (moment) => Math.floor((yearOf(moment) + Number(yearOf(moment) < 0)) / 10);
const startOf = (years: number) => (moment: number) => {
  const number = ordinal(years)(moment);
  return midnightOf(number > 0 ? (number - 1) * years + 1 : number * years, 1, 1);
};

export const JULIAN_DAY_OF_ORIGIN = 2_451_547;

export const WHOLE_FIELDS: ReadonlyMap<string, Part> = new Map<string, Part>([
  ["millennium", ordinal(1000)],
  ["century", ordinal(100)],
  ["decade", decadeOf],
  ["isoyear", (moment) => yearOf(thursdayOf(moment))],
  ["year", yearOf],
  ["quarter", quarterOf],
  ["month", monthOf],
  ["week", (moment) => Math.ceil(dayOfYear(thursdayOf(moment)) / 7)],
  ["day", dayOf],
  ["doy", dayOfYear],
  ["dow", (moment) => (daysSinceMonday(moment) + 1) % 7],
  ["isodow", (moment) => daysSinceMonday(moment) + 1],
  ["hour", (moment) => Math.floor(timeOfDay(moment) / HOUR)],
  ["minute", (moment) => Math.floor(timeOfDay(moment) / MINUTE) % 60],
  ["second", (moment) => Math.floor(timeOfDay(moment) / SECOND) % 60],
  ...["timezone", "timezone_hour", "timezone_minute"].map((name): [string, Part] => [name, () => 0]),
  ["epoch", (moment) => Math.floor((moment + UNIX_TIME_OF_ORIGIN) / SECOND)],
]);

export const FRACTIONAL_FIELDS: ReadonlyMap<string, Part> = new Map<string, Part>([
  ["second", (moment) => (timeOfDay(moment) % MINUTE) / SECOND],
  ["millisecond", (moment) => timeOfDay(moment) % MINUTE],
  ["microsecond", (moment) => (timeOfDay(moment) % MINUTE) * 1000],
  ["epoch", (moment) => (moment + UNIX_TIME_OF_ORIGIN) / SECOND],
  ["julian", (moment) => moment / DAY + JULIAN_DAY_OF_ORIGIN],
]);

export const isFractional = (field: string): boolean => FRACTIONAL_FIELDS.has(field);

const DATE_UNITS: ReadonlyMap<string, Part> = new Map<string, Part>([
  ["millennium", startOf(1000)],
  ["century", startOf(100)],
  ["decade", (moment) => midnightOf(10 * decadeOf(moment) - Number(decadeOf(moment) <= 0), 1, 1)],
  ["year", (moment) => midnightOf(yearOf(moment), 1, 1)],
  ["quarter", (moment) => midnightOf(yearOf(moment), 3 * quarterOf(moment) - 2, 1)],
  ["month", startOfMonth],
  ["week", (moment) => (wholeDays(moment) - daysSinceMonday(moment)) * DAY],
  ["day", downTo(DAY)],
  ["hour", downTo(HOUR)],
  ["minute", downTo(MINUTE)],
  ["second", downTo(SECOND)],
  ["millisecond", downTo(1)],
  ["microsecond", downTo(1)],
]);

const durationFields = (fractional: boolean): ReadonlyMap<string, Part> =>
  new Map(
    [...INTERVAL_FIELDS]
      .filter(([name]) => isFractional(name) === fractional)
      .map(([name, field]) => [name, (length) => field(intervalOfDuration(length))]),
  );

const DURATION_UNITS: ReadonlyMap<string, Part> = new Map(
  [...DATE_UNITS.keys()]
    .filter((unit) => unit !== "week")
    .map((unit) => [
      unit,
      (length) => lengthOf(truncateInterval(intervalOfDuration(length), unit as Unit) as Interval),
    ]),
);

interface ByName {
  readonly name: string;
  readonly help: string;
  readonly example: readonly [part: string, value: string];
  /** Default: that of the argument. */
  readonly type?: string;
  readonly ofInstant: ReadonlyMap<string, Part>;
  readonly ofDuration: ReadonlyMap<string, Part>;
}

const byName = ({ name, help, example: [part, value], type, ofInstant, ofDuration }: ByName) =>
  operator({
    name,
    signature: `(instant | duration) x string -> ${type ?? "the same"}`,
    help: `${help}: ${[...ofInstant.keys()].join(", ")}.`,
    example: [`${name}(theInstant(2024, 5, 17, 8, 0, 1, 250), "${part}")`, value],
    bind(call) {
      const [subject, wanted] = call.arity(2);
      if (!subject.is(duration)) subject.value(instant);
      const parts = subject.is(duration) ? ofDuration : ofInstant;
      const compute = parts.get(wanted.constant(string) ?? "");
      return {
        type: type ?? subject.type,
        scalar: compute ?? wanted.fail(`expected one of ${[...parts.keys()].join(", ")}`),
      };
    },
  });

/** The names that `extract` and `date_trunc` take, for each type. */
export const DATE_PARTS = {
  instant: {
    fields: [...new Set([...WHOLE_FIELDS.keys(), ...FRACTIONAL_FIELDS.keys()])],
    units: [...DATE_UNITS.keys()],
  },
  duration: { fields: [...INTERVAL_FIELDS.keys()], units: [...DURATION_UNITS.keys()] },
};

function makeTimestamp(year: number, month: number, day: number, hour: number, minute: number, second: number): number {
  const midnight = existingMidnight(year, month, day);
  if (!(Math.abs(midnight) < END_OF_TIME)) throw new UserError(`there is no date ${year}-${month}-${day}`);
  const time = second > 60 ? Number.NaN : timeOnClock(hour, minute, second);
  if (Number.isNaN(time)) throw new UserError(`there is no time ${hour}:${minute}:${second}`);
  return midnight + Math.round(time);
}

export function addMonths(moment: number, months: number): number | undefined {
  const [year, month] = [yearOf(moment), monthOf(moment) + months];
  const midnight = Math.min(midnightOf(year, month, dayOf(moment)), midnightOf(year, month + 1, 1) - DAY);
  return Math.abs(midnight) < END_OF_TIME ? midnight + timeOfDay(moment) : noResult();
}

export const dateOperators = [
  byName({
    name: "sqlextract",
    help: "A field as a whole number",
    example: ["quarter", "2"],
    type: int.name,
    ofInstant: WHOLE_FIELDS,
    ofDuration: durationFields(false),
  }),
  byName({
    name: "sqlextractreal",
    help: "A field with its fraction",
    example: ["second", "1.25"],
    type: real.name,
    ofInstant: FRACTIONAL_FIELDS,
    ofDuration: durationFields(true),
  }),
  byName({
    name: "sqltruncate",
    help: "The value without all that is finer than the unit",
    example: ["quarter", '"2024-04-01"'],
    ofInstant: DATE_UNITS,
    ofDuration: DURATION_UNITS,
  }),
  scalar({
    name: "sqlmaketimestamp",
    help: "The instant with this year, month, day, hour, minute and second; an error if there is none.",
    example: ["sqlmaketimestamp(2024, 2, 29, 8, 0, 1.5)", '"2024-02-29-08:00:01.500"'],
    args: [int, int, int, int, int, num],
    result: instant,
    run: makeTimestamp,
  }),
  scalar({
    name: "sqldivide",
    help: "A part of a duration, rounded to the millisecond; undefined for the divisor 0.",
    example: ["sqldivide(create_duration(0, 9), 1.5)", "(0 6)"],
    args: [duration, num],
    result: duration,
    run: (length, divisor) => (divisor === 0 ? noResult() : lengthOf({ months: 0, days: 0, time: length / divisor })),
  }),
  operator({
    name: "sqlroundtime",
    signature: "(instant | duration) x int -> the same",
    help: "Rounds the seconds to that many places.",
    example: ["sqlroundtime(create_duration(0, 1250), 1)", "(0 1300)"],
    bind(call) {
      const [subject, places] = call.arity(2);
      if (!subject.is(duration)) subject.value(instant);
      const step = 10 ** Math.min(Math.max(3 - (places.constant(int) ?? 3), 0), 3);
      // PostgreSQL rounds halves away from its own origin, 2000-01-01.
      const origin = subject.is(duration) ? 0 : midnightOf(2000, 1, 1);
      return { type: subject.type, scalar: (value: number) => origin + roundAway((value - origin) / step) * step };
    },
  }),
  scalar({
    name: "sqladdmonths",
    help: "The same day and time that many months later, or the last day of a month that is too short.",
    example: ["sqladdmonths(theInstant(2024, 1, 31), 1)", '"2024-02-29"'],
    args: [instant, int],
    result: instant,
    run: addMonths,
  }),
];
