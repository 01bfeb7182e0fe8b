import { operator, overloaded, scalar, signature } from "../../core/index.ts";
import { chars, int, longint, real, string } from "../standard/index.ts";
import {
  BEGIN_OF_TIME,
  DAY,
  END_OF_TIME,
  HOUR,
  localNow,
  MAX_DURATION,
  MINUTE,
  midnightOf,
  millisecondsOf,
  SECOND,
} from "./calendar.ts";
import { parseIsoInstant, parseWithFormat } from "./instant-formats.ts";
import { parseInstant } from "./instant-text.ts";
import { asDuration, asInstant, daysToMilliseconds, duration, instant, localToday } from "./types.ts";

const UNITS = new Map([
  ["ms", 1],
  ["s", SECOND],
  ["min", MINUTE],
  ["h", HOUR],
  ["d", DAY],
]);

const fromFields = (year: number, month = 1, day = 1, hour = 0, minute = 0, second = 0, ms = 0): number | undefined =>
  asInstant(midnightOf(year, month, day) + millisecondsOf(hour, minute, second, ms));

export const constructionOperators = [
  operator({
    name: "theInstant",
    signature: "int x ... x int -> instant",
    help: "The instant of a year and, as far as given, month, day, hour, minute, second and millisecond.",
    example: ["theInstant(2024, 2, 30, 6)", '"2024-03-01-06:00"'],
    bind(call) {
      for (const field of call.arity(1, 7)) field.value(int);
      return { type: instant.name, scalar: fromFields };
    },
  }),
  overloaded({
    name: "create_instant",
    help: "The instant that many days, or days and milliseconds, after 2000-01-03.",
    example: ["create_instant(0.5)", '"2000-01-03-12:00"'],
    overloads: [
      signature([real], instant, (days) => asInstant(daysToMilliseconds(days))),
      signature([int, int], instant, (days, ms) => (ms < 0 ? undefined : asInstant(days * DAY + ms))),
    ],
  }),
  overloaded({
    name: "create_duration",
    help: 'A duration of days, of days and milliseconds, or of an amount of "ms", "s", "min", "h" or "d".',
    example: ['create_duration(25, "h")', "(1 3600000)"],
    overloads: [
      signature([real], duration, (days) => asDuration(daysToMilliseconds(days))),
      signature([int, int], duration, (days, ms) => (ms < 0 ? undefined : asDuration(days * DAY + ms))),
      signature([[int, longint], string], duration, (amount, unit) =>
        asDuration(Number(amount) * (UNITS.get(unit) ?? Number.NaN)),
      ),
    ],
  }),
  overloaded({
    name: "str2instant",
    help: "Reads an instant as in a constant, in ISO 8601, or by a format of Y, M, D, h, m, s and f; undefined if it is none.",
    example: ['str2instant("5/17/2021", "MM/DD/YYYY")', '"2021-05-17"'],
    overloads: [
      signature([chars], instant, (text) => parseInstant(text.trim()) ?? parseIsoInstant(text.trim())),
      signature([chars, string], instant, parseWithFormat),
    ],
  }),
  scalar({
    name: "now",
    help: "The local time.",
    example: ["now() > theInstant(2020)", "TRUE"],
    volatile: true,
    args: [],
    result: instant,
    run: localNow,
  }),
  scalar({
    name: "today",
    help: "The start of the local day.",
    example: ["hour_of(today())", "0"],
    volatile: true,
    args: [],
    result: instant,
    run: localToday,
  }),
  scalar({
    name: "minInstant",
    help: "The earliest instant.",
    example: ["minInstant()", '"begin of time"'],
    args: [],
    result: instant,
    run: () => BEGIN_OF_TIME,
  }),
  scalar({
    name: "maxInstant",
    help: "The latest instant.",
    example: ["maxInstant()", '"end of time"'],
    args: [],
    result: instant,
    run: () => END_OF_TIME,
  }),
  scalar({
    name: "minDuration",
    help: "The most negative duration.",
    example: ["minDuration()", "(-100000000 0)"],
    args: [],
    result: duration,
    run: () => -MAX_DURATION,
  }),
  scalar({
    name: "maxDuration",
    help: "The longest duration.",
    example: ["maxDuration()", "(100000000 0)"],
    args: [],
    result: duration,
    run: () => MAX_DURATION,
  }),
];
