import { afterAll, expect, test } from "vitest";
import * as terzo from "../../../index.ts";
import { openSession } from "../../support/session.js";

const { coordinatesOf, fixesOf, intervalsOf, periodsOf, signature, tripOf } = terzo;
const rebuilt = terzo.overloaded({
  name: "rebuilt",
  help: "The value, read and built again.",
  example: ["rebuilt([const line value ()])", "()"],
  overloads: [
    signature([terzo.points], terzo.points, (value) => terzo.pointsOf(coordinatesOf(value))),
    signature([terzo.line], terzo.line, (value) => terzo.lineOf(coordinatesOf(value))),
    signature([terzo.region], terzo.region, (value) => terzo.regionOf(coordinatesOf(value))),
    signature([terzo.mpoint], terzo.mpoint, (value) => tripOf(fixesOf(value))),
    signature([terzo.periods], terzo.periods, (value) => periodsOf(intervalsOf(value))),
  ],
});
const session = await openSession({ algebras: [terzo.algebra({ name: "Rebuilding", operators: [rebuilt] })] });
afterAll(() => session.close());

test.each([
  ["points", "((1 2) (3 4))"],
  ["line", "((0 0 2 2) (0 2 2 0))"],
  ["region", "((((0 0) (9 0) (0 9)) ((1 1) (2 1) (1 2))) (((20 0) (21 0) (20 1))))"],
  [
    "mpoint",
    '((("2024-05-01" "2024-05-02" TRUE TRUE) (0.0 0.0 3.0 4.0)) (("2024-05-03" "2024-05-03" TRUE TRUE) (5.0 5.0 5.0 5.0)))',
  ],
  ["periods", '(("2024-05-01" "2024-05-02" FALSE FALSE) ("2024-05-02" "2024-05-03" FALSE TRUE))'],
])("a plug-in reads and builds a value of type %s", async (type, list) => {
  const value = `[const ${type} value ${list}]`;
  expect(await session.plain(`rebuilt(${value})`)).toBe(await session.plain(value));
});

test("intervals are united, and what is no trip or interval is refused", () => {
  const united = periodsOf([
    { start: 5, end: 9, includesEnd: false },
    { start: 0, end: 6 },
    { start: 1, end: 2 },
  ]);
  expect(intervalsOf(united)).toEqual([{ start: 0, end: 9, includesStart: true, includesEnd: false }]);
  expect(() => periodsOf([{ start: 2, end: 1 }])).toThrow("cannot end before");
  expect(() => tripOf([[{ x: 0, y: 0, instant: 0.5 }]])).toThrow("no instant");
  expect(() => tripOf([[2, 1].map((instant) => ({ x: 0, y: 0, instant }))])).toThrow("order of time");
});
