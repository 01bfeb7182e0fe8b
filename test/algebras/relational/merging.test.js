import fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { aggregate, algebra, int, real, string } from "../../../index.ts";
import { heading } from "../../support/plug-ins.js";
import { openSession } from "../../support/session.js";

const joining = { of: int, result: string, start: () => "", step: (text, n) => `${text}${n},`, finish: String };
const plugIn = algebra({
  name: "Mine",
  operators: [
    aggregate({ ...heading("listed"), ...joining, merge: (a, b) => a + b, storedAs: string }),
    aggregate({ ...heading("unstored"), ...joining, merge: (a, b) => a + b }),
    aggregate({
      ...heading("weighted"),
      of: [int, real],
      result: real,
      start: () => ({ weight: 0, sum: 0 }),
      step: ({ weight, sum }, w, x) => ({ weight: weight + w, sum: sum + w * x }),
      merge: (a, b) => ({ weight: a.weight + b.weight, sum: a.sum + b.sum }),
      finish: ({ weight, sum }) => (weight === 0 ? undefined : sum / weight),
      storedAs: { weight: int, sum: real },
    }),
    aggregate({
      ...heading("kinds"),
      of: int,
      result: int,
      start: () => new Set(),
      step: (seen, n) => seen.add(n),
      merge: (a, b) => new Set([...a, ...b]),
      finish: (seen) => seen.size,
      storedAs: string,
      toStored: (seen) => JSON.stringify([...seen]),
      fromStored: (text) => new Set(JSON.parse(text)),
    }),
  ],
});

let db;
beforeAll(async () => {
  db = await openSession({ algebras: [plugIn], memory: 2 ** 21 });
});
afterAll(() => db.close());

/** Each aggregate, applied to `g feed`, as a function of a group of such tuples. */
const functions = (fields, aggregates) =>
  aggregates.map((text, k) => `A${k}: fun(g: rel(tuple([${fields}]))) g feed ${text}`).join(", ");

/** Groups each stream apart, and merges the parts. */
const inParts = (streams, keys, list) =>
  `${streams.map((stream) => `${stream} partialgroupby[${keys}; ${list}]`).reduce((a, b) => `${a} ${b} concat`)}
    mergegroupby[${keys}; ${list}]`;

const FIELDS = "K: int, N: int, X: real, B: bool, S: string, L: longint, D: duration, P: point";
const AGGREGATES = [
  "count",
  ...["sum", "sqlsum", "avg"].flatMap((name) => [..."NXLD"].map((attribute) => `${name}[${attribute}]`)),
  ...["min", "max"].flatMap((name) => [..."NXBSLDP"].map((attribute) => `${name}[${attribute}]`)),
  ...["var[N]", "var[X]", "var[L]", "countdefined[S]", "covar_samp[N, X]", "covar_pop[X, N]", "corr[N, X]"],
  ...["filter[.B] count", "filter[.B] var[X]", "filter[.N > 0] sum[N]", "filter[.B] listed[N]"],
  ...["listed[N]", "weighted[N, X]", "kinds[N]"],
];

const small = fc.integer({ min: -9, max: 9 });
const field = (write) => fc.option(small.map(write), { nil: "undefined" });
const row = fc.tuple(
  field((n) => n % 2),
  field(String),
  field((n) => (n / 4).toFixed(2)),
  field((n) => (n > 0 ? "TRUE" : "FALSE")),
  field((n) => `"s${n}"`),
  field((n) => `(${n} ${n * n})`),
  field((n) => `(${n} 7)`),
  field((n) => `(${n}.0 1.0)`),
);
const streamOf = (fields, rows) =>
  `[const rel(tuple([${fields}])) value (${rows.map((values) => `(${values.join(" ")})`).join(" ")})] feed`;

/** Reals may differ in their last digits. */
const roughly = (rows) =>
  rows.map((values) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => {
        const digits = 9 - Math.log10(Math.abs(value) + 1);
        return [name, typeof value === "number" ? expect.closeTo(value, digits) : value];
      }),
    ),
  );

test.each([
  ["K", "hashgroupby[K; %]", "sortby[K] consume"],
  ["", "summarize[%]", "consume"],
])("any split of the rows, merged, gives the result of the whole: keys [%s]", async (keys, whole, end) => {
  const list = functions(FIELDS, AGGREGATES);
  const parts = fc.array(fc.array(row, { maxLength: 8 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(parts, async (rows) => {
    const streams = rows.map((some) => streamOf(FIELDS, some));
    const expected = await db.plain(`${streamOf(FIELDS, rows.flat())} ${whole.replace("%", list)} ${end}`);
    expect(await db.plain(`${inParts(streams, keys, list)} ${end}`)).toEqual(roughly(expected));
  });
  await fc.assert(property, { seed: 13, numRuns: 12 });
});

const ofParts = (type, parts, text) => {
  const streams = parts.map((values) =>
    streamOf(
      `V: ${type}`,
      values.map((value) => [value]),
    ),
  );
  return db.plain(`${inParts(streams, "", functions(`V: ${type}`, [text]))} extract[A0]`);
};

test("only the total of an int sum can overflow", async () => {
  const most = Number.MAX_SAFE_INTEGER;
  const values = [most, most, most - 2, -most, -most, 1];
  for (let cut = 0; cut < values.length; cut++) {
    expect(await ofParts("int", [values.slice(0, cut), values.slice(cut)], "sum[V]")).toBe(most - 1);
  }
  await expect(ofParts("int", [[most], [1]], "sum[V]")).rejects.toThrow("int overflow");
  await expect(ofParts("longint", [["(2147483647 -1)"], [1]], "sum[V]")).rejects.toThrow("longint overflow");
});

test("the variance of large, close values survives merging", async () => {
  const around = (base, write) => [[4, 7], [], [13], [16]].map((part) => part.map((n) => write(base, n)));
  const reals = around(1e9, (base, n) => `${base + n}.0`);
  expect(await ofParts("real", reals, "var[V]")).toBeCloseTo(30, 9);
  const longints = around(2 ** 30, (high, low) => `(${high} ${low})`);
  expect(await ofParts("longint", longints, "var[V]")).toBe(30);
});

test("a partial grouping passes rows on while it cannot shrink them, and then tries again", async () => {
  const keyed = (key) => `intstream(1, 400000) ts[K: ${key}] partialgroupby[K; N: group count]`;
  const totals = "summarize[Rows: group count, N: group feed sum[State1]] consume";
  expect(await db.plain(`${keyed(". mod 5")} ${totals}`)).toEqual([{ Rows: 5, N: 400_000 }]);
  const [{ Rows, N }] = await db.plain(`${keyed("ifthenelse(. <= 40000, ., 0)")} ${totals}`);
  expect(N).toBe(400_000);
  expect(Rows).toBeGreaterThan(40_001);
  expect(Rows).toBeLessThan(200_000);
  expect(db.context.memory.reserved).toBe(0);
});

test("a grouping beyond its memory spills states where it can, and keeps the order of a key's rows", async () => {
  let spilledRows = 0;
  const { store } = db.context;
  const spill = store.spill.bind(store);
  const spy = vi.spyOn(store, "spill").mockImplementation((schema) => {
    const file = spill(schema);
    const write = file.write.bind(file);
    file.write = (batch) => {
      spilledRows += batch.length;
      write(batch);
    };
    return file;
  });
  const grouped = async (name) => {
    spilledRows = 0;
    const rows = await db.plain(`intstream(0, 199999) ts[K: ifthenelse(. < 20000, ., 20000 + (. div 9000)), N: .]
      hashgroupby[K; L: group feed ${name}[N]] filter[.K >= 19999] sortby[K] consume`);
    return { rows, spilledRows };
  };
  const [states, rows] = [await grouped("listed"), await grouped("unstored")];
  spy.mockRestore();
  expect(states.rows).toEqual(rows.rows);
  expect(rows.spilledRows).toBeGreaterThan(150_000);
  expect(states.spilledRows).toBeGreaterThan(0);
  expect(states.spilledRows).toBeLessThan(10_000);
  expect(db.context.memory.reserved).toBe(0);
});

test.each([
  ["partialgroupby[K; A: group count, B: group feed unstored[K]]", "B needs its whole group at once"],
  ["partialgroupby[K; A: group feed head[1] count]", "A needs its whole group at once"],
  ["mergegroupby[K; A: group count]", "expected states of the types (int) beside the keys, but found ()"],
])("%s is refused", async (step, message) => {
  await expect(db.plain(`intstream(1, 3) ts[K: .] ${step} count`)).rejects.toThrow(message);
});
