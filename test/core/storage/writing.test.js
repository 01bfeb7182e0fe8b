import { expect, test } from "vitest";
import { int } from "../../../algebras/standard/index.ts";
import { MemoryBudget, MemorySink, memorySource, Segment, SegmentWriter } from "../../../core/host.ts";
import { BATCH_ROWS } from "../../../core/index.ts";
import { batchesOf, schemaOf } from "../../algebras/relational/random-batches.js";
import { openSession } from "../../support/session.js";

const ROWS = 300_000;
const MAKE = `
  let a = intstream(1, ${ROWS}) namedtransformstream[N] extend[X: sin(.N), S: "s" + num2string(.N mod 5000)] consume;
  let b = a feed filter[(.N mod 10) > 0] extend[Y: .X * .X] consume;
  let c = a feed filter[((.N mod 50) = 0) or (.N between[100000, 170000])] consume;`;

async function writtenBy(threads) {
  const db = await openSession({ threads, memory: 32 << 20 });
  try {
    // The first round starts the helpers.
    for (const word of ["let_", "let_"]) await db.run(MAKE.replaceAll("let", word));
    const tables = ["a", "b", "c"].map((name) => db.context.objects.valueOf(name));
    return {
      blocks: tables.map((table) => Array.from(table.scan(), (batch) => [batch.length, batch.values(0)])),
      statistics: tables.map((table) => table.statistics()),
      inOrder: await db.plain("b feed addcounter[I, 1] filter[.N = (.I + ((.I - 1) div 9))] count"),
    };
  } finally {
    await db.close();
  }
}

test("a relation has the same blocks and statistics, however many threads write it", async () => {
  const [alone, together] = [await writtenBy(1), await writtenBy(3)];
  expect(together).toEqual(alone);
  expect([alone.inOrder, ...alone.statistics.map(({ rows }) => rows)]).toEqual([270_000, ROWS, 270_000, 74_600]);
  expect(alone.statistics[1].attributes[0]).toMatchObject({ least: 1, most: ROWS - 1, ascending: true });
  expect(alone.blocks[2].length).toBeLessThan(10);
}, 60_000);

test("a scan reads past a full shared cache, but a column that is soon wanted again gets in", () => {
  const memory = new MemoryBudget(1 << 20);
  let evictions = 0;
  const area = memory.cache.area(() => evictions++);
  memory.shareAmong(2, { mayShare: () => false, areaOf: () => area, forget() {} });

  const [schema, sink] = [schemaOf([int]), new MemorySink()];
  const writer = new SegmentWriter(schema, sink);
  const rows = Array.from({ length: BATCH_ROWS / 8 }, (_, i) => [i]);
  for (const batch of Array(512).fill(batchesOf(schema, rows, rows.length)[0])) {
    writer.write(batch);
    writer.flush();
  }
  writer.finish();
  const { blocks } = Segment.open(memorySource(sink.bytes(), "large"), schema, memory);

  for (const block of [...blocks, ...blocks]) expect(block.column(0).get(9)).toBe(9);
  expect(memory.cache.byteLength).toBeGreaterThan(0.9 * memory.limit);
  expect(evictions).toBeLessThan(blocks.length / 4);
  const wanted = blocks[300];
  wanted.column(0);
  expect(wanted.column(0)).toBe(wanted.column(0));
});
