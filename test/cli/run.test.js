import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { workFolder } from "../support/terzo.js";

const OPEN = "create database d;\nopen database d;\n";
const records = (text) => text.trim().split("\n").map(JSON.parse);

test("stops at the first failure, unless told to keep going, and reports each command", async () => {
  const { terzo, read } = workFolder({ "s.sec": `${OPEN}# note\nquery\n 1 / 3;\nquery nothing;\nquery 2;\n` });
  expect(await terzo("run", "s.sec")).toMatchObject({ status: 1, stdout: "0.3333333333333333\n" });
  const { status, stdout } = await terzo("run", "s.sec", "--keep-going", "--home", "other", "--report", "r.jsonl");
  expect([status, stdout]).toEqual([1, "0.3333333333333333\n2\n"]);
  expect(records(read("r.jsonl")).slice(1)).toMatchObject([
    { line: 2, ok: true, ms: expect.any(Number) },
    { line: 4, ok: true, ms: expect.any(Number), result: "(real 0.3333333333333333)" },
    { line: 6, ok: false, ms: expect.any(Number), error: expect.stringContaining("nothing") },
    { line: 7, ok: true, ms: expect.any(Number), result: "(int 2)" },
  ]);
});

test("an error shows the script's line, a caret and a suggestion", async () => {
  const { terzo } = workFolder({ "s.sec": `${OPEN}query intstream(1, 3)\n# note\n\tfilter[. > 1] cuont;\n` });
  expect((await terzo("run", "s.sec")).stderr.split("\n")).toEqual([
    "s.sec:5:16: error: expected an operator, but there is none named cuont",
    "    5 | \tfilter[. > 1] cuont",
    "      | \t              ^^^^^",
    "  hint: did you mean count?",
    "",
  ]);
});

test("warnings go to standard error and fail nothing", async () => {
  const { terzo } = workFolder({ "s.sec": `${OPEN}query 2 * 3 + 1;\nquery 5` });
  const { status, stdout, stderr } = await terzo("run", "s.sec");
  expect([status, stdout]).toEqual([0, "8\n"]);
  expect(stderr).toMatch(/s.sec:3:13: warning: .* 2 \* \(3 \+ 1\).*s.sec:4: warning: this last command was not run/s);
});

test.each([
  [["run"], /either scripts or -e/],
  [["run", "missing.sec"], /cannot read missing.sec/],
  [["run", "-e", "q", "--memory", "lots"], /--memory/],
  [["run", "-e", "q", "--servers", "0"], /--servers/],
  [["run", "-e", "q", "--format", "xml"], /Choices/],
  [["run", "-e", "q", "--encoding", "klingon"], /--encoding/],
  [["run", "-e", "q", "--algebra", "missing.ts"], /cannot load the algebra missing.ts/],
  [["run", "-e", "q", "--report", "no/such"], /cannot write no\/such/],
  [["walk"], /walk/],
])("%j is a wrong call", async (args, message) => {
  const { status, stderr } = await workFolder().terzo(...args);
  expect(status).toBe(2);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

describe("@FILE", () => {
  const files = {
    "bad.sec": "query 1;\nquery y;\nquery 2;\n",
    "c.sec": "// note\nquery 3;\nquit\n",
    "self.sec": "@@self.sec\n",
  };

  test("goes on after a failure, @@ does not, and quit ends all", async () => {
    const { stdout, stderr, status } = await workFolder(files).run(
      "@bad.sec\n@@bad.sec\n@%c.sec\nquery 4",
      "--keep-going",
    );
    expect([status, stdout]).toEqual([1, "1\n2\n1\n3\n"]);
    expect(stderr).toMatch(/^bad.sec:2:7: error/);
  });

  test("cannot recurse without end", async () => {
    expect((await workFolder(files).run("@self.sec")).stderr).toMatch(/more than 50 deep/);
  });
});

test("the deepest expressions allowed run", async () => {
  const { stdout, stderr } = await workFolder().run(
    `query 1${" + 1".repeat(990)};\nquery intstream(1, 3)${" head[2]".repeat(990)} count;\nquery ${"(".repeat(990)}1${")".repeat(990)};`,
  );
  expect([stdout, stderr]).toEqual(["991\n2\n1\n", ""]);
});

test("Ctrl-C cancels the command and leaves the database as it was", async () => {
  const endless = "let y = intstream(1, 9000000000000000) filter[randint(2) > 5] count";
  const { start, terzo } = workFolder({ "s.sec": `${OPEN}let x = 1;\nquery x;\n${endless};\nlet z = 1;\n` });
  const { child, done } = start("run", "s.sec", "--keep-going");
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await done).toMatchObject({ status: 130, stderr: expect.stringContaining("cancelled") });
  expect((await terzo("run", "-e", "open database d;\nlist objects", "--format", "csv")).stdout).toBe(
    "Name,Type\nx,int\n",
  );
});

test("a reader that leaves early ends the run quietly", async () => {
  const { start } = workFolder({ "s.sec": `${OPEN}query intstream(1, 500000) transformstream consume;\n` });
  const { child, done } = start("run", "s.sec", "--format", "csv");
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 1, stderr: "" });
});

test("--algebra loads a TypeScript file, a folder and an installed package", async () => {
  const source = (name, annotation = "") => `import { algebra, int, scalar } from "terzo";
    export default algebra({ name: "${name}Algebra", operators: [scalar({ name: "${name}", args: [int], result: int,
      run: (n${annotation}) => n + 1, help: "Adds one.", example: ["${name}(1)", "2"] })] });`;
  const { path, run } = workFolder({ "one.ts": source("one", ": number") });
  for (const folder of ["two", "node_modules/three"]) mkdirSync(join(path, folder), { recursive: true });
  writeFileSync(join(path, "two/index.ts"), source("two"));
  writeFileSync(
    join(path, "node_modules/three/package.json"),
    '{"name": "three", "type": "module", "exports": "./a.js"}',
  );
  writeFileSync(join(path, "node_modules/three/a.js"), source("three"));
  const modules = ["one.ts", "two", "three", "./one.ts"].flatMap((module) => ["--algebra", module]);
  const { stdout, stderr } = await run("query one(two(three(0)));\nhelp two", ...modules);
  expect(stderr).toBe("");
  expect(stdout).toMatch(/^3\ntwo\(_\) .*twoAlgebra.*\n {2}Adds one/);
});

test("without a terminal, the prompt runs what it reads and shows nothing else", async () => {
  const { child, done } = workFolder().start();
  child.stdin.end(`${OPEN}query y;\nquery 1 +\n2`);
  expect(await done).toMatchObject({ status: 1, stdout: "3\n", stderr: expect.stringMatching(/^error: /) });
});

test("piped commands in another encoding are refused, not garbled", async () => {
  const { child, done } = workFolder().start();
  child.stdin.end(Buffer.from('query "Köln";\n', "latin1"));
  expect(await done).toMatchObject({ status: 2, stderr: expect.stringMatching(/standard input .*--encoding/) });
});
