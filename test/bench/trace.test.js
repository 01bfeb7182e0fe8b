import { expect, test } from "vitest";
import { processorMsOf, replay, traceOfPipelines, traceOfTasks, withoutWaits, withWorkOf } from "../../bench/trace.ts";

const traceOf = (serialMs, ...steps) => ({ serialMs, steps: steps.map(([ms, ...pieceMs]) => ({ ms, pieceMs })) });

test("a command's serial time is what its own thread spends neither on morsels nor on waiting", () => {
  const trace = traceOfPipelines(100, [
    { startMs: 5, endMs: 55, morselMs: [40, 30, 15], busyMs: [40, 45], waitedMs: 5 },
    { startMs: 60, endMs: 90, morselMs: [25, 25], busyMs: [25, 25], waitedMs: 0 },
    { startMs: 95, endMs: 95, morselMs: [], busyMs: [], waitedMs: 0 },
  ]);
  expect(trace).toEqual(traceOf(30, [50, 40, 30, 15], [30, 25, 25], [0]));
  expect(processorMsOf(trace)).toBe(165);
});

test("the master's time is what the busiest server of each stage leaves", () => {
  const tasks = [
    [1, "shuffle", 1, 10],
    [1, "shuffle", 2, 15],
    [1, "shuffle", 1, 10],
    [1, "reduce", 2, 30],
    [2, "reduce", 1, 5],
  ];
  expect(traceOfTasks(60, tasks)).toEqual(traceOf(5, [20, 10, 15, 10], [30, 30], [5, 5]));
});

test("a replay gives each piece to the first free worker, and starts a step when the one before has ended", () => {
  const trace = traceOf(7, [0, 4, 1, 1, 5], [0, 2, 2]);
  expect([1, 2, 4, 32].map((workers) => replay(trace, workers))).toEqual([22, 16, 14, 14]);
});

test("a crowded run's pieces shrink to the time that the cores had, or to another run's work", () => {
  const pieces = withoutWaits(traceOf(9, [10, 10, 10, 10, 10], [10, 6, 4], [0, 0]), 2);
  expect(pieces).toEqual(traceOf(9, [10, 5, 5, 5, 5], [10, 6, 4], [0, 0]));
  const real = traceOf(3, [8, 8, 7]);
  expect(withWorkOf(pieces, real)).toEqual(traceOf(3, [10, 2.5, 2.5, 2.5, 2.5], [10, 3, 2], [0, 0]));
  expect(withWorkOf(traceOf(20), real)).toEqual(real);
});
