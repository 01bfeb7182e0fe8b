import { expect, test } from "vitest";
import { cutByBytes } from "../../../core/columns/weights.ts";
import { BATCH_BYTES, Batch, compact, concatBatches, Schema, streamOfRows } from "../../../engine.ts";
import { string } from "../../../index.ts";
import { workFolder } from "../../support/terzo.js";

const schema = new Schema([{ name: "S", dataType: string }]);
const WIDTH = 50_000;
const wideRows = (count, width = WIDTH) => Array.from({ length: count }, (_, n) => [`${n}é`.padEnd(width, "x")]);
const rowsOf = (batch) => Array.from({ length: batch.length }, (_, row) => batch.values(row));

test("a few rows do not take the long strings of the others along", () => {
  const rows = wideRows(100);
  const few = compact(Batch.ofRows(schema, rows).select(Int32Array.of(7, 3)));
  expect(rowsOf(few)).toEqual([rows[7], rows[3]]);
  expect(few.byteLength).toBeLessThan(3 * WIDTH);
});

test("a string that many rows repeat is copied once", () => {
  const rows = wideRows(600, 2000);
  const picks = Int32Array.from({ length: 3000 }, (_, row) => (row % 3) * 100);
  const joined = concatBatches([0, 1].map(() => Batch.ofRows(schema, rows).select(picks)));
  expect(rowsOf(joined)).toEqual([...picks, ...picks].map((row) => rows[row]));
  expect(joined.byteLength).toBeLessThan(50_000);
});

test("batches of wide rows are cut by bytes, and those of narrow rows are not", () => {
  const rows = wideRows(300);
  for (const batches of [[...streamOfRows(schema, rows)], cutByBytes(Batch.ofRows(schema, rows))]) {
    expect(Math.max(...batches.map(({ length }) => length * WIDTH))).toBeLessThanOrEqual(BATCH_BYTES + WIDTH);
    expect(batches.flatMap(rowsOf)).toEqual(rows);
  }
  expect(cutByBytes(Batch.ofRows(schema, wideRows(16_384, 100)))).toHaveLength(1);
});

test("functions with large results, sorts of rows that widen, and wide fetches keep each row whole", async () => {
  const { status, stdout } = await workFolder().run(
    `let pad = "${"x".repeat(WIDTH)}";
    query seqinit(1);
    let r = intstream(1, 3000) namedtransformstream[N] extend[A: ifthenelse(.N > 2800, num2string(.N) + pad, ""),
      C: seqnext(), B: ifthenelse((.N mod 40) = 0, num2string(.N) + pad + pad, "")] consume;
    query r feed extend[K: 0 - .N] sortby[K] addcounter[P, 1] filter[((.P + .N) = 3001) and (.C = .N)
      and (.A = ifthenelse(.N > 2800, num2string(.N) + pad, ""))
      and (.B = ifthenelse((.N mod 40) = 0, num2string(.N) + pad + pad, ""))] count + 10000;
    query r createbtree[N] r rightrange[2801] filter[.A = (num2string(.N) + pad)] count + 20000;`,
    "--memory",
    "4M",
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/13000[\s\S]*20200/);
});
