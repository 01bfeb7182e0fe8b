import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { workFolder } from "../support/terzo.js";

function folderWith(files) {
  const folder = workFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder.path, name)), { recursive: true });
    writeFileSync(join(folder.path, name), content);
  }
  return folder;
}

const ADD = `algebra({ name: "Adding", operators: [scalar({ name: "next", args: [int], result: int, run: (n) => n + 1,
  help: "Adds one.", example: ["next(1)", "2"] })] })`;
const MODULE = `import { algebra, int, scalar } from "terzo"; export default ${ADD};`;

test("a new algebra passes its self-test and its test file, and is never written over", async () => {
  const { terzo, read, path } = workFolder();
  expect((await terzo("algebra", "new", "my/text")).status).toBe(0);
  expect((await terzo("test", "--algebra", "my/text")).stdout).toBe("10 passed, 0 failed\n");
  expect((await terzo("test", "--algebra", "my/text", "my/text/algebra.test")).stdout).toBe("3 passed, 0 failed\n");

  const edited = read("my/text/index.ts").replace("Math.max(a.high, b.high)", "a.high");
  writeFileSync(join(path, "my/text/index.ts"), edited);
  expect(await terzo("algebra", "new", "my/text")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/already/),
  });
  const { status, stdout } = await terzo("test", "--algebra", "my/text");
  expect([status, stdout.split("\n")[0]]).toEqual([1, "FAILED TextPlugIn: merge of extent"]);
});

test.each([
  [
    "a CommonJS file",
    "a.cjs",
    { "a.cjs": `const { algebra, int, scalar } = require("terzo"); module.exports = ${ADD};` },
  ],
  ["a folder with exports", "p", { "p/package.json": '{"name":"p","exports":"./src/a.ts"}', "p/src/a.ts": MODULE }],
  ["a module that awaits", "a.mjs", { "a.mjs": `await null; ${MODULE}` }],
  [
    "an ES module beside another copy of Terzo",
    "a.mjs",
    {
      "a.mjs": `import { Batch } from "terzo/engine"; Batch.name; ${MODULE}`,
      "node_modules/terzo/package.json":
        '{"name":"terzo","type":"module","exports":{".":"./a.js","./engine":"./a.js"}}',
      "node_modules/terzo/a.js": "export const Batch = {}, int = {}, scalar = () => 0, algebra = () => 0;",
    },
  ],
])("--algebra loads %s", async (_what, module, files) => {
  expect(await folderWith(files).run("query next(1)", "--algebra", module)).toMatchObject({
    stdout: "2\n",
    stderr: "",
  });
});

test.each([
  ["export default {{", /cannot load the algebra a.ts: .*a.ts:1:\d+/],
  ['import "left-out"; export default 1;', /cannot load the algebra a.ts: Cannot find module 'left-out'/],
  ['throw new Error("not today");', /cannot load the algebra a.ts: not today/],
  ["export const answer = 42;", /a.ts exports no algebra/],
  [MODULE.replace('name: "Adding",', ""), /algebra without a name: name is missing/],
  [
    MODULE.replace("int, scalar", "integer as int, scalar"),
    /algebra Adding: operator next: args must be an array of types/,
  ],
])("a module that does not load is explained without a stack trace: %s", async (source, message) => {
  const { status, stderr } = await workFolder({ "a.ts": source }).run("query 1", "--algebra", "a.ts");
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/internal|^\s+at /m);
});
