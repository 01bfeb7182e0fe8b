import { overloaded, scalar, signature } from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { bool, chars, num, real, string } from "../../standard/index.ts";
import { numberReader, numberWriter } from "./numbers.ts";
import { instantReader } from "./read-time.ts";
import { durationWriter, instantWriter } from "./write-time.ts";

export const templateOperators = [
  overloaded({
    name: "sqltochar",
    help: "The value as a template of PostgreSQL's to_char has it.",
    example: ['sqltochar(theInstant(2024, 2, 29), "Dy, DD Mon YYYY")', '"Thu, 29 Feb 2024"'],
    overloads: [
      signature([instant, chars], string, (moment, template) => instantWriter(template)(moment)),
      signature([duration, chars], string, (length, template) => durationWriter(template)(length)),
      signature([num, chars], string, (value, template) => numberWriter(template)(value)),
    ],
  }),
  scalar({
    name: "sqltotime",
    help: "Reads an instant by a template of PostgreSQL's to_timestamp, or with FALSE only its date.",
    example: ['sqltotime("29.02.24 8:05", "DD.MM.YY HH24:MI", TRUE)', '"2024-02-29-08:05"'],
    args: [chars, chars, bool],
    result: instant,
    run: (text, template, withTime) => instantReader(template)(text, withTime),
  }),
  scalar({
    name: "sqltonumber",
    help: "Reads a number by a template of PostgreSQL's to_number.",
    example: ['sqltonumber("1,234.5", "9,999.9")', "1234.5"],
    args: [chars, chars],
    result: real,
    run: (text, template) => numberReader(template)(text),
  }),
];
