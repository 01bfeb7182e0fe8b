import fc from "fast-check";
import { expect, test } from "vitest";
import { bool, int, real, string } from "../../algebras/standard/index.ts";
import { bucketsOf, columnOf, Vector } from "../../core/index.ts";

test.each([
  ["small ints", int, fc.integer()],
  ["large ints", int, fc.maxSafeInteger()],
  ["reals", real, fc.double()],
  ["bools", bool, fc.boolean()],
  ["strings", string, fc.string({ unit: "grapheme" })],
])("a bucket of %s depends on the value alone, not on the column that holds it", (_, type, value) => {
  const values = fc.array(fc.option(value, { nil: undefined }), { minLength: 1, maxLength: 40, size: "max" });
  const modulus = fc.option(fc.integer({ min: 1, max: 65_536 }), { nil: undefined });
  const holds = (all, count, step) => {
    const rows = Int32Array.from(all.keys()).filter((row) => row % step === 0);
    const buckets = bucketsOf(new Vector(columnOf(type, all), rows), type, rows.length, count);
    const expected = [...rows].map((row) => (all[row] === undefined ? 0 : type.hash(all[row]) % (count ?? Infinity)));
    expect([...buckets]).toEqual(expected);
  };
  fc.assert(fc.property(values, modulus, fc.constantFrom(1, 2, 40), holds), { seed: 4, numRuns: 200 });
});
