// Bins of time, and intervals whose months are computed. Such an interval travels as its months and a duration.

import { scalar, UserError } from "../../core/index.ts";
import {
  DAY,
  dayOf,
  duration,
  END_OF_TIME,
  instant,
  midnightOf,
  monthOf,
  SECOND,
  startOfMonth,
  timeOfDay,
  UNIX_TIME_OF_ORIGIN,
  yearOf,
} from "../datetime/index.ts";
import { chars, int, noResult, num, real, string } from "../standard/index.ts";
import { parseInterval } from "./interval-input.ts";
import { INTERVAL_FIELDS, intervalOfDuration, intervalText, lengthOf } from "./intervals.ts";
import { timeIn } from "./timestamp-text.ts";

const monthNumber = (moment: number) => 12 * (yearOf(moment) + Number(yearOf(moment) < 0)) + monthOf(moment);

/** As PostgreSQL's `age`: field by field, and where days are lacking, with those of the earlier month. */
function age(later: number, earlier: number): { months: number; rest: number } {
  if (later < earlier) {
    const { months, rest } = age(earlier, later);
    return { months: 0 - months, rest: 0 - rest };
  }
  const months = monthNumber(later) - monthNumber(earlier);
  const rest = (dayOf(later) - dayOf(earlier)) * DAY + timeOfDay(later) - timeOfDay(earlier);
  if (rest >= 0) return { months, rest };
  return {
    months: months - 1,
    rest: rest + midnightOf(yearOf(earlier), monthOf(earlier) + 1, 1) - startOfMonth(earlier),
  };
}

export const timeSpanOperators = [
  scalar({
    name: "sqlbin",
    help: "The start of the bin that holds the instant, for bins of that length of which one starts at the third.",
    example: [
      "sqlbin(create_duration(0, 900000), theInstant(2024, 1, 1, 8, 44), theInstant(2000))",
      '"2024-01-01-08:30"',
    ],
    args: [duration, instant, instant],
    result: instant,
    run(length, moment, origin) {
      if (length <= 0) throw new UserError("the length of a bin must be more than zero");
      return origin + Math.floor((moment - origin) / length) * length;
    },
  }),
  scalar({
    name: "sqlfromepoch",
    help: "The instant that many seconds after the start of 1970.",
    example: ["sqlfromepoch(86400.5)", '"1970-01-02-00:00:00.500"'],
    args: [num],
    result: instant,
    run(seconds) {
      const moment = Math.round(seconds * SECOND) - UNIX_TIME_OF_ORIGIN;
      return Math.abs(moment) < END_OF_TIME ? moment : noResult();
    },
  }),
  scalar({
    name: "sqlreadclock",
    help: "Reads a time of day as the time since midnight.",
    example: ['sqlreadclock("1:30 pm")', "(0 48600000)"],
    args: [chars],
    result: duration,
    run(text) {
      const [, clock, half] = /^(\d\d?:\d\d?(?::\d\d?(?:\.\d*)?)?) ?([ap]m)?$/i.exec(text.trim()) ?? [];
      const time = clock ? Math.round(timeIn(clock, half)) : Number.NaN;
      if (Number.isNaN(time)) throw new UserError(`'${text}' is not a time of day`, { hint: "one is '13:05:09.25'" });
      return time;
    },
  }),
  scalar({
    name: "sqlreadmonths",
    help: "The months of an interval's text.",
    example: ['sqlreadmonths("1 year 2 days")', "12"],
    args: [chars],
    result: int,
    run: (text) => parseInterval(text).months,
  }),
  scalar({
    name: "sqlreadrest",
    help: "An interval's text without its months.",
    example: ['sqlreadrest("1 year 2 days")', "(2 0)"],
    args: [chars],
    result: duration,
    run: (text) => lengthOf(parseInterval(text)),
  }),
  scalar({
    name: "sqlagemonths",
    help: "The whole months from the second instant to the first.",
    example: ["sqlagemonths(theInstant(2024, 3, 1), theInstant(2024, 1, 15))", "1"],
    args: [instant, instant],
    result: int,
    run: (later, earlier) => age(later, earlier).months,
  }),
  scalar({
    name: "sqlagerest",
    help: "What remains of the time from the second instant to the first after sqlagemonths.",
    example: ["sqlagerest(theInstant(2024, 3, 1), theInstant(2024, 1, 15))", "(17 0)"],
    args: [instant, instant],
    result: duration,
    run: (later, earlier) => age(later, earlier).rest,
  }),
  scalar({
    name: "sqlintervalfield",
    help: "A field of the interval of that many months and a duration.",
    example: ['sqlintervalfield(26, create_duration(1, 0), "year")', "2.0"],
    args: [int, duration, string],
    result: real,
    run: (months, rest, name) => INTERVAL_FIELDS.get(name)?.({ ...intervalOfDuration(rest), months }) ?? noResult(),
  }),
  scalar({
    name: "sqlintervaltext",
    help: "The interval of that many months and a duration, as SQL writes it.",
    example: ["sqlintervaltext(26, create_duration(1, 0))", '"2 years 2 mons 1 day"'],
    args: [int, duration],
    result: string,
    run: (months, rest) => intervalText({ ...intervalOfDuration(rest), months }),
  }),
];
