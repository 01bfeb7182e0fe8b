import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CHUNK_BYTES } from "../../../algebras/imex/io/chunks.ts";
import { checkExpression, evaluate, parseExpression } from "../../../core/host.ts";
import { relation, sessionWithFiles } from "./files.js";

const s = await sessionWithFiles();
const importing = (attributes, content, settings = '0, ""', session = s) =>
  `${relation(attributes)} csvimport['${session.file(content)}', ${settings}]`;
const rowsOf = async (...args) => (await s.read(importing(...args))).rows;
const column = async (type, fields) =>
  (await s.read(importing(`A: ${type}, B: string`, fields.map((field) => `${field},\n`).join("")))).plain.map(
    ({ A }) => A,
  );

describe("fields", () => {
  test("of every importable type", async () => {
    const attributes = "I: int, R: real, B: bool, S: string, T: text, W: instant, L: longint, P: point";
    const content = " -7 ,1e3,T, a ,ü,1995-03-15 10:30,5,(1.5 2)\r\n,undefined, ,,,undefined,,\n";
    expect(await rowsOf(attributes, content)).toBe(
      `((-7 1000.0 TRUE " a " 'ü' "1995-03-15-10:30" 5 (1.5 2.0)) (undefined undefined undefined "" '' undefined undefined undefined))`,
    );
  });

  test("reals are rounded correctly", async () => {
    const digits = (most) => fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength: most });
    const decimals = fc
      .tuple(fc.constantFrom("", "-"), digits(10), digits(12))
      .map(([sign, a, b]) => `${sign}${a}.${b}`);
    const fields = fc.sample(fc.oneof(decimals, fc.double().map(String)), { seed: 2, numRuns: 20_000 });
    expect(await column("real", fields)).toEqual(fields.map(Number));
  });

  test("ints are exact up to 53 bits", async () => {
    const ints = [0, -1, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 10 ** 15 - 1, 2 ** 53 - 1, 1 - 2 ** 53];
    expect(await column("int", [...ints, "-0", "007", "+5"])).toEqual([...ints, 0, 7, 5]);
  });

  test("instants agree with the calendar of JavaScript", async () => {
    const range = { min: new Date("1600-01-01"), max: new Date("2400-01-01"), noInvalidDate: true };
    const times = fc.sample(fc.date(range), { seed: 3, numRuns: 5000 }).map((date) => date.toISOString());
    const fields = times.map((time, index) => time.slice(0, [10, 16, 19, 23][index % 4]));
    const unixTime = (text) => Date.parse(text.length > 10 ? `${text}Z` : text);
    expect((await column("instant", fields)).map(unixTime)).toEqual(fields.map(unixTime));
  });

  test.each([
    ["int", "12abc"],
    ["int", "1.5"],
    ["int", "-"],
    ["int", "9007199254740992"],
    ["real", "1.2.3"],
    ["real", "."],
    ["bool", "maybe"],
    ["instant", "1995-02-30"],
    ["instant", "1995-03-15 10"],
    ["point", "(1)"],
  ])("the %s %s is refused with its place, even if nothing reads it", async (type, field) => {
    await expect(s.query(`${importing(`K: int, A: ${type}`, `1,\n2,${field}\n`)} count`)).rejects.toThrow(
      `line 2, attribute A: "${field}" is not a value of type ${type}`,
    );
  });

  test("equal strings share a dictionary entry, and different ones never do", async () => {
    const values = Array.from({ length: 30_000 }, (_, row) => [`${"x".repeat(row % 9)}${row % 5}`, `u${row}`]);
    const stream = importing("A: string, B: string", values.join("\n"));
    expect((await s.read(stream)).plain).toEqual(values.map(([A, B]) => ({ A, B })));
    const [first] = evaluate(checkExpression(parseExpression(stream, s.context.registry), s.context), s.context);
    expect(first.column(0).dictionary.size).toBe(45);
  });
});

describe("lines", () => {
  test("skipped, commented and empty ones are left out, and so are surplus fields", async () => {
    expect(await rowsOf("A: int, B: string", "A B\n#x\n\n1\ta;z\n%y\n2;b", String.raw`1, "#%", ";\t"`)).toBe(
      '((1 "a") (2 "b"))',
    );
  });

  test("one with too few fields names the attribute", async () => {
    await expect(rowsOf("A: int, B: int", "1,2\n3\n")).rejects.toThrow(
      "line 2: found 1 field, but expected 2: B is missing",
    );
  });

  test("the first fault is reported, whichever attribute has it", async () => {
    await expect(rowsOf("A: int, B: int", "1,2\n3,x\ny,4\n5\n")).rejects.toThrow("line 2, attribute B");
  });

  test.each(["x\n", '"3\n', "\xff\n"])("a fault (%j) past the rows that are asked for is none", async (fault) => {
    const stream = importing("A: int", Buffer.from(`1\n2\n${fault}`, "latin1"), '0, "", ",", TRUE');
    expect(await s.plain(`${stream} head[2] sum[A]`)).toBe(3);
    await expect(s.plain(`${stream} sum[A]`)).rejects.toThrow("line 3");
  });
});

describe("bytes", async () => {
  const utf16 = await sessionWithFiles({ encoding: "utf-16le" });
  const windows = await sessionWithFiles({ encoding: "windows-1252" });

  test.each([
    ["UTF-8", s, "utf8", 1, (bytes) => bytes],
    ["gzipped UTF-8", s, "utf8", 1, (bytes) => gzipSync(bytes, { level: 0 })],
    ["UTF-16", utf16, "utf16le", 2, (bytes) => bytes],
  ])("line ends, quotes and letters survive every buffer border in %s", async (_, session, encoding, unit, pack) => {
    const tail = '\r\n"a""b\r\nc",ä€😀\r\n\r\n"",z\r\n';
    for (let before = 0; before < 60; before++) {
      const content = pack(Buffer.from("#".repeat(CHUNK_BYTES / unit - before) + tail, encoding));
      const { plain } = await session.read(importing("A: string, B: string", content, '0, "#", ",", TRUE', session));
      expect(plain).toEqual([
        { A: 'a"b\r\nc', B: "ä€😀" },
        { A: "", B: "z" },
      ]);
    }
  });

  test("a byte order mark is no part of the first field", async () => {
    expect(await rowsOf("A: string", "\ufeffa\n")).toBe('(("a"))');
  });

  test("those that do not fit the encoding name the option", async () => {
    const content = Buffer.from("a\nK\xf6ln \x80\n", "latin1");
    await expect(rowsOf("A: string", content)).rejects.toThrow(/line 2: .*--encoding/);
    await expect(rowsOf("A: string", Buffer.from("a\n€").subarray(0, -1))).rejects.toThrow(/line 2: .*--encoding/);
    expect((await windows.read(importing("A: string", content, '0, ""', windows))).rows).toBe('(("a") ("Köln €"))');
  });

  test("a gzip file may have several members, but no damage", async () => {
    const packed = gzipSync("1\n2\n");
    expect(await rowsOf("A: int", Buffer.concat([packed, packed]))).toBe("((1) (2) (1) (2))");
    await expect(rowsOf("A: int", packed.subarray(0, -4))).rejects.toThrow("damaged gzip file");
    await expect(rowsOf("A: int", packed.with(-6, 0))).rejects.toThrow("damaged gzip file");
  });

  test("a file that cannot be read is an error", async () => {
    const count = (path) => s.query(`${relation("A: int")} csvimport['${path}', 0, ""] count`);
    await expect(count(s.pathOf("none"))).rejects.toThrow(/cannot read .*none: no such file/);
    await expect(count(s.folder)).rejects.toThrow(/cannot read .*directory/);
  });
});
