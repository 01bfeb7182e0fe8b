import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { int, real, string } from "../../../algebras/standard/index.ts";
import {
  DamagedData,
  distinctCount,
  MemoryBudget,
  MemorySink,
  memorySource,
  mergeStatistics,
  Segment,
  SegmentWriter,
  Store,
} from "../../../core/host.ts";
import { ABSENT_VECTOR, BATCH_ROWS, Batch, columnOf, dataType, Vector } from "../../../core/index.ts";
import { writeHeader } from "../../../core/storage/bytes/trailer.ts";
import { SEGMENT } from "../../../core/storage/segment/directory.ts";
import { batchesOf, domains, rowsIn, rowsOf, schemaOf } from "../../algebras/relational/random-batches.js";

function bytesOf(schema, batches) {
  const sink = new MemorySink();
  const writer = new SegmentWriter(schema, sink, { statistics: true, compressed: true });
  for (const batch of batches) writer.write(batch);
  writer.finish();
  return sink.bytes();
}

const open = (bytes, schema, memory) => Segment.open(memorySource(bytes, "piece 7"), schema, memory);
const segmentOf = (schema, rows, size = 1000) => open(bytesOf(schema, batchesOf(schema, rows, size)), schema);
const numbered = (count, row) => Array.from({ length: count }, (_, i) => row(i));

const objectType = (name, more) =>
  dataType({
    name,
    help: "",
    example: "",
    fromList: (l) => l,
    toList: (v) => v,
    compare: () => 0,
    hash: () => 0,
    ...more,
  });
const views = { pack: (value) => value, unpack: (numbers, start, end) => numbers.subarray(start, end) };
const track = objectType("track", { packing: views, byteLength: (value) => value.byteLength });

describe("values survive", () => {
  test("in every layout, however the batches are cut", () => {
    const tables = domains(1, 4).chain((chosen) => fc.tuple(fc.constant(chosen), rowsOf(chosen, 300), fc.nat(80)));
    fc.assert(
      fc.property(tables, ([chosen, rows, size]) => {
        const schema = schemaOf(chosen.map(({ type }) => type));
        expect(rowsIn(segmentOf(schema, rows, size + 1).scan())).toEqual(rows);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test("in each stored form of an object", () => {
    const fixed = objectType("fixed", { packing: { ...views, width: 2 } });
    const plain = objectType("plain", { toStored: (value) => value, fromStored: (stored) => stored });
    const rows = [
      [Float64Array.of(1, -0, Number.NaN), Float64Array.of(1, 2), { a: Int32Array.of(7), b: "é", c: [undefined, 2n] }],
      [undefined, undefined, undefined],
      [Float64Array.of(), Float64Array.of(3, 4), Float64Array.of(0.5)],
    ];
    expect(rowsIn(segmentOf(schemaOf([track, fixed, plain]), rows).scan())).toEqual(rows);
  });

  test.each([2, 300, 70_000])("with %i distinct strings", (distinct) => {
    const rows = numbered(Math.max(distinct, 1000), (i) => [`s${i % distinct}`]);
    expect(rowsIn(segmentOf(schemaOf([string]), rows, 100_000).scan())).toEqual(rows);
  });

  test("at an address that typed arrays cannot start at", () => {
    const schema = schemaOf([real]);
    const shifted = Uint8Array.of(0, ...bytesOf(schema, batchesOf(schema, [[0.5]], 1))).subarray(1);
    expect(rowsIn(open(shifted, schema).scan())).toEqual([[0.5]]);
  });

  test("with tuple ids, while absent columns stay absent", () => {
    const schema = schemaOf([int, int]);
    const batch = new Batch(2, [ABSENT_VECTOR, new Vector(columnOf(int, [5, 6]))], new Vector(columnOf(int, [9, 3])));
    const [read] = open(bytesOf(schema, [batch]), schema).scan();
    expect([read.vectors[0].isAbsent, read.vectors[1].get(1), read.ids.get(0)]).toEqual([true, 6, 9]);
  });
});

describe("blocks", () => {
  test("are filled from small batches", () => {
    const { blocks } = segmentOf(
      schemaOf([int]),
      numbered(20_000, (i) => [i]),
      10,
    );
    expect(blocks.length).toBeLessThanOrEqual(4);
    expect(Math.max(...blocks.map(({ length }) => length))).toBeLessThanOrEqual(1.25 * BATCH_ROWS);
  });

  test("of large values have few rows", () => {
    const { blocks } = segmentOf(
      schemaOf([track]),
      numbered(100, () => [new Float64Array(20_000)]),
    );
    expect(Math.max(...blocks.map((block) => block.extent(0).length))).toBeLessThan(5 << 20);
  });

  test("hold a value once, however many rows share it", () => {
    const shared = [new Float64Array(20_000), new Float64Array(20_000)];
    const segment = segmentOf(
      schemaOf([track]),
      numbered(500, (i) => [shared[i % 2]]),
    );
    expect(segment.source.size).toBeLessThan(400_000);
    const rows = rowsIn(segment.scan());
    expect(rows[0][0]).toBe(rows[498][0]);
  });

  test("outside a range are skipped, but none that may hold a row of it", () => {
    const rows = numbered(5 * BATCH_ROWS, (i) => [i === 7 ? Number.NaN : i === BATCH_ROWS + 7 ? undefined : i]);
    const segment = segmentOf(schemaOf([real]), rows, BATCH_ROWS);
    const starts = (least, most) => rowsIn(segment.scan([{ attribute: 0, least, most }])).length / BATCH_ROWS;
    expect([starts(2.5 * BATCH_ROWS, 2.5 * BATCH_ROWS + 1), starts(-Infinity, -1), starts(1e9, Infinity)]).toEqual([
      2, 2, 1,
    ]);
  });

  test("are read once while they are cached, and only in the columns used", () => {
    const schema = schemaOf([int, string]);
    const source = memorySource(bytesOf(schema, batchesOf(schema, [[1, "a"]], 1)), "counted");
    let reads = 0;
    const counted = { ...source, read: (...args) => ++reads && source.read(...args) };
    const segment = Segment.open(counted, schema, new MemoryBudget(1 << 20));
    reads = 0;
    for (let scan = 0; scan < 3; scan++) for (const batch of segment.scan()) batch.column(0);
    expect(reads).toBe(1);
  });
});

describe("damage", () => {
  const schema = schemaOf([int, string, real]);
  const rows = numbered(9, (i) => [i, i % 3 ? `s${i}` : undefined, i / 2]);
  const bytes = bytesOf(schema, batchesOf(schema, rows, 9));
  const read = (damaged) => () => rowsIn(open(damaged, schema).scan());

  test("to any byte is reported by name", () => {
    for (let at = 0; at < bytes.length; at++) {
      expect(read(bytes.with(at, bytes[at] ^ (1 << (at % 8))))).toThrow(/^piece 7 is damaged/);
    }
  });

  test("by cutting at any length is reported", () => {
    for (let length = 0; length < bytes.length; length++) expect(read(bytes.slice(0, length))).toThrow(DamagedData);
  });

  test("is told from another format version and from other types", () => {
    const sink = new MemorySink();
    writeHeader(sink, { ...SEGMENT, version: 99 }, {});
    expect(read(sink.bytes())).toThrow("format version 99");
    expect(() => open(bytes, schemaOf([real, string, real]))).toThrow("piece 7 holds values of int");
  });
});

describe("statistics", () => {
  const schema = schemaOf([int, string, real]);
  const rows = numbered(30_000, (i) => [i, `k${i % 50}`, i % 10 ? (i % 7000) / 4 : undefined]);

  test("give bounds, undefined values, order and distinct counts", () => {
    const statistics = segmentOf(schema, rows).statistics();
    expect(statistics.attributes).toMatchObject([
      { least: 0, most: 29_999, undefinedCount: 0, ascending: true },
      { least: "k0", most: "k9", ascending: false },
      { least: 0.25, most: 6999 / 4, undefinedCount: 3000, ascending: false },
    ]);
    [30_000, 50, 6300].forEach((distinct, at) => {
      expect(Math.abs(distinctCount(statistics, at) / distinct - 1)).toBeLessThan(0.1);
    });
  });

  test("of parts merge into those of the whole", () => {
    const [first, second] = [rows.slice(0, 100), rows.slice(100)].map((part) => segmentOf(schema, part).statistics());
    expect(mergeStatistics(first, second)).toEqual(segmentOf(schema, rows).statistics());
    expect(mergeStatistics(second, first).attributes[0].ascending).toBe(false);
  });
});

test("a spill file gives back its batches as written, and they outlive it", () => {
  const store = new Store(new MemoryBudget(1 << 20));
  const schema = schemaOf([int, string]);
  const rows = numbered(20_000, (i) => [i, `s${i}`]);
  const file = store.spill(schema);
  for (const batch of batchesOf(schema, rows, 5000)) file.write(batch);
  expect(rowsIn(file.read())).toEqual(rows);
  const batches = [...file.read()];
  file.remove();
  store.close();
  expect(batches.map(({ length }) => length)).toEqual([5000, 5000, 5000, 5000]);
  expect(rowsIn(batches)).toEqual(rows);
});
