import fc from "fast-check";
import { bool, int, real, string } from "../../../algebras/standard/index.ts";
import { Batch, compareValues, dataType, rowRange, Schema } from "../../../core/index.ts";

/** An object type with a poor hash, whose values are equal without being identical. */
export const pair = dataType({
  name: "pair",
  help: "Two small ints.",
  example: "(1 2)",
  fromList: (list) => list,
  toList: (value) => value,
  compare: (a, b) => a[0] - b[0] || a[1] - b[1],
  hash: (value) => value[0],
});

const small = fc.integer({ min: -3, max: 6 });
const EDGES = [2 ** 31 - 1, 2 ** 31, -(2 ** 31), 1 - 2 ** 31, -(2 ** 30), -1 - 2 ** 30, 2 ** 53 - 1, 1 - 2 ** 53];
const PREFIX = "a rather long common prefix ";

const DOMAINS = [
  [int, small],
  [int, fc.integer({ min: 0, max: 300 })],
  [int, small.map((n) => n * 1_000_003)],
  [int, small.map((n) => 8e11 + n * 86_400_000)],
  [int, fc.oneof(small, fc.constantFrom(...EDGES))],
  [real, fc.constantFrom(0, 0.1, -0.1, 1, 1 + 2 ** -52, -1, -1 - 2 ** -52, 1e300, -Infinity, Infinity, Number.NaN)],
  [real, small.map((n) => n / 4)],
  [bool, fc.boolean()],
  [string, fc.constantFrom("", "a", "a\0", "ab", "b", "é", "\uffff", "😀", PREFIX, `${PREFIX}a`, `${PREFIX}b`)],
  [string, fc.integer({ min: 0, max: 200 }).map((n) => `key#${n}`)],
  [pair, fc.tuple(fc.nat(2), fc.nat(2))],
];

/** A type with values of it, among which undefined ones may be. */
const domain = fc
  .tuple(fc.constantFrom(...DOMAINS), fc.boolean())
  .map(([[type, values], partial]) => ({ type, values: partial ? fc.option(values, { nil: undefined }) : values }));

export const domains = (minLength, maxLength) => fc.array(domain, { minLength, maxLength });

export const rowsOf = (chosen, maxLength) =>
  fc.array(fc.tuple(...chosen.map(({ values }) => values)), { maxLength, size: "max" });

export const schemaOf = (types, prefix = "A") =>
  new Schema(types.map((type, i) => ({ name: `${prefix}${i}`, dataType: type })));

/** Every second batch is a view through row numbers. */
export function batchesOf(schema, rows, size) {
  const batches = [];
  for (let start = 0; start < rows.length; start += size) {
    const part = rows.slice(start, start + size);
    const viewed = () =>
      Batch.ofRows(schema, [...part.toReversed(), rows[0]]).select(rowRange(0, part.length).reverse());
    batches.push(batches.length % 2 === 0 ? Batch.ofRows(schema, part) : viewed());
  }
  return batches;
}

export const rowsIn = (stream) =>
  Array.from(stream, (batch) => Array.from({ length: batch.length }, (_, row) => batch.values(row))).flat();

export const compareRows = (types, a, b, descending = []) =>
  types.reduce((order, type, i) => order || compareValues(type, a[i], b[i]) * (descending[i] ? -1 : 1), 0) || 0;
