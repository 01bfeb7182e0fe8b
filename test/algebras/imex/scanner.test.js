import fc from "fast-check";
import { expect, test } from "vitest";
import { csvQuoter } from "../../../algebras/imex/csv/export.ts";
import { scanRecords } from "../../../algebras/imex/csv/scanner.ts";

/** Chunks of whole characters, as a file's text comes, of these lengths in turn. */
function* chunksOf(text, lengths) {
  const characters = [...text];
  for (let turn = 0; characters.length > 0; turn++) {
    yield Buffer.from(characters.splice(0, lengths[turn % lengths.length]).join(""));
  }
}

function scan(text, dialect = {}, lengths = [1], width = 3) {
  const full = { separators: [","], comments: [], quotes: "fieldStart", skip: 0, ...dialect };
  const rows = [];
  for (const records of scanRecords(chunksOf(text, lengths), "f.csv", full, width)) {
    for (let row = 0; row < records.count; row++) rows.push([records.lines[row], ...records.texts(row)]);
  }
  return rows;
}

test("quoted fields come back whole, wherever the text is cut", () => {
  const field = fc.string({
    unit: fc.constantFrom("a", " ", ",", "§", "©", '"', "\n", "\r", "\r\n", "😀"),
    maxLength: 5,
  });
  const property = fc.property(
    fc.array(fc.tuple(field, field, field), { maxLength: 6 }),
    fc.constantFrom(",", "§"),
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.constantFrom("anywhere", "fieldStart"),
    fc.boolean(),
    fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1 }),
    (rows, separator, lineEnd, quotes, ended, lengths) => {
      const text = rows.map((row) => row.map(csvQuoter(separator)).join(separator)).join(lineEnd);
      const found = scan(ended ? text + lineEnd : text, { separators: [separator], quotes }, lengths);
      expect(found.map((row) => row.slice(1))).toEqual(rows);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("records know their line, past skipped, empty, comment and continued lines", () => {
  expect(scan('"title\n\r\n# "x\na,"b\nc"\n% y\nd', { skip: 1, comments: ["#", "%"] })).toEqual([
    [4, "a", "b\nc"],
    [7, "d"],
  ]);
});

test("a carriage return alone ends lines only in a file whose first line ends so", () => {
  expect(scan("a\rb\r").map((row) => row[1])).toEqual(["a", "b"]);
  expect(scan("a\nb\rc\r\n").map((row) => row[1])).toEqual(["a", "b\rc"]);
});

test.each([
  ["nowhere", ['5"', 'x"', "y"]],
  ["fieldStart", ['5"', 'x"', "y"]],
  ["anywhere", ["5,x", "y"]],
])("a quote within a field, where quotes open %s", (quotes, fields) => {
  expect(scan('5",x",y', { quotes })).toEqual([[1, ...fields]]);
});

test("faults in quoting name their line", () => {
  expect(() => scan('a\n"b\nc\n')).toThrow("f.csv, line 2: a quote is opened and never closed");
  expect(() => scan('a\n"b"c\n')).toThrow("f.csv, line 2: text follows a closing quote");
});

test("a record without end is refused", () => {
  function* endless() {
    for (const chunk = Buffer.alloc(1 << 20, "x"); ; ) yield chunk;
  }
  const dialect = { separators: [","], comments: [], quotes: "nowhere", skip: 0 };
  expect(() => [...scanRecords(endless(), "f.csv", dialect, 1)]).toThrow("line 1: the record is longer than 64 MiB");
});
