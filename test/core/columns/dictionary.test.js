import fc from "fast-check";
import { expect, test } from "vitest";
import { Dictionary } from "../../../core/columns/dictionary.ts";

const SIZE = 5000;
const inOrder = Array.from({ length: SIZE }, (_, code) => code);
const shuffled = fc.sample(fc.noBias(fc.nat(SIZE - 1)), { seed: 1, numRuns: SIZE });

test.each([
  ["short", (code) => "x".repeat(code % 7) + code],
  ["sometimes empty or long", (code) => `${code}`.repeat(code % 100 === 0 ? 200 : code % 2)],
  ["not all ASCII", (code) => (code === 4000 ? "é" : `${code}`)],
])("entries that are %s read the same in any order", (_, stringOf) => {
  const { bytes, offsets } = Dictionary.ofStrings(inOrder.map(stringOf));
  for (const codes of [inOrder, inOrder.toReversed(), shuffled]) {
    const dictionary = Dictionary.ofBytes(bytes, offsets);
    const twice = [...codes, ...codes];
    expect(twice.map((code) => dictionary.get(code))).toEqual(twice.map(stringOf));
  }
});
