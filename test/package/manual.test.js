import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { workFolder } from "../support/terzo.js";

const PAGES = ["README.md", ...readdirSync("docs", { recursive: true }).map((name) => join("docs", name))].filter(
  (name) => name.endsWith(".md"),
);

function codeIn(page, language = "[jt]s") {
  const blocks = readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"));
  return [...blocks].map(([, code]) => code);
}

/** Runs the commands as in a clone. */
function runScripts(scripts) {
  const { path, terzo } = workFolder({ "page.sec": scripts.join("\n") });
  for (const name of ["examples", "node_modules"]) symlinkSync(resolve(name), join(path, name));
  return terzo("run", "page.sec", "--servers", "2");
}

const TOURS = ["docs/tour.md", "docs/sql-tour.md"];

test.each(TOURS)("%s prints what it shows", async (page) => {
  const stdout = codeIn(page, "text").join("");
  expect(await runScripts(codeIn(page, "secondo"))).toEqual({ status: 0, stdout, stderr: "" });
});

test("the GPS tutorial prints what it shows, and warns only as it says", async () => {
  const { status, stdout, stderr } = await runScripts(codeIn("docs/gps.md", "secondo"));
  expect({ status, stdout }).toEqual({ status: 0, stdout: codeIn("docs/gps.md", "text").join("") });
  expect(stderr).toMatch(/^(warning: maketrip dropped positions .*: 1\n){2}$/);
});

test.each(PAGES.filter((page) => ![...TOURS, "docs/gps.md"].includes(page) && codeIn(page, "secondo").length > 0))(
  "the commands in %s run",
  async (page) => {
    const scripts = codeIn(page, "secondo");
    const start = scripts[0].startsWith("create database") ? [] : codeIn("docs/tour.md", "secondo").slice(0, 1);
    expect(await runScripts([...start, ...scripts])).toMatchObject({ status: 0, stderr: "" });
  },
);

test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const anchorsOf = (page) =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...readFileSync(page, "utf8")
        .replace(/```.*?```|`.*?`/gs, "")
        .matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the algebra in the README loads and gives its example's result", async () => {
  const { terzo } = workFolder({ "readme.ts": codeIn("README.md")[0] });
  expect(await terzo("test", "--algebra", "readme.ts")).toMatchObject({ stdout: "1 passed, 0 failed\n", stderr: "" });
});

test("the definitions in docs/algebras.md load and give their examples' results", async () => {
  const template = readFileSync("examples/algebra/index.ts", "utf8");
  const source = `import { bool, compareNumbers, fixesOf, int, mpoint, overloaded, tripOf, signature, streamOf, string, text } from "terzo";
    import { isCall, operator, type RewriteRule, service } from "terzo/engine";
    ${template}
    ${codeIn("docs/algebras.md").join("\n")}
    export const more = algebra({ name: "More", operators: [covers, parts, mirrored, arranged, until, ticket], rules: [countUnsorted] });`;
  const { terzo, run } = workFolder({ "manual.ts": source });
  expect(await terzo("test", "--algebra", "manual.ts")).toMatchObject({ stdout: "17 passed, 0 failed\n", stderr: "" });
  const { stdout } = await run("explain query intstream(1, 3) transformstream sort count", "--algebra", "manual.ts");
  expect(stdout).toContain("count-unsorted");
});

test("the program in docs/api.md prints what its comments say", async () => {
  const [program] = codeIn("docs/api.md");
  const env = { ...process.env, TERZO_HOME: workFolder().path };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { env });
  expect(stdout).toBe([...program.matchAll(/\/\/ (.*\n)/g)].map(([, line]) => line).join(""));
});
