import { expect, test } from "vitest";
import { formatGeneral, parseInteger, parseReal } from "../../../algebras/standard/number-text.ts";

test.each([
  [0, 6, "0"],
  [-0, 6, "-0"],
  [100000, 6, "100000"],
  [1000000, 6, "1e+06"],
  [999999.5, 6, "1e+06"],
  [0.0001, 6, "0.0001"],
  [0.00001234, 6, "1.234e-05"],
  [1.5e300, 6, "1.5e+300"],
  [0.125, 2, "0.12"],
  [0.375, 2, "0.38"],
  [2.5, 1, "2"],
  [0.45, 1, "0.5"],
  [-1234.5678, 6, "-1234.57"],
  [0.1, 20, "0.10000000000000000555"],
  [-Infinity, 6, "-inf"],
])("%s with %i digits is %s, as in C", (value, digits, text) => {
  expect(formatGeneral(value, digits)).toBe(text);
});

test.each(["", " ", "1 2", "0x10", "1_000", "1,5", "--1", "1e", ".", "Infinity", "12abc"])(
  "%j is no number",
  (text) => {
    expect([parseInteger(text), parseReal(text)]).toEqual([undefined, undefined]);
  },
);

test("an int has no fraction, no sign of zero and at most 53 bits", () => {
  const texts = ["1.0", "1e3", "-0", " +7\t", "9007199254740991", "9007199254740992"];
  expect(texts.map(parseInteger)).toEqual([undefined, undefined, 0, 7, Number.MAX_SAFE_INTEGER, undefined]);
});
