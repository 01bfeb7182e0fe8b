import fc from "fast-check";
import { expect, test } from "vitest";
import { Batch, compact, compareStrings, concatBatches, Schema } from "../../../engine.ts";
import { bool, int, real, string } from "../../../index.ts";

const schema = new Schema([int, real, bool, string].map((dataType, i) => ({ name: `A${i}`, dataType })));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const text = fc.string({ unit: "grapheme", maxLength: 6 });
const row = fc.tuple(
  maybe(fc.oneof(fc.integer(), fc.maxSafeInteger())),
  maybe(fc.double()),
  maybe(fc.boolean()),
  maybe(text),
);
const rowsOf = (batch) => Array.from({ length: batch.length }, (_, i) => batch.values(i));

test("selecting, compacting and joining batches keeps their rows", () => {
  const piece = fc.record({
    rows: fc.array(row, { minLength: 1, maxLength: 700, size: "max" }),
    picks: fc.array(fc.nat(), { minLength: 1 }),
  });
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), (pieces) => {
      const chosen = pieces.map(({ rows, picks }) => picks.map((pick) => pick % rows.length));
      const batches = pieces.map(({ rows }, i) => Batch.ofRows(schema, rows).select(Int32Array.from(chosen[i])));
      const expected = pieces.flatMap(({ rows }, i) => chosen[i].map((at) => rows[at]));
      expect(rowsOf(concatBatches(batches))).toEqual(expected);
      expect(batches.map(compact).flatMap(rowsOf)).toEqual(expected);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("strings are ordered as their UTF-8 bytes are", () => {
  const edgy = fc.string({ unit: fc.constantFrom("a", "\ud7ff", "\ue000", "\uffff", "\u{10000}", "\u{1f600}") });
  fc.assert(
    fc.property(
      edgy,
      edgy,
      (a, b) => Math.sign(compareStrings(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b)),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
