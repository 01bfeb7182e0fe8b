import fc from "fast-check";
import { expect, test } from "vitest";
import { cutScript, parseCommand, parseExpression, unparse } from "../../../core/host.ts";
import { RealAtom, readList, StringAtom, TextAtom, writeList } from "../../../core/index.ts";
import { runs } from "../../support/effort.js";
import { grammar } from "./grammar.js";

/** Names each parameter after its depth, so that lists compare up to the names of parameters. */
function canonical(list, scope = []) {
  if (!Array.isArray(list)) return scope.includes(list) ? `v${scope.lastIndexOf(list)}` : list;
  const declared = list[0] === "fun" ? list.slice(1, -1).map(([name]) => name) : [];
  return list.map((item) => canonical(item, [...scope, ...declared]));
}

const { expression } = fc.letrec((tie) => {
  const e = tie("expression");
  const shape = (...parts) =>
    fc.tuple(...parts.map((part) => (part instanceof fc.Arbitrary ? part : fc.constant(part))));
  const name = fc.constantFrom("p", "q");
  const fun = (type) => shape("fun", shape(name, fc.constantFrom(type, type, "int", ["stream", "int"])), e);
  const named = (type) => fc.array(shape("N", fun(type)), { minLength: 1, maxLength: 2 });
  return {
    expression: fc.oneof(
      { depthSize: "large", maxDepth: 5 },
      fc.constantFrom("p", "q", "r", -1, true, new RealAtom(2), new StringAtom('";'), new TextAtom("'"), [
        "int",
        "undef",
      ]),
      shape("attr", name, "A"),
      shape(fc.constantFrom("+", "-", "#", "and"), e, e),
      shape(fc.constantFrom("feed", "!", "sqrt", "f"), e),
      shape("product", e, e),
      shape("between", e, e, e),
      shape("rename", e, "x"),
      shape("project", e, fc.array(fc.oneof(fc.constant(["A", "desc"]), shape("B", e), e), { maxLength: 2 })),
      shape("filter", e, fun("ELEM")),
      shape("groupby", e, ["A", "B"], named("GROUP")),
      shape("join", e, e, shape("fun", ["p", "TUPLE"], ["q", "TUPLE2"], e)),
      fun("real"),
    ),
  };
});

test("the text survives a script and parses back to the list, at any width", () => {
  const property = fc.property(expression, fc.constantFrom(10, 40, 90), (list, width) => {
    const { commands } = cutScript(`query ${unparse(list, grammar, width)};`);
    expect(commands).toHaveLength(1);
    expect(writeList(canonical(parseCommand(commands[0].text, grammar)[1]))).toBe(writeList(canonical(list)));
  });
  fc.assert(property, { seed: 1, numRuns: runs(1500) });
});

test.each([
  "r feed {a} filter[(.A_a > 1) and f(.)] project[A desc, B] count",
  "a b join[c filter[.C = ..B] count > 0]",
  "a filter[b filter[fun(t: ELEM) attr(t, B) = .A] count > 0]",
  "(a) (1 + 2) product",
  "r groupby[; N: . count :: 0]",
  "[const rel(tuple([A: int, B: text])) value ((1 'x'))] feed",
])("%s is written as it is", (text) => expect(unparse(parseExpression(text, grammar), grammar)).toBe(text));

test("a long pipeline gets a line per step", () => {
  const list = readList("(consume (project (product (rename (feed orders) o) (feed customers)) (Name Total_o)))");
  expect(unparse(list, grammar, 40).split("\n")).toEqual([
    "orders feed {o}",
    "  customers feed product",
    "  project[Name, Total_o] consume",
  ]);
});
