import { describe } from "vitest";
import { answers, elements, refusals } from "../../support/answers.js";

describe("within", () => {
  answers([
    ["ifthenelse(seqinit(3), seqnext() within[. * .], 0)", "(int 9)"],
    ["(1 / 0) within[isdefined(.)]", "(bool FALSE)"],
    elements("intstream(1, 2) use[. 10 within2[intstream(.., .. + .)]]", "int", "10", "11", "10", "11", "12"),
  ]);
});

describe("whiledo", () => {
  answers([
    ["0 whiledo[TRUE; . + 1; FALSE] xth[10000]", "(int 9999)"],
    ["1 whiledo[TRUE; . * 1000; FALSE] xth[6]", "(int 1000000000000000)"],
    elements("1 whiledo[. > 0.5; . div 0; FALSE]", "int", "1", "undefined"),
  ]);
  refusals([["1 whiledo[TRUE; . / 2; FALSE] count", /expected int, but found real/]]);
});

describe("funseq", () => {
  answers([
    ['2 funseq3[$3 + 1, num2string($3), $3 + "!"]', '(string "3!")'],
    ["2 funseq2[. * 2, intstream(., ..)] sumattr", "(int 9)"],
  ]);
  refusals([["2 funseq2[intstream(1, .), .. count]", /only the last function/]]);
});
