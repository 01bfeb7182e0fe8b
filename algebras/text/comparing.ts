import { distance } from "fastest-levenshtein";
import { overloaded, scalar, signature, UserError } from "../../core/index.ts";
import { bool, chars, comparisonExample, comparisons, int, string, text } from "../standard/index.ts";
import { codePointsOf, hasSurrogates } from "./code-points.ts";
import { toLower } from "./editing.ts";

/** The library compares UTF-16 units, so characters that need two are renamed. */
function editDistance(a: string, b: string): number {
  if (!hasSurrogates(a) && !hasSurrogates(b)) return distance(a, b);
  const alphabet = new Set(codePointsOf(a)).values();
  const names = new Map(Array.from(alphabet, (code, i) => [code, String.fromCharCode(i + 1)]));
  if (names.size > 0xffff) throw new UserError("ldistance takes at most 65,535 different characters");
  const renamed = (value: string) =>
    codePointsOf(value)
      .map((code) => names.get(code) ?? "\0")
      .join("");
  return distance(renamed(a), renamed(b));
}

export const comparingOperators = [
  // With a text on either side, an undefined operand gives undefined.
  ...comparisons.map((comparison) =>
    overloaded({
      name: comparison.name,
      help: comparison.help,
      example: comparisonExample(comparison, "'Z'", '"a"'),
      overloads: [
        signature([text, chars], bool, comparison.strings),
        signature([string, text], bool, comparison.strings),
      ],
    }),
  ),
  scalar({
    name: "strequal",
    help: "Whether the two are equal, minding case only if the flag is TRUE; undefined equals undefined.",
    example: ['strequal("Tea", "TEA", FALSE)', "TRUE"],
    args: [chars, chars, bool],
    result: bool,
    run: (a, b, mindCase) => a === b || (!mindCase && a.length === b.length && toLower(a) === toLower(b)),
    whenUndefined: (a, b, mindCase) => (mindCase === undefined ? undefined : a === b),
  }),
  scalar({
    name: "isempty",
    help: "Whether the text is undefined or has no characters.",
    example: ["isempty('')", "TRUE"],
    args: [text],
    result: bool,
    run: (value) => value === "",
    whenUndefined: () => true,
  }),
  scalar({
    name: "ldistance",
    help: "The fewest insertions, deletions and replacements that turn one string into the other.",
    example: ['ldistance("bread", "beard")', "2"],
    args: [string, string],
    result: int,
    run: editDistance,
  }),
];
