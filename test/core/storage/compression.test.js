import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bool, int, real, string } from "../../../algebras/standard/index.ts";
import { BATCH_ROWS, columnOf, dataType } from "../../../core/index.ts";
import { ArrayReader, ArrayWriter } from "../../../core/storage/segment/arrays.ts";
import { compressColumn, decompressColumn } from "../../../core/storage/segment/compressed-column.ts";
import { readDoubles, writeDoubles } from "../../../core/storage/segment/encodings/doubles.ts";
import { readInts, writeInts } from "../../../core/storage/segment/encodings/ints.ts";
import { effort } from "../../support/effort.js";

const numbered = (count, value) => Array.from({ length: count }, (_, i) => value(i));
const options = { seed: 1, numRuns: effort(400, 10_000) };

/** Fractions from 0 up to 1. */
function randomFrom(seed) {
  let state = seed + 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

function written(write) {
  const out = new ArrayWriter();
  write(out);
  return out.bytesFrom(0).slice();
}

/** Gives the number of the outermost encoding. */
function roundTrip(write, read, values, width) {
  const bytes = written((out) => write(out, values, width));
  const back = read(new ArrayReader(bytes), values.slice().fill(7));
  expect(values.findIndex((value, at) => !Object.is(value, back[at]))).toBe(-1);
  return bytes[0];
}

/** Whole numbers of up to `bits` bits, in each of the patterns that an encoding is made for. */
const wholes = (mostBits) =>
  fc
    .record({
      count: fc.oneof(fc.nat(40), fc.nat(700)),
      bits: fc.nat(mostBits),
      base: fc.oneof(fc.constant(0), fc.integer()),
      step: fc.constantFrom(1, 1, 10, 86_400_000, 2 ** 31),
      pattern: fc.constantFrom("any", "walk", "runs", "few"),
      seed: fc.nat(1e9),
    })
    .map(({ count, bits, base, step, pattern, seed }) => {
      const random = randomFrom(seed);
      const any = () => Math.floor((random() + random() / 2 ** 31) * 2 ** bits);
      const few = numbered(5, any);
      let last = any();
      const next = {
        any,
        walk: () => last + Math.floor(random() * 9) - 2,
        runs: () => (random() < 0.03 ? any() : last),
        few: () => few[Math.floor(random() * 5)],
      }[pattern];
      return numbered(count, () => {
        last = next();
        return base + step * last;
      });
    });

const ODD = [-0, Number.NaN, Infinity, -Infinity, Number.MIN_VALUE, Number.MAX_VALUE, 2 ** 53, 0.1 + 0.2];
const strewn = (values, strays) => strays.reduce((all, [at, value]) => all.with(at % all.length, value), values);
const withStrays = (sequences, stray) =>
  fc
    .tuple(sequences, fc.array(fc.tuple(fc.nat(), stray), { maxLength: 3 }))
    .map(([values, strays]) => (values.length > 0 ? strewn(values, strays) : values));

describe("every encoding gives back", () => {
  test("32-bit integers", () => {
    const used = new Set();
    const sequences = fc.oneof(wholes(32), withStrays(wholes(32), fc.constantFrom(2 ** 31 - 1, -(2 ** 31))));
    fc.assert(
      fc.property(sequences, (values) => void used.add(roundTrip(writeInts, readInts, Int32Array.from(values)))),
      options,
    );
    expect([...used].sort()).toEqual([0, 1, 2, 3]);
  });

  test("reals, with negative zero, NaN and infinities", () => {
    const used = new Set();
    const divided = fc
      .tuple(wholes(53), fc.constantFrom(1, 2, 100, 1e7, 3, Math.PI))
      .map(([values, divisor]) => values.map((value) => value / divisor));
    const sequences = withStrays(fc.oneof(divided, divided, fc.array(fc.double())), fc.constantFrom(...ODD));
    fc.assert(
      fc.property(sequences, fc.constantFrom(1, 1, 2, 6), (values, width) => {
        const records = Float64Array.from(values.slice(values.length % width));
        used.add(roundTrip(writeDoubles, readDoubles, records, width));
      }),
      options,
    );
    expect([...used].sort()).toEqual([0, 1, 2, 3, 4]);
  });
});

const objectType = (more) =>
  dataType({
    name: "thing",
    help: "",
    example: "",
    fromList: (l) => l,
    toList: (v) => v,
    compare: () => 0,
    hash: () => 0,
    ...more,
  });
const packing = { pack: (value) => value, unpack: (numbers, start, end) => [...numbers.subarray(start, end)] };
const [track, pair] = [objectType({ packing }), objectType({ packing: { ...packing, width: 2 } })];
const plain = objectType({ toStored: (value) => value, fromStored: (stored) => stored });

/** A car's units: from, to, and the positions at both. */
function trip(random) {
  let [time, x, y] = [1_180_310_400_000, 9000 * random(), 9000 * random()];
  return numbered(200, () => {
    const unit = [time, time + 1999.5, x, y, x + 30 * random(), y + 30 * random()];
    [time, x, y] = [time + 2000, unit[4], unit[5]];
    return unit;
  }).flat();
}

const below = (random, limit) => Math.floor(random() * limit);

describe.each([
  ["ascending keys", int, 0.01, (_, i) => 1e6 + i],
  ["multiples of ten", int, 1.3, (random) => 10 * below(random, 1000)],
  ["dates in milliseconds", int, 1.6, (random) => (9000 + below(random, 2500)) * 86_400_000],
  ["instants", int, 4.6, (random) => 1.7e12 + below(random, 6e7) * 1000 + below(random, 1000)],
  ["prices", real, 2.2, (random) => below(random, 100_000) / 100],
  ["a few fractions", real, 0.5, (random) => below(random, 7) / 7],
  ["bools", bool, 0.14, (random) => random() < 0.5],
  ["a few strings", string, 0.3, (random) => ["AIR", "MAIL", "", "ŠHIP"][below(random, 4)]],
  ["repeated strings", string, 2.5, (random) => `Clerk#${below(random, 1000)}`],
  ["distinct strings", string, 9, (_, i) => `https://shop.example/catalog/${i}`],
  ["points", pair, 4.1, (random) => [below(random, 60_000) / 1000, below(random, 60_000) / 1000]],
  ["plain data", plain, 8, (_, i) => ({ name: "thing", number: i })],
  ["trips", track, 200 * 24, trip, 20],
])("a column of %s", (_, type, mostBytesPerRow, value, count = BATCH_ROWS / 2) => {
  const random = randomFrom(7);
  const values = numbered(count, (i) => value(random, i));
  const compressed = (rows) => written((out) => compressColumn(out, columnOf(type, rows), type));

  test(`takes at most ${mostBytesPerRow} bytes a row`, () => {
    expect(compressed(values).length / count).toBeLessThan(mostBytesPerRow);
  });

  test("comes back whichever rows are undefined, and keeps none of the bytes", () => {
    for (const share of [0, 0.3, 1]) {
      const rows = values.map((each) => (random() < share ? undefined : each));
      const bytes = compressed(rows);
      const column = decompressColumn(bytes, count, type);
      bytes.fill(0);
      compressed(values.toReversed());
      expect(JSON.stringify(numbered(count, (row) => column.get(row)))).toBe(JSON.stringify(rows));
    }
  });
});
