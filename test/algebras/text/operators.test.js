import { describe } from "vitest";
import { answers, elements, refusals } from "../../support/answers.js";

const NONE = "[const text value undefined]";

describe("positions count code points", () => {
  answers([
    ['length("a😀b")', "(int 3)"],
    ['substr("😀a😀b", 2, 3)', '(string "a😀")'],
    ['substr("😀😀", 3, 4)', "(string undefined)"],
    ['findFirst("😀a😀a", "a", 3)', "(int 4)"],
    ['findLast("😀a😀a", "a", 3)', "(int 2)"],
    ['findFirstOf("😁😀", "😀")', "(int 2)"],
    ['findLastNotOf("a😁😀", "😀")', "(int 2)"],
    ['replace("😀😀😀", 2, 2, "x")', "(text '😀x😀')"],
    ['"😀😀 a😀 b" substrw[3, 4]', '(string "a😀")'],
    ['ldistance("😀a", "a")', "(int 1)"],
    ['"😀" ++', '(string "😁")'],
    elements('find("😀a😀a", "a")', "int", "2", "4"),
    elements("tokenize('a😀b😁c', \"😀\")", "text", "'a'", "'b😁c'"),
    ['findPattern("😀ab", createRegEx("a.")) consume', "((rel (tuple ((P1 int) (P2 int)))) ((1 3)))"],
  ]);
});

describe("edges", () => {
  answers([
    ['findFirst("abab", "a", -5)', "(int 1)"],
    ['findLast("abab", "a", 0)', "(int 3)"],
    ['findFirst("ab", "b", 3)', "(int undefined)"],
    ['findLastOf("abab", "b", 99)', "(int 4)"],
    ['replace("abc", "", "x")', "(text 'abc')"],
    ['replace("abc", "b", "$&$&")', "(text 'a$&$&c')"],
    ['replace("abc", 2, 99, "")', "(text 'a')"],
    ['"ab cd" substrw[2, 3]', '(string " cd")'],
    ['"ab cd" substrw[1, 1]', '(string "")'],
    ['trim(char(160) + "a" + char(9) + endl()) = (char(160) + "a")', "(bool TRUE)"],
    ['tolower("ÄB")', '(string "Äb")'],
    ['strequal("Ä", "ä", FALSE)', "(bool FALSE)"],
    [`strequal(${NONE}, ${NONE}, TRUE)`, "(bool TRUE)"],
    [`strequal(${NONE}, "", FALSE)`, "(bool FALSE)"],
    [`"a" < ${NONE}`, "(bool undefined)"],
    [`length(${NONE})`, "(int undefined)"],
    ["char(0)", '(string "")'],
    ['fileExtension("readme")', '(string "readme")'],
    ['fileExtension("readme", TRUE)', '(string "")'],
    ['md5("ä")', '(string "8419b71c87a225a2c70b50486fbee545")'],
    ['charCodes("a", "EBCDIC") count', "(int 0)"],
    elements('tokenize(totext("a" + endl() + "n"), "\\n")', "text", "'a'", "'n'"),
    elements('"  a b " keywords', "string", '"a"', '"b"'),
    elements('"" keywords', "string", '""'),
    elements(`'Müller ab ${"x".repeat(49)}' keywords`, "string", '"Müller"'),
    elements("' , a ;b :.c' sentences", "text", "'a; b:.'"),
  ]);
});

describe("LIKE patterns", () => {
  const like = (value, ...pattern) => `regexmatches("${value}", like2regex("${pattern.join('", "')}"))`;
  answers([
    [like("(a+)?", "(a+)?"), "(bool TRUE)"],
    [like("a", "a|b"), "(bool FALSE)"],
    [like("ab", "a b"), "(bool TRUE)"],
    [like("b%", "[a-c][%]"), "(bool TRUE)"],
    [like("5 %", "_! !%", "!"), "(bool TRUE)"],
    [like("55", "_!%", "!"), "(bool FALSE)"],
    ['isdefined(like2regex("a!", "!"))', "(bool FALSE)"],
  ]);
  refusals([["[const regex value '(a']", /a \) is missing/]]);
});

describe("values and types as text", () => {
  answers([
    ["ifthenelse(seqinit(1) and (seqnext() getTypeNL = 'int'), seqnext(), 0)", "(int 1)"],
    elements('intstream(1, 1) ts[A: ., B: "x"] getValueNL', "text", "'(1 \"x\")'"),
    ["(1 / 0) getValueNL", "(text 'undefined')"],
    ["toObject('(int 5)', 0, TRUE)", "(int 5)"],
    ["toObject('(real 5)', 0, TRUE)", "(int undefined)"],
    ["toObject('(1 2', rat(0))", "(rational undefined)"],
    ["toObject('((4) (5))', intstream(1, 0) consume) count", "(int 2)"],
    ["toObject('<file>package.json</file--->', '')", "(text undefined)"],
  ]);
  refusals([["toObject('5', intstream(1, 0) consume)", /a value of type rel/]]);
});
