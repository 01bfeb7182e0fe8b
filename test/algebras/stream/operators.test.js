import { describe, expect, test } from "vitest";
import { answers, elements, printedBy, refusals } from "../../support/answers.js";

const MAX = "9007199254740991";
const NONE = "[const int value undefined]";
/** How often an expression has called seqnext. */
const calls = (expression) => `ifthenelse(seqinit(0) and isdefined(${expression}), seqnext(), -1)`;

describe("across batches", () => {
  answers([
    ["intstream(1, 20000) sumattr", "(int 200010000)"],
    elements("intstream(2147483647, 2147483648)", "int", "2147483647", "2147483648"),
    [`intstream(1, ${MAX}) xth[20000]`, "(int 20000)"],
    [`intstream(1, ${MAX}) ensure[16385]`, "(bool TRUE)"],
    [`intstream(1, ${MAX}) contains 17000`, "(bool TRUE)"],
    ["intstream(1, 300) use[intstream(1, .)] count", "(int 45150)"],
    ["intstream(1, 3) intstream(1, 20000) use2[. * ..] sumattr", "(int 1200060000)"],
    ["intstream(1, 20000) aggregateS[. + ..; 0]", "(int 200010000)"],
    ["intstream(1, 17000) intstream(16000, 40000) mergeattrstreams xth[16002]", "(int 16001)"],
    ["intstream(1, 30000) some[10000] count", "(int 10000)"],
    ["ifthenelse(randseed(3), intstream(1, 30000) some[3000] avgattr between[14400, 15600], FALSE)", "(bool TRUE)"],
    [calls("intstream(1, 20000) prog[seqnext(), 7] count"), "(int 2857)"],
  ]);
});

describe("edges", () => {
  answers([
    elements(`${NONE} feed`, "int", "undefined"),
    elements("intstream(1, 2) transformstream use[. feed] projecttransformstream[Elem]", "int", "1", "2"),
    elements("intstream(1, 2) 10 use2[intstream(.., .. + .)]", "int", "10", "11", "10", "11", "12"),
    elements("intstream(1, 3) some[5]", "int", "1", "2", "3"),
    ['intstream(1, 7) use[num2string(.)] aggregateS["(" + . + .. + ")"; ""]', '(string "(((12)(34))((56)7))")'],
    ["intstream(1, 4) use[int2longint(.)] sumattr", "(longint 10)"],
    ["intstream(1, 0) use[int2longint(.)] sumattr", "(longint 0)"],
    ["intstream(0, 2) use[2 / .] avgattr", "(real 1.5)"],
    ["intstream(0, 2) use[2 div .] maxattr", "(int 2)"],
    [`intstream(0, 2) use[2 div .] contains ${NONE}`, "(bool TRUE)"],
    ["intstream(1, 0) minattr", "(int undefined)"],
    ["intstream(1, 0) binands", "(int undefined)"],
    ["intstream(1, 3) xth[0]", "(int undefined)"],
    ["intstream(1, 0) ensure[0]", "(bool TRUE)"],
    [`intstream(1, ${MAX}) timeout[0.02] count < ${MAX}`, "(bool TRUE)"],
  ]);
  refusals([
    ["intstream(1, 2) use[num2string(.)] sumattr", /int, real or longint/],
    ["intstream(1, 2) ts[A: ., A: .] count", /twice/],
    ["intstream(1, 2) streamfun[intstream(1, .)] count", /must give a value/],
  ]);
});

describe("elements that nothing asks for", () => {
  answers([
    [`intstream(1, 9) use[. * ${MAX}] xth[1]`, `(int ${MAX})`],
    [`intstream(1, 9) streamfun[. * ${MAX}] xth[1]`, "(int 1)"],
    [calls("intstream(1, 100) use[seqnext()] xth[3]"), "(int 3)"],
    [calls("intstream(1, 100) streamfun[seqnext()] ensure[5]"), "(int 5)"],
    [calls("intstream(1, 100) use[seqnext()] sbuffer[10] xth[1]"), "(int 11)"],
    [calls("intstream(1, 4) ts[A: ., B: seqnext()] projecttransformstream[A] sumattr"), "(int 4)"],
  ]);
});

test.each([
  ["intstream(1, 9) printstream xth[2]", ["1", "2"]],
  ['intstream(0, 0) ts[A: 1 div ., B: "x"] printstream count', ["A: undefined, B: x"]],
  ['intstream(1, 9) echo[FALSE, "s"] xth[1]', ["OPEN: s", "CLOSE: s"]],
  ['intstream(1, 1) echo[TRUE, "s"] count', ["OPEN: s", "REQUEST: s", "REQUEST: s", "CLOSE: s"]],
  ["1 echo[2.5]", ["2.5"]],
])("%s prints", async (expression, lines) => {
  expect(await printedBy(expression)).toEqual(lines);
});

describe("tuples keep the attributes that are read later", () => {
  const pairs = 'intstream(1, 4) ts[A: ., B: . * 10, C: " c "] consume feed';
  answers(
    [
      `${pairs} streamfun[.A] sideEffect[.A + ..] prog[.C, 2] sbuffer[1] timeout[3600.0] echo[FALSE, 1] feed trimAll`,
      `${pairs} some[4]`,
      `${pairs} use[. feed]`,
      `${pairs} 1 use2[. feed]`,
      `ifthenelse(TRUE, ${pairs}, ${pairs})`,
      `1 switch[1, ${pairs}; ${pairs}]`,
      `${pairs} use[. within[. feed]]`,
    ].map((stream) => [`${stream} sum[B]`, "(int 100)"]),
  );
});
