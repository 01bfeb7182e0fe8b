import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** Read from the source, since types do not show at run time. */
function exportsOf(path) {
  const source = readFileSync(path, "utf8");
  const named = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, list]) => list.split(","));
  const passedOn = [...source.matchAll(/^export \* from "(.*)"/gm)].flatMap(([, other]) => exportsOf(other));
  return [...named.map((name) => name.trim().split(" ").at(-1)).filter(Boolean), ...passedOn].sort();
}

// Every name is a promise. To make a new one on purpose: npx vitest run test/package/exports.test.js --update
test.each(["index", "engine"])("%s.ts exports what was promised", async (entry) => {
  const names = exportsOf(`${entry}.ts`);
  await expect(`${names.join("\n")}\n`).toMatchFileSnapshot(`fixtures/${entry}-exports.txt`);
  expect(names).toEqual(expect.arrayContaining(Object.keys(await import(`../../${entry}.ts`))));
});
