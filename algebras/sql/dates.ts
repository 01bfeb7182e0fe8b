import { operator, scalar } from "../../core/index.ts";
import {
  DAY,
  dayOf,
  END_OF_TIME,
  HOUR,
  instant,
  MINUTE,
  midnightOf,
  monthOf,
  SECOND,
  timeOfDay,
  UNIX_TIME_OF_ORIGIN,
  wholeDays,
  yearOf,
} from "../datetime/index.ts";
import { int, noResult, string } from "../standard/index.ts";

type Part = (moment: number) => number;

const daysSinceMonday: Part = (moment) => ((wholeDays(moment) % 7) + 7) % 7;
const dayOfYear: Part = (moment) => wholeDays(moment - midnightOf(yearOf(moment), 1, 1)) + 1;
const quarterOf: Part = (moment) => Math.ceil(monthOf(moment) / 3);
const downTo = (unit: number) => (moment: number) => Math.floor(moment / unit) * unit;

export const DATE_FIELDS: ReadonlyMap<string, Part> = new Map<string, Part>([
  ["year", yearOf],
  ["quarter", quarterOf],
  ["month", monthOf],
  // A week belongs to the year of its Thursday.
  ["week", (moment) => Math.ceil(dayOfYear(moment + (3 - daysSinceMonday(moment)) * DAY) / 7)],
  ["day", dayOf],
  ["doy", dayOfYear],
  ["dow", (moment) => (daysSinceMonday(moment) + 1) % 7],
  ["isodow", (moment) => daysSinceMonday(moment) + 1],
  ["hour", (moment) => Math.floor(timeOfDay(moment) / HOUR)],
  ["minute", (moment) => Math.floor(timeOfDay(moment) / MINUTE) % 60],
  ["second", (moment) => Math.floor(timeOfDay(moment) / SECOND) % 60],
  ["epoch", (moment) => Math.floor((moment + UNIX_TIME_OF_ORIGIN) / SECOND)],
]);

export const DATE_UNITS: ReadonlyMap<string, Part> = new Map<string, Part>([
  ["year", (moment) => midnightOf(yearOf(moment), 1, 1)],
  ["quarter", (moment) => midnightOf(yearOf(moment), 3 * quarterOf(moment) - 2, 1)],
  ["month", (moment) => midnightOf(yearOf(moment), monthOf(moment), 1)],
  ["week", (moment) => (wholeDays(moment) - daysSinceMonday(moment)) * DAY],
  ["day", downTo(DAY)],
  ["hour", downTo(HOUR)],
  ["minute", downTo(MINUTE)],
  ["second", downTo(SECOND)],
]);

const byName = (name: string, parts: ReadonlyMap<string, Part>, type: string, help: string, value: string) =>
  operator({
    name,
    signature: `instant x string -> ${type}`,
    help: `${help}: ${[...parts.keys()].join(", ")}.`,
    example: [`${name}(theInstant(2024, 5, 17), "quarter")`, value],
    bind(call) {
      const [moment, part] = call.arity(2);
      moment.value(instant);
      const compute = parts.get(part.constant(string) ?? "");
      return { type, scalar: compute ?? part.fail(`expected one of ${[...parts.keys()].join(", ")}`) };
    },
  });

function addMonths(moment: number, months: number): number | undefined {
  const [year, month] = [yearOf(moment), monthOf(moment) + months];
  const midnight = Math.min(midnightOf(year, month, dayOf(moment)), midnightOf(year, month + 1, 1) - DAY);
  return Math.abs(midnight) < END_OF_TIME ? midnight + timeOfDay(moment) : noResult();
}

export const dateOperators = [
  byName("sqlextract", DATE_FIELDS, int.name, "A field of the instant", "2"),
  byName("sqltruncate", DATE_UNITS, instant.name, "The start of the instant's", '"2024-04-01"'),
  scalar({
    name: "sqladdmonths",
    help: "The same day and time that many months later, or the last day of a month that is too short.",
    example: ["sqladdmonths(theInstant(2024, 1, 31), 1)", '"2024-02-29"'],
    args: [instant, int],
    result: instant,
    run: addMonths,
  }),
];
