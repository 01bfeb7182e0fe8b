import { expect, test } from "vitest";
import { parseIsoInstant, parseWithFormat } from "../../../algebras/datetime/instant-formats.ts";
import { formatInstant } from "../../../algebras/datetime/instant-text.ts";

const shown = (instant) => (instant === undefined ? undefined : formatInstant(instant));

test.each([
  ["03/04/2021 02:30 PM", "MM/DD/YYYY hh:mm", "2021-03-04-14:30"],
  ["3/4/2021 12:05am", "MM/DD/YYYY hh:mm", "2021-03-04-00:05"],
  ["3/4/2021 12:05:07 p.m.", "MM/DD/YYYY hh:mm:ss AM", "2021-03-04-12:05:07"],
  ["3/4/2021 14:05 AM", "MM/DD/YYYY hh:mm", undefined],
  ["am 4.3.2021 um 12:05", "DD.MM.YYYY hh:mm", "2021-03-04-12:05"],
  ["04.03.21", "DD.MM.YY", "2021-03-04"],
  ["04.03.70", "DD.MM.YYYY", "1970-03-04"],
  ["04.03.0021", "DD.MM.YYYY", "0021-03-04"],
  ["15.03.44 BC", "DD.MM.YY", "-0044-03-15"],
  ["20210304", "YYYYMMDD", "2021-03-04"],
  ["2021-03-04", "YYYYMMDD", "2021-03-04"],
  ["210304 1430", "YYMMDD hhmm", "2021-03-04-14:30"],
  ["20210304143005250", "YYYYMMDDhhmmssfff", "2021-03-04-14:30:05.250"],
  ["2021034", "YYYYMMDD", undefined],
  ["2021-03-04T14:30:05+02:00", "YYYY-MM-DDThh:mm:ss", "2021-03-04-12:30:05"],
  ["2021-03-04 14:30-0530", "YYYY-MM-DD hh:mm", "2021-03-04-20:00"],
  ["2021-03-04 14:30+02", "YYYY-MM-DD hh:mm:ss", undefined],
  ["2021-03-04-14:30", "YYYY-MM-DD-hh:mm", "2021-03-04-14:30"],
  ["2021-03-04 14:30 EST", "YYYY-MM-DD hh:mm", undefined],
  ["2021-03-04 14:75", "YYYY-MM-DD hh:mm", undefined],
  ["2021-03-04 25:00", "YYYY-MM-DD hh:mm", undefined],
])("%s as %s is %s", (text, format, expected) => expect(shown(parseWithFormat(text, format))).toBe(expected));

test.each([
  ["2021-03-04T14:30:05Z", "2021-03-04-14:30:05"],
  ["2021-03-04T00:30:05.1234+01:00", "2021-03-03-23:30:05.123"],
  ["2021-03-04 14:30:05-08", "2021-03-04-22:30:05"],
  ["20210304T143005Z", "2021-03-04-14:30:05"],
  ["2021-02-30T14:30Z", undefined],
  ["2021-03-04T14:30+25:00", undefined],
])("%s in ISO 8601 is %s", (text, expected) => expect(shown(parseIsoInstant(text))).toBe(expected));
