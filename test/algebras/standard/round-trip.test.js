import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { END_OF_TIME, MAX_DURATION } from "../../../algebras/datetime/calendar.ts";
import { duration, instant } from "../../../algebras/datetime/index.ts";
import { bool, int, longint, rational, real, string, text } from "../../../algebras/standard/index.ts";
import { fraction } from "../../../algebras/standard/rational.ts";
import { Regex } from "../../../algebras/text/regex/automaton.ts";
import { regexTypes } from "../../../algebras/text/regex/operators.ts";
import { readList, writeList } from "../../../core/index.ts";

const LONGEST = 2n ** 63n - 1n;
const strings = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(..."\\\"'\n <>/a") }));
const around = (limit) => fc.oneof(fc.integer({ min: -limit, max: limit }), fc.integer());

describe.each(
  [
    [int, fc.maxSafeInteger()],
    [real, fc.double()],
    [bool, fc.boolean()],
    [string, strings],
    [text, strings],
    [longint, fc.oneof(fc.bigInt(-LONGEST - 1n, LONGEST), fc.integer().map(BigInt))],
    [rational, fc.tuple(fc.bigInt(-LONGEST, LONGEST), fc.bigInt(1n, LONGEST)).map(([n, d]) => fraction(n, d))],
    [instant, around(END_OF_TIME)],
    [duration, around(MAX_DURATION)],
    [regexTypes[0], fc.stringMatching(/^[a-c'"\\.][a-c'"\\.*+]*$/).map((pattern) => new Regex(pattern))],
  ].map(([type, values]) => [type.name, type, values]),
)("a value of type %s", (_, type, values) => {
  const survives = (journey) =>
    fc.assert(
      fc.property(values, (value) => {
        const copy = journey(value);
        expect(copy).toBeDefined();
        expect([type.compare(value, copy), type.hash(copy)]).toEqual([0, type.hash(value)]);
      }),
      { seed: 4, numRuns: 300 },
    );

  test("survives its list form", () => survives((value) => type.fromList(readList(writeList(type.toList(value))))));

  test("survives a text file", () =>
    survives((value) => type.fromText(type.toText?.(value) ?? writeList(type.toList(value)))));
});
