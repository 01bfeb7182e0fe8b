// Large files are read in parts. With tiny parts and several threads, all must be as for a file that is read whole.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DuckDb } from "../../../bench/duckdb.ts";
import { effort, IS_SWEEP } from "../../support/effort.js";
import { TERZO, workFolder } from "../../support/terzo.js";

const SEED = 20240611;
const FILES = effort(1, 40);
const TINY_PARTS = { TERZO_TEST_BATCH_ROWS: "4", TERZO_TEST_MORSEL_ROWS: "3" };

/** All that the commands print, which must be the same however the files are cut. */
async function outputOfAll({ path }, commands) {
  writeFileSync(join(path, "script.sec"), ["create database d", "open database d", ...commands, ""].join(";\n"));
  const run = (threads, env, home) =>
    new Promise((resolve) => {
      const args = [TERZO, "run", "script.sec", "--keep-going", "--format", "nested", "--threads", threads];
      const options = {
        cwd: path,
        env: { ...process.env, ...env, TERZO_HOME: join(path, `home-${home}`) },
        maxBuffer: Infinity,
      };
      execFile(process.execPath, args, options, (_, stdout, stderr) => resolve({ stdout, stderr }));
    });
  const [whole, ...cut] = await Promise.all([run("1", {}, "a"), run("1", TINY_PARTS, "b"), run("3", TINY_PARTS, "c")]);
  for (const output of cut) expect(output).toEqual(whole);
  return whole.stdout + whole.stderr;
}

const rowsOf = (row) => fc.array(row, { minLength: 150, maxLength: 300, size: "max" });

/** Each file has one of the surprises, somewhere after its first rows. */
function filesOf(row, surprises, extension, write) {
  const samples = fc.sample(fc.tuple(rowsOf(row), fc.nat(), fc.boolean()), {
    seed: SEED,
    numRuns: Math.max(FILES, surprises.length),
  });
  return Object.fromEntries(
    samples.map(([rows, place, hasReturns], at) => {
      const lines = rows.toSpliced(100 + (place % (rows.length - 99)), 0, ...surprises[at % surprises.length]);
      return [`f${at}.${extension}`, write(lines).join(hasReturns ? "\r\n" : "\n")];
    }),
  );
}

const quoted = fc
  .array(fc.constantFrom("\n", "\n1,2,3\n", '""', ",", "ä", "word", " "), { maxLength: 8 })
  .map((pieces) => `"${pieces.join("")}"`);
const csvRow = (bare) =>
  fc.tuple(fc.nat(999), fc.oneof(quoted, fc.constantFrom(...bare)), fc.nat(999)).map(([a, b, c]) => `${a},${b},${c}.5`);

test("readcsv finds the same rows, types, warnings and errors", async () => {
  const surprises = [
    [],
    ["2.5,x,1.5"],
    ["007,x,1.5"],
    ["ca. 3,x,1.5"],
    ["9007199254740993,x,1.5"],
    ["1,x,7.5", "1,x,7.50"],
    ["1,x", "1,x,2.5,y"],
    ['1,"a"b,1.5'],
    [`1,"${"long\n".repeat(900)}",1.5`],
    ["NA,,", "", ",,"],
  ];
  const row = csvRow(['5" disk', "", "plain", ' "padded\n" ']);
  const files = filesOf(row, surprises, "csv", (lines) => ['\ufeffA "title', "", "A,B,C", ...lines]);
  const output = await outputOfAll(workFolder(files), [
    ...Object.keys(files).map((name) => `query readcsv('${name}') consume`),
    "let All = readcsv('f[3-5].csv') consume",
    "query All feed sortby[A] groupby[A; N: group count] consume",
  ]);
  expect(output).toMatch(/"ca. 3" in line \d+ is no int/);
  expect(output).toMatch(/"ca. 3" in line \d+ of f3.csv is no/);
  expect(output).toMatch(/"7.50" in line \d+ become the same value/);
  expect(output).toMatch(/f6.csv, line \d+: found 2 fields/);
  expect(output).toMatch(/f7.csv, line \d+: text follows a closing quote/);
});

test("a guess that a late row refutes never shows", async () => {
  const rows = Array.from({ length: 900 }, (_, at) => `${at},${at % 7}`);
  const late = ["Title", "A,B", ...rows, "x,0.5", ...rows].join("\n");
  const commands = [
    `query readcsv('late0') head[2] consume`,
    `query readcsv('late1') filter[.A = "x"] count`,
    `query readcsv('late2') filter[.B = 3] project[B] printstream count`,
    `query readcsv('late3') filter[.A = 5] count`,
    `query readcsv('late4') sum[B]`,
    `query ifthenelse(TRUE, 0, readcsv('late5') sum[A])`,
    `query intstream(1, 9) transformstream filter[(readcsv('late6') filter[.B = 0.5] count) < .Elem] count`,
    `select * from readcsv('late7') limit 2`,
    `select sum(b), max(a) from readcsv('late8')`,
    `select count(*) from readcsv('late9') where a like 'x%'`,
    `let Late = select a + 1 from readcsv('late10')`,
    `copy (select max(a) from readcsv('late11')) to 'max.csv'`,
    `select * from 'max.csv'`,
  ];
  const folder = workFolder(Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`late${at}`, late])));
  const output = await outputOfAll(folder, commands);
  expect(output).toContain("(A string)");
  expect(output.match(/late[48]: left out/g)).toHaveLength(2);
});

test.runIf(IS_SWEEP)("a total at the end of any file gets its warning", async () => {
  const rows = (count) => ["A,B", ...Array.from({ length: count }, (_, at) => `x,${at}`)].join("\n");
  const folder = workFolder({ a: `${rows(900)}\nTotal,1${"\n".repeat(3000)}`, b: `${rows(2)}\nTotal,1`, c: rows(2) });
  const output = await outputOfAll(folder, ["query readcsv('[abc]') count"]);
  expect(output.match(/in \w, line \d+ looks like a total/g)).toEqual([
    "in a, line 902 looks like a total",
    "in b, line 4 looks like a total",
  ]);
});

test.runIf(IS_SWEEP)("csvimport gives the same rows and the first error", async () => {
  const surprises = [[], ['# a " in a comment'], ["x,y,1.5", "1"], ['1,a"b\nc"d,1.5'], [`1,"open,1.5`], ["", "1,y"]];
  const files = filesOf(csvRow(["", "plain"]), surprises, "csv", (lines) => ['skipped "', ...lines]);
  const relation = "[const rel(tuple([A: int, B: text, C: real])) value ()]";
  const output = await outputOfAll(
    workFolder(files),
    [...Object.keys(files), "f[01].csv"].map(
      (name) => `query ${relation} csvimport['${name}', 1, "#", ",", TRUE] consume`,
    ),
  );
  expect(output).toMatch(/f2.csv, line \d+, attribute A: "x" is not/);
});

test.runIf(IS_SWEEP)("readjson finds the same rows, types, warnings and errors", async () => {
  const row = fc
    .tuple(
      fc.record({ a: fc.nat(99), b: fc.constantFrom("x", "}\n{", null), c: fc.constant([{}, { d: 1 }]) }),
      fc.nat(3),
    )
    .map(([object, style]) => JSON.stringify(object, null, style === 0 ? 1 : 0).replace(/^ +/gm, ""));
  const surprises = [
    [],
    ['{"a":1.5}'],
    ['{"late":"2024-01-31"}'],
    ['{"a":"one"}'],
    ['{"a":1,}', "7"],
    ["[1]"],
    ["", " "],
  ];
  const files = filesOf(row, surprises, "jsonl", (lines) => lines);
  const names = [...Object.keys(files), "f[0-3].jsonl"];
  const output = await outputOfAll(
    workFolder(files),
    names.map((name) => `query readjson('${name}') consume`),
  );
  expect(output).toMatch(/"one" in line \d+ is not of the type/);
  expect(output).toMatch(/f4.jsonl, line \d+: this is not valid JSON/);
  expect(output).toContain("(Late instant)");
});

test("flat JSON objects are read as any others are", async () => {
  const members = {
    whole: ["0", "-12", "4000000000"],
    real: ["1", "-0", "2.5e-3", "0.30000000000000004", "1E+2"],
    fraction: ["0.5", "-1.25"],
    truth: ["true", "false"],
    day: ['"2024-01-31"', '"2024-02-29T10:00:00.5Z"', '"31.01.2024"'],
    'a\\"b': ['""', '"ä"', '"\\u00e4\\n\\"\\\\"', '"null"'],
    nothing: [],
  };
  const member = ([key, values]) => fc.constantFrom("null", ...values, ...values).map((value) => `"${key}": ${value}`);
  const row = fc
    .tuple(...Object.entries(members).map(member))
    .chain((all) => fc.shuffledSubarray(all, { minLength: 5 }))
    .map((some) => `{${some.join(", ")}}`);
  const news = `"whole":1.5 "whole":-0 "whole":01 "real":1. "real":9007199254740993 "fraction":2 "truth":truer "truth":1
    "day":"" "day":"2023-02-29" "nothing":7 "whole":1,"whole":null "whole":1, "a\\"b":"\\x" "a\\"b":"\t" "whole":nul`;
  const files = filesOf(row, [[], ...news.split(/[ \n]+/).map((text) => [`{${text}}`])], "jsonl", (lines) => lines);
  const output = await outputOfAll(
    workFolder(files),
    Object.keys(files).map((name) => `query readjson('${name}') consume`),
  );
  expect(output).toContain("(Day instant)");
});

test.runIf(IS_SWEEP)("readparquet gives the same rows and groups", async () => {
  const folder = workFolder();
  const duckdb = await DuckDb.open();
  const columns =
    "i AS a, 'k' || hash(i) % 5 AS k, if(i % 3 = 0, NULL, i // 2) AS n, [i] AS l, i::HUGEINT::UBIGINT << 45 AS big";
  for (const [name, rows] of [
    ["a", 9000],
    ["b", 10],
  ]) {
    await duckdb.run(
      `COPY (SELECT ${columns} FROM range(${rows}) t(i)) TO '${folder.path}/${name}.parquet' (ROW_GROUP_SIZE 2048)`,
    );
  }
  duckdb.close();
  const output = await outputOfAll(folder, [
    "query readparquet('*.parquet') filter[(.A mod 500) = 1] consume",
    "query readparquet('*.parquet') sortby[K] groupby[K; N: group count, S: group sum[N]] consume",
    "query readparquet('*.parquet') filter[.A > 4000] count",
  ]);
  expect(output).toContain("(Big longint)");
  expect(output).toContain("4999");
});
