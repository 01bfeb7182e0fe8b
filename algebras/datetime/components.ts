import { type Operator, overloaded, type Signature, scalar, signature } from "../../core/index.ts";
import { bool, int, real, string } from "../standard/index.ts";
import {
  DAY,
  dayOf,
  existingMidnight,
  hourOf,
  millisecondOf,
  minuteOf,
  monthOf,
  secondOf,
  timeOfDay,
  wholeDays,
  yearOf,
} from "./calendar.ts";
import { formatInstant } from "./instant-text.ts";
import { duration, instant } from "./types.ts";

const SAMPLE = "theInstant(2024, 2, 29, 13, 5, 9, 250)";
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

const component = (
  name: string,
  of: (value: number) => number,
  value: string,
  help: string,
  ...more: Signature[]
): Operator =>
  overloaded({
    name,
    help,
    example: [`${name}(${SAMPLE})`, value],
    overloads: [signature([instant], int, of), ...more],
  });

/** Such as `2 d 1 h 30 m 7 s 8 ms`. Of a negative duration only the days are negative, as in its list form. */
function describeDuration(value: number): string {
  const amounts = [wholeDays(value), hourOf(value), minuteOf(value), secondOf(value), millisecondOf(value)];
  const first = amounts.findIndex((amount) => amount !== 0);
  if (first < 0) return "";
  const last = Math.max(
    2,
    amounts.findLastIndex((amount) => amount !== 0),
  );
  return ["d", "h", "m", "s", "ms"]
    .map((unit, i) => `${amounts[i]} ${unit}`)
    .slice(first, last + 1)
    .join(" ");
}

export const componentOperators = [
  component("year_of", yearOf, "2024", "The year."),
  component("month_of", monthOf, "2", "The month, from 1."),
  component(
    "day_of",
    dayOf,
    "29",
    "The day of the month; of a duration, its days rounded down.",
    signature([duration], int, wholeDays),
  ),
  component("hour_of", hourOf, "13", "The hour of the day."),
  component("minute_of", minuteOf, "5", "The minute of the hour."),
  component("second_of", secondOf, "9", "The second of the minute."),
  component(
    "millisecond_of",
    millisecondOf,
    "250",
    "The millisecond of the second; of a duration, all that remain after its days.",
    signature([duration], int, timeOfDay),
  ),
  scalar({
    name: "weekday_of",
    help: "The English name of the day of the week.",
    example: [`weekday_of(${SAMPLE})`, '"Thursday"'],
    args: [instant],
    result: string,
    run: (value) => WEEKDAYS.at(wholeDays(value) % 7),
  }),
  scalar({
    name: "leapyear",
    syntax: "_ op",
    help: "Whether the year has a 29th of February.",
    example: ["2100 leapyear", "FALSE"],
    args: [int],
    result: bool,
    // The rule repeats every 400 years, also beyond the end of time.
    run: (year) => !Number.isNaN(existingMidnight(year > 2000 ? 2000 + (year % 400) : year, 2, 29)),
  }),
  scalar({
    name: "instant2real",
    help: "The days since 2000-01-03.",
    example: ["instant2real(theInstant(2000, 1, 4, 12))", "1.5"],
    args: [instant],
    result: real,
    run: (value) => value / DAY,
  }),
  scalar({
    name: "duration2real",
    help: "The duration in days.",
    example: ['duration2real(create_duration(6, "h"))', "0.25"],
    args: [duration],
    result: real,
    run: (value) => value / DAY,
  }),
  overloaded({
    name: "tostring",
    help: "An instant as in a constant; a duration in days, hours, minutes, seconds and milliseconds.",
    example: ['tostring(create_duration(90, "min"))', '"1 h 30 m"'],
    overloads: [
      signature([instant], string, (value) => formatInstant(value)),
      signature([duration], string, describeDuration),
    ],
  }),
  scalar({
    name: "isempty",
    help: "Whether the instant is undefined.",
    example: ["isempty(minInstant())", "FALSE"],
    args: [instant],
    result: bool,
    run: () => false,
    whenUndefined: () => true,
  }),
];
