import { dataType, isList, type NestedList, numberIn, StringAtom, TextAtom } from "../../core/index.ts";
import { noResult, parseReal } from "../standard/index.ts";
import {
  DAY,
  END_OF_TIME,
  existingMidnight,
  localNow,
  MAX_DURATION,
  millisecondsOf,
  timeOfDay,
  wholeDays,
} from "./calendar.ts";
import { formatInstant, parseInstant } from "./instant-text.ts";

const kinds = ["INDEXABLE", "CSVIMPORTABLE", "CSVEXPORTABLE"];

// Whole milliseconds as a value of the type, or undefined if they are out of its range. Adding zero turns -0 into 0.
export const asInstant = (ms: number): number | undefined => (Math.abs(ms) <= END_OF_TIME ? ms + 0 : noResult());
export const asDuration = (ms: number): number | undefined => (Math.abs(ms) <= MAX_DURATION ? ms + 0 : noResult());

export const daysToMilliseconds = (days: number): number => Math.round(days * DAY);
export const localToday = (): number => wholeDays(localNow()) * DAY;

const isIntList = (list: NestedList): list is readonly number[] =>
  isList(list) && list.every((item) => typeof item === "number");

function instantFromList(list: NestedList): number | undefined {
  if (list instanceof StringAtom || list instanceof TextAtom) return parseInstant(list.value);
  if (list === "currenttime") return localNow();
  if (list === "today") return localToday();
  if (!isIntList(list)) return asInstant(daysToMilliseconds(numberIn(list) ?? Number.NaN));
  if (list.length < 3 || list.length === 4 || list.length > 7) return undefined;
  const [day, month, year, hour = 0, minute = 0, second = 0, ms = 0] = list;
  return asInstant(existingMidnight(year, month, day) + millisecondsOf(hour, minute, second, ms));
}

export const instant = dataType<number>({
  name: "instant",
  help: "A point in time, to the millisecond and without a time zone.",
  example: '"2024-02-29-13:05:09.250"',
  kinds,
  layout: "int",
  fromList: instantFromList,
  toList: (value) => new StringAtom(formatInstant(value)),
  // Files often hold ISO 8601, in UTC.
  fromText: (field) => parseInstant(field) ?? parseInstant(field.trim().replace(/(?<=\d)T([\d:.]+)Z?$/, " $1")),
  toText: (value) => formatInstant(value, " "),
  toPlain: (value) => formatInstant(value, "T"),
});

function durationFromList(list: NestedList): number | undefined {
  if (!isIntList(list)) return asDuration(daysToMilliseconds(numberIn(list) ?? Number.NaN));
  return list.length === 2 ? asDuration(list[0] * DAY + list[1]) : undefined;
}

export const duration = dataType<number>({
  name: "duration",
  help: "A length of time, written as days and milliseconds.",
  example: "(2 3600000)",
  kinds,
  layout: "int",
  fromList: durationFromList,
  toList: (value) => [wholeDays(value), timeOfDay(value)],
  fromText(field) {
    const parts = /^\s*\((-?\d+) +(-?\d+)\)\s*$/.exec(field);
    if (parts) return durationFromList([Number(parts[1]), Number(parts[2])]);
    return asDuration(daysToMilliseconds(parseReal(field) ?? Number.NaN));
  },
});
