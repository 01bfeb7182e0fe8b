import { describe } from "vitest";
import { answers, refusals } from "../../support/answers.js";

const MAX = "9007199254740991";
const NAN = "(1e999 - 1e999)";
const none = (type) => `[const ${type} value undefined]`;
const long = (digits) => `[const longint value "${digits}"]`;

describe("ints", () => {
  answers([
    ["2147483647 + 1", "(int 2147483648)"],
    [`${MAX} div 2`, "(int 4503599627370495)"],
    [`-${MAX} mod 10`, "(int -1)"],
    [`(${MAX} - 1) div ${MAX}`, "(int 0)"],
    ["5 mod 0", "(int undefined)"],
    ...["0 * -1", "-1 div 2", "-4 mod 2", "real2int(-0.5)"].map((zero) => [
      `num2string(int2real(${zero}))`,
      '(string "0")',
    ]),
    ["real2int(1e16)", "(int undefined)"],
    [`log(${MAX})`, "(int 52)"],
    ["log(4294967296)", "(int 32)"],
    ["log(-8)", "(int 0)"],
    ["1099511627777 binand -2", "(int 1099511627776)"],
    ["hashvalue(5, 0)", "(int undefined)"],
  ]);
  refusals([
    [`${MAX} + 1`, /int overflow/],
    [`-${MAX} - 1`, /int overflow/],
    ["94906266 * 94906266", /int overflow/],
    [`intstream(${MAX} - 1, ${MAX}) sumattr`, /int overflow/],
  ]);
});

describe("reals", () => {
  answers([
    ["pow(10, 400)", "(real undefined)"],
    ["pow(0, -1)", "(real undefined)"],
    ["logB(5, 1)", "(real undefined)"],
    ["round(-150, -2)", "(real -200.0)"],
    ["round(1.5, 400)", "(real 1.5)"],
    ["round(1.5, -400)", "(real 0.0)"],
    ["num2string(2 / 3)", '(string "0.66666667")'],
    ["num2string(1234.5, -1)", '(string "1e+03")'],
    ["dms2deg(1, 1.5, TRUE)", "(real 1.025)"],
    ["dms2deg(1, 1.5, 0, TRUE)", "(real undefined)"],
    ["dms2deg(0, 0, -36, TRUE)", "(real -0.01)"],
    [`isnan(${NAN})`, "(bool TRUE)"],
  ]);
});

describe("longints and rationals", () => {
  answers([
    ["int2longint(2147483646)", "(longint 2147483646)"],
    ["int2longint(2147483647)", "(longint (0 2147483647))"],
    ["int2longint(-2147483648)", "(longint (-1 -2147483648))"],
    [`num2string(int2longint(${MAX}) * 1000)`, `(string "${MAX}000")`],
    ["int2longint(-7) / 2", "(longint -3)"],
    ["int2longint(7) / 0", "(longint undefined)"],
    ["7 div int2longint(2)", "(int 3)"],
    [`longint2int(${long("9007199254740992")})`, "(int undefined)"],
    [`${long("9007199254740993")} > 9007199254740992.0`, "(bool TRUE)"],
    [`${none("longint")} < ${long("-9223372036854775808")}`, "(bool TRUE)"],
    [`${none("longint")} < 1`, "(bool undefined)"],
    ["rat(0, -5)", "(rational (0 1))"],
    ["rat(1, 0)", "(rational undefined)"],
    ['rat("1/2/3")', "(rational undefined)"],
    ["int2longint(3) / rat(-2, 3)", "(rational (- 9 2))"],
    ["rat(1) / rat(0)", "(rational undefined)"],
  ]);
  refusals([
    [`${long("9223372036854775807")} + 1`, /longint overflow/],
    [`${long("-9223372036854775808")} div -1`, /longint overflow/],
    [long("9223372036854775808"), /not a value of type longint/],
    [`rat(1, ${MAX}) * rat(1, ${MAX})`, /rational overflow/],
    ["rat(1) + 0.5", /rational x real/],
  ]);
});

describe("comparisons follow the total order", () => {
  const ascending = {
    int: ["-1", "0", MAX],
    real: ["-1e999", "0.5", "1e999", NAN],
    bool: ["FALSE", "TRUE"],
    string: ['""', '"a"', '"\uffee"', '"😀"'],
    longint: [long("-1"), long("4294967296")],
    rational: ["rat(-1, 2)", "rat(1, 3)"],
    duration: ["minDuration()", "create_duration(0.5)"],
  };
  const outcomes = (i, j) => ({ "=": i === j, "#": i !== j, "<": i < j, "<=": i <= j, ">": i > j, ">=": i >= j });
  answers(
    Object.entries(ascending).flatMap(([type, values]) =>
      [none(type), ...values].map((a, i, all) => {
        const checks = all.flatMap((b, j) =>
          Object.entries(outcomes(i, j)).map(([name, holds]) => `((${a} ${name} ${b}) = ${holds ? "TRUE" : "FALSE"})`),
        );
        return [checks.join(" and "), "(bool TRUE)", `${type} ${a}`];
      }),
    ),
  );
});

describe("choices", () => {
  answers([
    [`FALSE and ((${MAX} + 1) > 0)`, "(bool FALSE)"],
    [`TRUE or ((${MAX} + 1) > 0)`, "(bool TRUE)"],
    [`intstream(1, 3) use[ifthenelse(. = 1, . * ${MAX}, 0)] maxattr`, `(int ${MAX})`],
    [`ifthenelse(${none("bool")}, intstream(1, 2), intstream(1, 3)) count`, "(int 0)"],
    [`${none("int")} switch[0, "zero"; ${none("int")}, "none"; "other"]`, '(string "none")'],
    [
      "intstream(1, 3) use[. switch[1, intstream(1, 10); 2, intstream(1, 100); intstream(1, 1000)] count] sumattr",
      "(int 1110)",
    ],
    [`getMaxVal(${none("int")}, -5)`, "(int -5)"],
    ["TRUE between[FALSE, TRUE]", "(bool TRUE)"],
    ['"b" between["c", "a"]', "(bool undefined)"],
  ]);
  refusals([
    ['1 switch[1, "a"; 2, 3; "c"]', /expected string/],
    ['1 switch[1, "a"; 2, "b"]', /default/],
  ]);
});

describe("random numbers", () => {
  const draw = (seed) => `ifthenelse(randseed(${seed}), randint(${MAX}), -1)`;
  answers([
    [`${draw(7)} = ${draw(7)}`, "(bool TRUE)"],
    [`${draw(7)} = ${draw(8)}`, "(bool FALSE)"],
    ["ifthenelse(randseed(1), intstream(1, 10000) use[randint(-3)] sumattr between[4800, 5200], FALSE)", "(bool TRUE)"],
  ]);
});
