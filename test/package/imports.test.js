import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const LAYERS = ["core", "psfs", "cluster", "algebras", "optimizer", "api", "server", "cli"];
/** The plug-in interface: a plan holds operators, which with their aggregations see a context, whose registry holds operators. */
const LARGEST_CIRCLE = 14;

const IMPORT = /^(?:import|export) (type )?(?:[^;]*? from )?"(\.[^"]*)";/gm;
const sources = LAYERS.flatMap((layer) => readdirSync(layer, { recursive: true }).map((file) => join(layer, file)))
  .filter((file) => file.endsWith(".ts"))
  .map((file) => [file, [...readFileSync(file, "utf8").matchAll(IMPORT)]]);

/** The groups of files that all reach each other by imports. */
function circles({ withTypes }) {
  const imports = new Map(
    sources.map(([file, found]) => [
      file,
      found.filter(([, isType]) => withTypes || !isType).map(([, , path]) => join(dirname(file), path)),
    ]),
  );
  const reached = new Map();
  for (const [file, direct] of imports) {
    const all = new Set(direct);
    for (const each of all) for (const next of imports.get(each) ?? []) all.add(next);
    reached.set(file, all);
  }
  return [...reached]
    .map(([file, all]) => [file, [...all].filter((other) => reached.get(other)?.has(file)).sort()])
    .flatMap(([file, circle]) => (circle[0] === file ? [circle] : []));
}

test("no module needs itself in order to load", () => {
  expect(circles({ withTypes: false })).toEqual([]);
});

test("the circles of types in the core do not grow", () => {
  const inCore = circles({ withTypes: true }).filter(([file]) => file.startsWith("core"));
  expect(inCore.flat()).toContain(join("core", "algebra", "context.ts"));
  expect(inCore.filter(({ length }) => length > LARGEST_CIRCLE)).toEqual([]);
});

test("whatever reaches the file system for an operator or for SQL asks userFile, where a server checks paths", () => {
  const reaching = ["algebras", "optimizer"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((path) => path.endsWith(".ts"))
    .map((path) => [path, readFileSync(path, "utf8")])
    .filter(([, source]) => /"node:(fs|child_process|net)|process\.env/.test(source));
  expect(reaching.length).toBeGreaterThan(0);
  expect(reaching.filter(([, source]) => !source.includes("userFile(")).map(([path]) => path)).toEqual([]);
});
