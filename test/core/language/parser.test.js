import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCommand, parseExpression } from "../../../core/host.ts";
import { UserError, writeList } from "../../../core/index.ts";
import { recognize } from "../../../core/language/command-forms.ts";
import { spanOfItem } from "../../../core/language/positions.ts";
import { parsePattern } from "../../../core/language/syntax.ts";
import { failure, grammar } from "./grammar.js";

const options = { operatorNames: () => grammar.names, isTaken: (name) => name.length === 1 };
const parse = (text) => parseExpression(text, grammar, options);
const command = (text) => parseCommand(text, grammar, options);

describe("expressions", () => {
  test.each([
    ["3 * 4 + 1", "(* 3 (+ 4 1))"],
    ["(3 * 4) + 1", "(+ (* 3 4) 1)"],
    ["7- -2", "(- 7 -2)"],
    ["x<-1", "(< x -1)"],
    ["a++b", "(++ a b)"],
    ["[+2, 2., .25, 2e2]", "(2.0 2.0 0.25 200.0)"],
    ["r count + s count", "(+ (count r) (count s))"],
    ["r feed ! count", "(count (! (feed r)))"],
    ["a b c product product", "(product a (product b c))"],
    ["a b + c product", "(product a (+ b c))"],
    ["a + b c product", "(+ a (product b c))"],
    ["a fun() 1 product", "(product a (fun 1))"],
    ["x between[1; 2, 3]", "(between x 1 2 3)"],
    ["x between[]", "(between x)"],
    ["r project[]", "(project r ())"],
    ["r project[A desc, B: 1, C]", "(project r ((A desc) (B 1) C))"],
    ["r (s)", "(r s)"],
    ["r {x} {2} {0.5, 1.5} {memory 8}", "(memory 8 (predinfo 0.5 1.5 (counter 2 (rename r x))))"],
    ["[const rel(tuple([A: int])) value ((1) (-2))]", "((rel (tuple ((A int)))) ((1) (-2)))"],
    ["[const (stream int) value undef]", "((stream int) undef)"],
    ["fun(x: typeOf(1 + 2), y: int) x + y", "(fun (x (typeOf (+ 1 2))) (y int) (+ x y))"],
    ["r filter[fun f]", "(filter r f)"],
    ["r extend[A: .B :: 0]", "(extend r ((A (fun (tuple_1 TUPLE) (attr tuple_1 B)) 0)))"],
    ["r groupby[; N: group count]", "(groupby r () ((N (fun (group_1 GROUP) (count group_1)))))"],
    ["r fold[A; $1.B, 0]", "(fold r A (fun (any_1 ANY) (attr any_1 B)) 0)"],
  ])("%s", (text, list) => expect(writeList(parse(text))).toBe(list));

  test("an inner function hides only as many implicit parameters as it has", () => {
    expect(writeList(parse("a b join[c filter[. = ..]]"))).toBe(
      "(join a b (fun (tuple_1 TUPLE) (tuple2_2 TUPLE2) (filter c (fun (elem_3 ELEM) (= elem_3 tuple2_2)))))",
    );
  });

  test("implicit parameters avoid the names in the text and those of objects", () => {
    const list = parseExpression("r filter[. = elem_1]", grammar, { isTaken: (name) => name === "elem_2" });
    expect(writeList(list)).toBe("(filter r (fun (elem_3 ELEM) (= elem_3 elem_1)))");
  });

  test("every item knows where it stood", () => {
    const text = "r feed count + (1 * 2)";
    const list = parse(text);
    const marked = list.map((_, i) => text.slice(spanOfItem(list, i).start, spanOfItem(list, i).end));
    expect(marked).toEqual(["+", "r feed count", "(1 * 2)"]);
  });

  test.each([
    ["5 -3", "-3", /blank after -/],
    ["- x", "-", /0 - x/],
    ["count(r)", "count", /written _ count/],
    ["2 sqrt", "sqrt", /written sqrt\(_\)/],
    ["r fed count", "fed", /did you mean feed/],
    ["r feed fliter[.A > 1] count", "fliter", /did you mean filter/],
    ["r count[1]", "[1]", /takes no bracket/],
    ["r filter count", "count", /written _ filter\[fun\]/],
    ["r groupby[A]", "]", /list; funlist/],
    ["r filter[..A]", "..A", /name it/],
    ["r project[value]", "value", /keyword/],
    ["[const int value (1 2]]", "", undefined],
    ["99999999999999999999", "99999999999999999999", /real/],
    ["größe", "ö", /ASCII/],
    ['1 + "open', '"', undefined],
    ["1; 2", ";", /end of a line/],
  ])("%s is refused at the right place", (text, marked, hint) => {
    expect(failure(text, parse)).toMatchObject({ marked, hint: hint && expect.stringMatching(hint) });
  });

  test("any sequence of tokens parses or is refused with a place", () => {
    const words = [...grammar.names, ...`( ) [ ] { } , ; : :: . .. .A fun const value x 1 "s" ' query if |`.split(" ")];
    const property = fc.property(fc.array(fc.constantFrom(...words), { maxLength: 12 }), (tokens) => {
      try {
        command(`query ${tokens.join(" ")}`);
        return true;
      } catch (error) {
        return error instanceof UserError && error.span.start >= 0;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

describe("the warning about grouping", () => {
  function warnings(text) {
    const messages = [];
    parseExpression(text, grammar, { warn: ({ message }) => messages.push(message) });
    return messages;
  }

  test("shows how the expression is read", () => {
    expect(warnings("3 * r count + 1")).toEqual(["operators have no precedence, so this means 3 * (r count + 1)"]);
  });

  test.each(["a - b - c", "a - b + c", "a / b * c", "a * b div c", "a + b < c", "a < b and c", "a and b or c"])(
    "is given for %s",
    (text) => expect(warnings(text)).toHaveLength(1),
  );

  test.each(["a + b * c", "a + b - c", "a * b / c", "a - (b - c)", "a < b + c", "a or b and c", "a * b ++ c"])(
    "is not given for %s",
    (text) => expect(warnings(text)).toEqual([]),
  );
});

describe("limits", () => {
  test.each([
    ["parentheses", `${"(".repeat(100_000)}1`],
    ["infix operators", `1${" + 1".repeat(5000)}`],
    ["postfix operators", `r${" feed".repeat(100_000)}`],
    ["a constant", `[const int value ${"(".repeat(100_000)}`],
    ["types", `[const ${"rel(".repeat(100_000)}`],
  ])("deep %s are refused", (_, text) => expect(() => parse(text)).toThrow(/more than 1000 levels/));

  test("a wide list is no deep one", () => expect(parse(`[${"1, ".repeat(150_000)}1]`)).toHaveLength(150_001));

  test("a name has at most 48 characters", () => {
    expect(parse("x".repeat(48))).toHaveLength(48);
    expect(() => parse("x".repeat(49))).toThrow(/48/);
  });
});

describe("commands", () => {
  test.each([
    ["create x:int", "(create x : int)", "create"],
    ["create database x", "(create database x)", "createDatabase"],
    ["update x:=1", "(update x := 1)", "update"],
    ["restore database d from 'a b'", "(restore database d from 'a b')", "restoreDatabase"],
    ["list type constructors", "(list type constructors)", "listConstructors"],
    ["if x then kill y endif", "(if x then (kill y) endif)", "if"],
    ["if x then { } else {{ }} endif", "(if x then (beginseq () endseq) else (beginseq2 () endseq2) endif)", "ifElse"],
    ["{ query r {a} | query 2 }", "(beginseq ((query (rename r a)) (query 2)) endseq)", "sequence"],
    ["repeat 3 query 1", "(repeat 3 (query 1))", "repeat"],
    ['set "F" = TRUE', '(set "F" = TRUE)', "set"],
  ])("%s has the list form %s", (text, list, kind) => {
    expect(writeList(command(text))).toBe(list);
    expect(recognize({ list: command(list) }).kind).toBe(kind);
  });

  test.each([
    ["qeury 1", /expected a command/, /did you mean query/],
    ["1 + 2", /expected a command/, /put query before/],
    ["list object", /expected databases, objects/, /did you mean objects/],
    ["let value = 1", /expected a name/, /keyword/],
    ['save x to "file"', /expected a file name/, undefined],
    ["if x then query 1", /expected endif or else/, undefined],
    ["query 1 \nquery 2", /expected the end/, /; after the previous/],
    ["(update x = 1)", /is not a command/, /update NAME := EXPRESSION/],
  ])("%s is refused", (text, message, hint) => {
    expect(failure(text, () => recognize({ list: command(text) }))).toMatchObject({
      message: expect.stringMatching(message),
      hint: hint && expect.stringMatching(hint),
    });
  });
});

test.each(["", "op _", "_ op[list, _]", "_ op[funs]", "_ op(_)"])("%j is no syntax pattern", (pattern) => {
  expect(() => parsePattern(pattern)).toThrow(/not a syntax pattern/);
});
