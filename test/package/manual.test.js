import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { workFolder } from "../support/terzo.js";

const codeIn = (page) => [...readFileSync(page, "utf8").matchAll(/^```[jt]s\n(.*?)^```/gms)].map(([, code]) => code);

test("the definitions in docs/algebras.md load and give their examples' results", async () => {
  const template = readFileSync("examples/algebra/index.ts", "utf8");
  const source = `import { bool, int, overloaded, signature, streamOf, string, text } from "terzo";
    import { isCall, operator, type RewriteRule, service } from "terzo/engine";
    ${template}
    ${codeIn("docs/algebras.md").join("\n")}
    export const more = algebra({ name: "More", operators: [covers, parts, until, ticket], rules: [countUnsorted] });`;
  const { terzo, run } = workFolder({ "manual.ts": source });
  expect(await terzo("test", "--algebra", "manual.ts")).toMatchObject({ stdout: "12 passed, 0 failed\n", stderr: "" });
  const { stdout } = await run("explain query intstream(1, 3) transformstream sort count", "--algebra", "manual.ts");
  expect(stdout).toContain("count-unsorted");
});

test("the program in docs/api.md prints what its comments say", async () => {
  const [program] = codeIn("docs/api.md");
  const env = { ...process.env, TERZO_HOME: workFolder().path };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { env });
  expect(stdout).toBe([...program.matchAll(/\/\/ (.*\n)/g)].map(([, line]) => line).join(""));
});
