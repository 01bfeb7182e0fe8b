import fc from "fast-check";
import { expect, test } from "vitest";
import { Regex } from "../../../algebras/text/regex/automaton.ts";

const { pattern } = fc.letrec((tie) => ({
  pattern: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("a", "b", "😀", ".", "[ab]", "[^a]"),
    fc.tuple(tie("pattern"), tie("pattern")).map(([a, b]) => a + b),
    fc.tuple(tie("pattern"), tie("pattern")).map(([a, b]) => `(${a}|${b})`),
    fc.tuple(tie("pattern"), fc.constantFrom("*", "+", "?")).map(([a, sign]) => `(${a})${sign}`),
  ),
}));
const characters = fc.array(fc.constantFrom("a", "b", "😀", "\n"), { maxLength: 8 });

function naiveFind(matches, letters, longest, allowEmpty) {
  const found = [];
  for (let start = 0; start < letters.length; ) {
    const ends = Array.from({ length: letters.length + 1 }, (_, end) => end).filter(
      (end) => (end > start || (allowEmpty && end === start)) && matches(letters.slice(start, end)),
    );
    const end = ends.at(longest ? -1 : 0);
    if (end !== undefined) found.push([start, end]);
    start = Math.max(end ?? 0, start + 1);
  }
  return found;
}

test("matching and searching agree with JavaScript's regular expressions", () => {
  fc.assert(
    fc.property(pattern, characters, fc.boolean(), fc.boolean(), (source, letters, longest, allowEmpty) => {
      const [regex, text] = [new Regex(source), letters.join("")];
      const matches = (part) => new RegExp(`^(?:${source})$`, "u").test(part.join(""));
      expect(regex.matches(text)).toBe(matches(letters));
      expect(regex.matchesPrefix(text)).toBe(new RegExp(`^(?:${source})`, "u").test(text));
      expect([...regex.find(text, longest, allowEmpty)]).toEqual(naiveFind(matches, letters, longest, allowEmpty));
    }),
    { seed: 2, numRuns: 1500 },
  );
});

test.each([
  ["a b *", "abb"],
  ["a\\ b", "a b"],
  ["[ ]", " "],
  ["^a{2}$", "^a{2}$"],
  ["\\d]", "\\d]"],
  ["\\(\\)\\|\\*\\.\\+\\?\\[\\\\", "()|*.+?[\\"],
  ["\\t[\\n\\]\\-]+", "\t\n]-"],
  ["[-a][a-]", "--"],
  ["a+?", ""],
])("%j matches %j", (source, text) => {
  expect(new Regex(source).matches(text)).toBe(true);
});

test.each(["", " ", "a|", "|a", "()", "(a", "a)", "*a", "[a", "[a-", "[]", "[^]", "[z-a]"])(
  "%j is invalid",
  (source) => {
    expect(() => new Regex(source)).toThrow(/invalid regular expression: .* at character \d/);
  },
);

test("too deep a pattern is refused", () => {
  expect(() => new Regex(`${"(".repeat(5000)}a${")".repeat(5000)}`)).toThrow(/200 parentheses/);
});

test("patterns on which backtracking would never end are answered", () => {
  const text = "a".repeat(300_000);
  expect(new Regex("(a*)*(a|aa)+b").matches(text)).toBe(false);
  expect([...new Regex("a*b").find(text, true, false)]).toEqual([]);
});

test("an automaton with more states than are kept still answers rightly", () => {
  const regex = new Regex(`[ab]*a${"[ab]".repeat(16)}`);
  const noise = fc.sample(fc.constantFrom("a", "b"), { seed: 3, numRuns: 12_000 }).join("");
  expect(["a", "b"].map((letter) => regex.matches(noise + letter + "b".repeat(16)))).toEqual([true, false]);
});
