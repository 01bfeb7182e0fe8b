import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { relation, sessionWithFiles } from "./files.js";

const s = await sessionWithFiles();

async function exported(stream, settings) {
  const path = s.pathOf();
  await s.query(`${stream} csvexport['${path}', FALSE${settings}] count`);
  return s.contentOf(path);
}

const ATTRIBUTES = "I: int, R: real, B: bool, T: text, W: instant, P: point";
const ROWS = `((1 0.30000000000000004 TRUE 'a;"b"\nc' "1995-03-15-10:30:01.250" (1.5 2.0))
  (undefined undefined undefined '=1+1' undefined undefined))`;

test("tuples keep their precision, and get quotes where needed", async () => {
  expect(await exported(`${relation(ATTRIBUTES, ROWS)} feed`, ', TRUE, ";"')).toBe(
    'I;R;B;T;W;P\n1;0.30000000000000004;true;"a;""b""\nc";1995-03-15 10:30:01.250;(1.5 2)\n;;;=1+1;undefined;\n',
  );
});

test.each([
  [ATTRIBUTES, ROWS],
  ["S: string", '(("") ("x"))'],
  ["R: real", "((1e999) (-1e999) (nan) (1e-300) (undefined))"],
])("csvimport reads back %s", async (attributes, rows) => {
  const original = `${relation(attributes, rows)} feed`;
  const copy = `${relation(attributes)} csvimport['${s.file(await exported(original, ""))}', 0, "", ",", TRUE]`;
  expect((await s.read(copy)).rows).toBe((await s.read(original)).rows);
});

test("formulas are guarded only on request, and numbers never", async () => {
  const stream = `${relation("S: string, I: int", '(("=1+1" -1))')} feed`;
  expect(await exported(stream, ', FALSE, ",", TRUE')).toBe("'=1+1,-1\n");
});

test("a stream of values is written as it is", async () => {
  expect(await exported(`'a,"b"' feed`, "")).toBe('a,"b"\n');
});

test("only the rows that are pulled are written, and appending keeps the old ones", async () => {
  const path = s.file("0\n");
  await s.query(`intstream(1, 100) csvexport['${path}', TRUE] head[2] count`);
  expect(s.contentOf(path)).toBe("0\n1\n2\n");
});

test("a query may read the file that it replaces or appends to", async () => {
  const path = s.file("1\n".repeat(100_000));
  const copy = (append) =>
    s.plain(`${relation("A: int")} csvimport['${path}', 0, ""] csvexport['${path}', ${append}] count`);
  expect([await copy("FALSE"), await copy("TRUE")]).toEqual([100_000, 100_000]);
  expect(s.contentOf(path)).toHaveLength(400_000);
});

test("a failing input leaves the old file, and no draft", async () => {
  const path = s.file("old");
  const failing = `${relation("A: int")} csvimport['${s.file("1\nx\n")}', 0, ""]`;
  await expect(s.query(`${failing} csvexport['${path}', FALSE] count`)).rejects.toThrow("line 2");
  expect(s.contentOf(path)).toBe("old");
  expect(readdirSync(s.folder).filter((name) => name.startsWith("."))).toEqual([]);
});

test("a file that cannot be written is an error", async () => {
  await expect(s.query(`intstream(1, 2) csvexport['${s.pathOf("no/file")}', FALSE] count`)).rejects.toThrow(
    /cannot write .*no\/file: no such file/,
  );
});
