import fc from "fast-check";
import { expect, test } from "vitest";
import { RealAtom, readList, StringAtom, TextAtom, writeList } from "../../../core/index.ts";
import { ListReader } from "../../../core/language/list-reader.ts";

const awkward = fc.string({ unit: fc.constantFrom(..."a\\\"'() \n_!<é😀") });
const { list: lists } = fc.letrec((tie) => ({
  list: fc.oneof(
    { depthSize: "small" },
    fc.constantFrom("a", "Name_2", "<=", ":=", "+", "-", true, false),
    fc.maxSafeInteger(),
    fc.double({ noNaN: true }).map((value) => new RealAtom(value + 0)),
    awkward.map((text) => new StringAtom(text)),
    awkward.map((text) => new TextAtom(text)),
    fc.array(tie("list"), { maxLength: 6 }),
  ),
}));

function inPieces(text, size) {
  let at = -size;
  const next = () => {
    at += size;
    return at < text.length ? text.slice(at, at + size) : undefined;
  };
  return new ListReader({ name: "file", next });
}

test("what is written reads back, wherever the pieces end", () => {
  const property = fc.property(lists, fc.integer({ min: 1, max: 20 }), (list, size) => {
    expect(readList(writeList(list))).toEqual(list);
    expect(inPieces(writeList(list), size).read()).toEqual(list);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("decimals are rounded as JavaScript rounds them", () => {
  const property = fc.property(fc.stringMatching(/^-?\d{1,12}\.\d{0,24}$/), (text) => readList(text).value === +text);
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test("comments, tagged texts and literal backslashes", () => {
  const text = String.raw`(_! a ) comment !_ <text>it's \</text---> \\ \n</text---> "\d" +1 1e2 -.5 x _!!_)`;
  const expected = [new TextAtom(String.raw`it's </text---> \ \n`), new StringAtom("\\d")];
  expected.push(new RealAtom(1), new RealAtom(100), new RealAtom(-0.5), "x");
  for (let size = 1; size <= text.length; size++) expect(inPieces(text, size).read()).toEqual(expected);
});

test("a file atom holds the file in Base64", () => {
  expect(atob(readList("<file>LICENSE</file--->").value)).toMatch(/^MIT/);
});

test("stepping through a list", () => {
  const reader = inPieces("(a (b (c)) d) e", 3);
  expect([reader.enter(), reader.enter(), reader.read(), reader.leave()]).toEqual([true, false, "a", false]);
  reader.skipRest();
  expect(reader.read()).toBe("e");
});

test.each([
  ["(1 2", /\) is missing/],
  ["(1))", /closes nothing/],
  ["1 2", /nothing more/],
  ["", /expected a list/],
  ["(2024-01-31)", /2024- is not a number/],
  ["(1.2.3)", /not a number/],
  ["(12kg)", /not a number/],
  ["('open)", /closing '/],
  ["(_! open)", /closing !_/],
  ["(\0)", /unexpected/],
])("%j is refused", (text, message) => expect(() => readList(text)).toThrow(message));

test("an error in a source names the line", () => {
  expect(() => inPieces(`(${"1\n".repeat(500)}1x)`, 7).read()).toThrow(/^file:501: /);
});
