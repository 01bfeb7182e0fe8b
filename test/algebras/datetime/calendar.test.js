import fc from "fast-check";
import { expect, test } from "vitest";
import {
  DAY,
  dayOf,
  END_OF_TIME,
  existingMidnight,
  monthOf,
  UNIX_TIME_OF_ORIGIN,
  yearOf,
} from "../../../algebras/datetime/calendar.ts";
import { formatInstant, parseInstant } from "../../../algebras/datetime/instant-text.ts";
import { instant } from "../../../algebras/datetime/types.ts";

const REFORM = Date.UTC(1582, 9, 15) - UNIX_TIME_OF_ORIGIN;
const dateOf = (value) => [yearOf(value), monthOf(value), dayOf(value)];

test("Gregorian dates agree with JavaScript's", () => {
  const near = fc.integer({ min: REFORM, max: 400 * 366 * DAY });
  fc.assert(
    fc.property(fc.oneof(near, fc.integer({ min: REFORM, max: END_OF_TIME })), (value) => {
      const date = new Date(value + UNIX_TIME_OF_ORIGIN);
      expect(dateOf(value)).toEqual([date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("every day from 800 BC to 2500 leads back to itself", () => {
  const wrong = [];
  for (let value = existingMidnight(-800, 1, 1); value < existingMidnight(2500, 1, 1); value += DAY) {
    if (existingMidnight(yearOf(value), monthOf(value), dayOf(value)) !== value) wrong.push(value);
  }
  expect(wrong).toEqual([]);
});

test.each([
  ["1582-10-04", "1582-10-15"],
  ["1500-02-28", "1500-02-29"],
  ["1700-02-28", "1700-03-01"],
  ["-0001-12-31", "0001-01-01"],
])("the day after %s is %s", (day, next) => {
  expect(formatInstant(parseInstant(day) + DAY)).toBe(next);
});

test("Julian day 0 is the first of January 4713 BC", () => {
  expect(dateOf(-2_451_547 * DAY)).toEqual([-4713, 1, 1]);
});

test.each([
  ["2020-1-2-3:4:5.5", "2020-01-02-03:04:05.500"],
  ["2020-01-02 03:04:05.0126", "2020-01-02-03:04:05.013"],
  ["2020-12-31-24:61", "2021-01-01-01:01"],
  ["2020-01-02-00:00:00.001", "2020-01-02-00:00:00.001"],
])("%s is read as %s", (text, normal) => {
  expect(formatInstant(parseInstant(text))).toBe(normal);
});

test.each([
  "",
  "2020",
  "2020-01",
  "2020-13-01",
  "2020-04-31",
  "1582-10-10",
  "0-1-1",
  "2020-01-02-03",
  "2020-01-02-",
  "2020-01-02-03:04:",
  "2020-01-02-03:04.5",
  "2020-01-02x",
  "999999-01-01",
])("%j is no instant", (text) => {
  expect(parseInstant(text)).toBeUndefined();
});

test("text files may hold ISO 8601, but no offset that would be lost", () => {
  expect(instant.toText(instant.fromText(" 2020-01-02T03:04:00Z "))).toBe("2020-01-02 03:04:00");
  expect(instant.fromText("2020-01-02T03:04:00+02:00")).toBeUndefined();
});
