// Bundles the sources into dist/: loading a few files instead of hundreds keeps start-up short.
// index.ts, engine.ts and each cli/entries/NAME.ts become dist/index.js, dist/engine.js and dist/NAME.js.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

/** The packages that every start needs. All others are loaded from node_modules on first use. */
const BUNDLED = ["bytes", "fastest-levenshtein", "markdown-table", "reflect-metadata", "tsyringe", "yargs"];

const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = readdirSync("cli/entries").map((file) => ({ in: `cli/entries/${file}`, out: basename(file, ".ts") }));

// dist/types is the compiler's.
for (const file of existsSync("dist") ? readdirSync("dist") : [])
  if (file !== "types") rmSync(join("dist", file), { recursive: true });
const { metafile } = await build({
  entryPoints: ["index", "engine"].map((name) => ({ in: `${name}.ts`, out: name })).concat(entries),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
  alias: { "string-width": "./cli/text-width.ts" },
  metafile: true,
  logLevel: "warning",
});

for (const file of ["terzo_driver.py", "terzo_task.py"]) copyFileSync(join("cluster/spark", file), join("dist", file));

// Copies of other people's code carry their licences.
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const licence = readdirSync(folder).find((file) => /^licen[sc]e/i.test(file));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, licence), "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join("\n\n"));
