import { expect, test } from "vitest";
import { int, real, streamOperator } from "../../../index.ts";
import { heading, sessionWith } from "../../support/plug-ins.js";

const numbers = (count) => `intstream(1, ${count}) namedtransformstream[N] extend[S: num2string(.N)]`;

function totals(log = {}) {
  return streamOperator({
    ...heading("totals"),
    attributes: [[int, real]],
    args: [int],
    adds: { Total: real },
    *run(rows, every) {
      let total = 0;
      try {
        for (const row of rows) {
          log.seen = row.values[0];
          total += row.values[0];
          if (row.values[0] % every === 0) yield row.with({ Total: total });
        }
      } finally {
        log.closed = true;
      }
    },
  });
}

test("rows keep their other attributes and gain those that are added, across batches", async () => {
  const db = await sessionWith({ operators: [totals()] });
  expect(await db.plain(`${numbers(20000)} totals[N, 9000] project[S, Total] consume`)).toEqual([
    { S: "9000", Total: 40504500 },
    { S: "18000", Total: 162009000 },
  ]);
  expect(await db.plain(`${numbers(9)} totals[N, [const int value undefined]] count`)).toBe(0);
});

test("rows may be held back, reordered and repeated", async () => {
  const run = (rows) => [...rows].reverse().flatMap((row) => [row, row]);
  const db = await sessionWith({ operators: [streamOperator({ ...heading("mirror"), run })] });
  const rows = await db.plain(`${numbers(20000)} mirror consume`);
  expect(rows.map(({ S }) => Number(S))).toEqual(Array.from({ length: 40000 }, (_, i) => 20000 - Math.floor(i / 2)));
});

test("a consumer that stops early ends the generator", async () => {
  const log = {};
  const db = await sessionWith({ operators: [totals(log)] });
  expect(await db.plain(`${numbers(1000000)} totals[N, 1] head[2] count`)).toBe(2);
  expect(log.closed).toBe(true);
  expect(log.seen).toBeLessThan(100);
});

test.each([
  ["totals[S, 1]", "totals: expected (int | real), but S is string"],
  ["totals[M, 1]", "totals: there is no attribute M"],
  ["totals[N, 1.5]", "totals: expected int, but found real"],
  ["totals[N, 1] totals[N, 1]", "the attribute Total would occur twice"],
])("%s is refused", async (call, message) => {
  const db = await sessionWith({ operators: [totals()] });
  await expect(db.query(`${numbers(1)} ${call} count`)).rejects.toThrow(message);
});
