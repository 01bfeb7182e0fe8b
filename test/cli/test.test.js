import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workFolder } from "../support/terzo.js";

const SETUP = "#setup t StandardAlgebra\ncreate database t;\nopen database t;\n";
const DUMP = "(DATABASE SHOP (TYPES) (OBJECTS (OBJECT n () int 5)))";
const HEAD = "Database : shop\nRestore : No\n";

const record = (operator, number, example, result, more = "") =>
  `\nOperator : ${operator}\nNumber: ${number}\nSignature : any\nExample   : ${example}\nResult : ${result}\n${more}`;
const failedNames = (stdout) => [...stdout.matchAll(/^FAILED (.*)$/gm)].map(([, name]) => name);

test("every directive of a .test file", async () => {
  const { terzo, path } = workFolder({
    "a.test": `#description Sums
${SETUP}let x = 3;
# yields is no directive here
#coverage FunctionAlgebra
#testcase lists
#yields (int \\
  3)
query 1 +
# a comment within a command
  2;
#yields (text 'a b')
query 'a
b';
#yields *x
query 1 + 2;
#yields @three
@command

#testcases expectations that last
#yields error
query 1 +;
query nothing;
#yields success
let y = 1;
query y;
#testcase tolerances
#tolerance_real 0.01
#yields (real 0.33)
query 1 / 3;
#tolerance_real %1
#yields (real 1000.0)
query 1009.0;
#teardown
query nothing;
`,
    three: "(int 3)",
    command: "# the command\nquery x",
  });
  const { status, stdout, stderr } = await terzo("test", "a.test");
  expect([status, stdout]).toEqual([0, "Sums\n10 passed, 0 failed\n"]);
  expect(stderr).toMatch(/no command calls these operators of FunctionAlgebra: .*within/);
  expect(existsSync(join(path, "home"))).toBe(false);
});

test("failures are named with their lines, and the other cases and files still run", async () => {
  const { terzo } = workFolder({
    "a.test": `${SETUP}#testcase atoms\n#yields (real 3.0)\nquery 3;\n#yields (real 0.3)\nquery 0.1 + 0.2;
#testcase outcomes\n#yields error\nquery 1;\n#yields success\nquery nothing;\nquery 1;\n#yields maybe\n`,
    "setup.test": "#setup s\nquery nothing;\n#testcase never\n#yields error\nquery 1;\n",
    "bare.test": "query 1;\n",
    "stopped.test": "#stop not today\n#setup s\nquery nothing;\n",
    "needy.test": "#setup s WeatherAlgebra\nquery nothing;\n",
  });
  const { status, stdout } = await terzo("test", "a.test", "setup.test", "bare.test", "stopped.test", "needy.test");
  expect(status).toBe(1);
  expect(failedNames(stdout)).toEqual([
    ...["6: atoms", "8: atoms", "11: outcomes", "13: outcomes", "15: outcomes"].map((place) => `a.test:${place}`),
    "setup.test:2: setup",
    "bare.test:1",
  ]);
  expect(stdout).toContain("  expected (real 3.0)\n  but got  (int 3)\n");
  expect(stdout).toMatch(
    /stopped.test: not today\n.*needy.test: it needs WeatherAlgebra\n1 passed, 7 failed, 2 skipped\n$/,
  );
});

test("every form of result in an .examples file", async () => {
  const platforms = ["linux64", "mac_osx", "win32"];
  const records = [
    ["query n", "(int 5)"],
    ["query n", "5 (the rest is ignored"],
    ["query 0.1 + 0.2", "0.3"],
    ["query 1 < 2", "TRUE"],
    ['query "a : b"', '"a : b"'],
    ["query 'a'", "'a'"],
    ["query n", "file"],
    ["query n", "file_platform"],
    ["query n", `(platform (linux 4) ${platforms.map((name) => `(${name} 5)`).join(" ")})`],
    ["query 1 / 3", "0.33", "Remark : roughly\nTolerance : 0.01\n"],
    ["query 101.0", "100.0", "Tolerance : %2\n"],
    ["query nothing", "bug"],
    ["query randint(9)", "unpredictable"],
    ["delete n", "crashes"],
    ["query n", "5.0"],
  ];
  const { terzo } = workFolder({
    shop: DUMP,
    "Shop.examples": HEAD + records.map((fields, i) => record("+ alias PLUS", i + 1, ...fields)).join(""),
    result7_PLUS_Shop: "(OBJECT n () int 5)",
    ...Object.fromEntries(platforms.map((name) => [`result8_PLUS_ShopAlgebra_${name}`, "(int 5)"])),
  });
  const { stdout } = await terzo("test", "Shop.examples");
  expect(stdout).toMatch(/example 15 of \+\n.*\(real 5.0\)\n.*\(int 5\)\n11 passed, 1 failed, 3 skipped\n$/);
});

test("examples run in the order of their operators unless sequential, on a database restored as asked", async () => {
  const records = (first, second) => record("b", 1, "query n", first) + record("B", 1, "update n := n + 1", second);
  const { terzo } = workFolder({
    shop: DUMP,
    "sorted.examples": HEAD + records(6, "()"),
    "kept.examples": `Sequential : Yes\n${HEAD}${records(6, "()")}`,
    "restored.examples": `Sequential : Yes\n${HEAD.replace("No", "Yes")}${records(5, "()")}`,
  });
  expect((await terzo("test", "sorted.examples", "kept.examples", "restored.examples")).stdout).toBe(
    "6 passed, 0 failed\n",
  );
});

test("a malformed .examples file, or one without its dump, fails as a whole", async () => {
  const { terzo } = workFolder({
    "order.examples": `${HEAD}Operator : +\nExample : query 1\n`,
    "twice.examples": HEAD + record("+", 1, "query 1", 1).repeat(2),
    "dump.examples": HEAD,
  });
  const { status, stdout } = await terzo("test", "order.examples", "twice.examples", "dump.examples");
  expect(status).toBe(1);
  expect(stdout).toMatch(/order.examples:4: expected a line "Number : ...".*in line 4 already.*cannot read .*shop/s);
});

test.each([
  [[], "name test files or an --algebra"],
  [["a.sec"], "a.sec is neither"],
  [["missing.test"], "cannot read missing.test"],
])("test %j is a wrong call", async (args, message) => {
  expect(await workFolder().terzo("test", ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

const CASES = `${SETUP}#testcase first\n#tolerance_real 0.1\n#yields error overflow\nquery nothing;
#testcase second\n#yields (real 0.3)\nquery 1 / 3;\n#yields error no object\nquery nothing;\n#teardown\nquery 1 echo["bye"];\n`;

test("an error must have the words that #yields names, and FILE:LINE runs one case", async () => {
  const { terzo } = workFolder({ "a.test": CASES });
  const all = await terzo("test", "a.test");
  expect(failedNames(all.stdout)).toEqual(["a.test:7: first"]);
  expect(all.stdout).toMatch(/expected an error with "overflow"\n {2}but got {2}there is no object nothing/);
  expect(await terzo("test", "a.test:10")).toMatchObject({ status: 0, stdout: "bye\n2 passed, 0 failed\n" });
  expect(await terzo("test", "a.test:2")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("line 2 is in no #testcase"),
  });
});

test("an open answer fails, until --fill writes it and changes nothing else", async () => {
  const script = (first, second) =>
    `${SETUP}# Größe?\r\n#testcase open\r\n#yields ${first}\r\nquery "$&" + "?";\r\n#yields ${second}\r\nquery nothing;\r\n`;
  const { terzo, read } = workFolder({ "a.test": script("?", "?") });
  expect(await terzo("test", "a.test")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('would write (string "$&?")'),
  });
  expect(read("a.test")).toBe(script("?", "?"));
  expect((await terzo("test", "--fill", "a.test")).status).toBe(0);
  expect(read("a.test")).toBe(script('(string "$&?")', "error there is no object nothing"));
  expect(await terzo("test", "a.test")).toMatchObject({ status: 0, stdout: "2 passed, 0 failed\n" });
});
