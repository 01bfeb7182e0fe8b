// Builds dist/. To keep start-up short, a thread reads one bundle and V8's bytecode for it instead of many modules.
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { bundlePage } from "./bundle-page.mjs";

/** The entries of each bundle. LAYER/NAME is LAYER/entries/NAME.ts, and becomes dist/NAME.js. */
const PROGRAMS = {
  front: ["cli/terzo", "api/data-server", "api/spark-relay"],
  engine: [
    "cli/executor",
    "api/program-executor",
    "api/task-slot",
    "api/helper",
    "server/hub",
    "server/lane",
    "server/console-executor",
  ],
};
const programs = (name) => PROGRAMS[name].map((entry) => [basename(entry), `${entry.replace("/", "/entries/")}.ts`]);
/** What the package exports: NAME.ts becomes dist/NAME.mjs. They lie in the engine's bundle, and share its classes. */
const LIBRARIES = ["index", "engine"];

/** The packages that most starts need. All others are loaded from node_modules on first use. */
const BUNDLED = [
  "bytes",
  "fastest-levenshtein",
  "markdown-table",
  "msgpackr",
  "reflect-metadata",
  "tsyringe",
  "valibot",
  "yargs",
];

/** The functions that these commands call are those in the code cache. */
const WARM_UP = [
  "create database sample",
  "open database sample",
  "let numbers = intstream(1, 3) namedtransformstream[No] extend[Half: .No / 2] consume",
  "query numbers feed filter[.No > 1] consume",
  "query numbers count + 1",
  "list databases",
];

/** Coverage needs the places of the sources, the code that nothing calls, and functions that V8 compiles afresh. */
const FOR_COVERAGE = Boolean(process.env.NODE_V8_COVERAGE);

const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const COMMON_JS = { bundle: true, format: "cjs", platform: "node", target: "node20.19", logLevel: "warning" };

/** Gives the paths of its sources. No module runs before an entry needs it. */
async function bundle(name, sources) {
  const entries = sources.map(([entry, path]) => `"${entry}": () => require("./${path}")`);
  const { metafile } = await build({
    ...COMMON_JS,
    stdin: { contents: `module.exports = { ${entries} };`, resolveDir: "." },
    outfile: `dist/${name}.bundle.js`,
    mainFields: ["module", "main"],
    external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
    // msgpackr's entry for Node.js adds a native string decoder, which is slow to load and no faster on Terzo's data.
    alias: { "string-width": "./cli/output/text-width.ts", msgpackr: "./node_modules/msgpackr/index.js" },
    // Also drops comments, which leaves pure ASCII: that is read three times as fast. Stack traces keep their names.
    minifyWhitespace: true,
    lineLimit: 120,
    ...(FOR_COVERAGE && { sourcemap: true, treeShaking: false, minifyWhitespace: false }),
    // Code that comes from a cache cannot call import().
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    banner: {
      js: `(function (module, require, bundlePath) {
"use strict";
const bundleUrl = require("node:url").pathToFileURL(bundlePath).href;`,
    },
    footer: { js: "})" },
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

function writeEntries(runEntry) {
  for (const name of Object.keys(PROGRAMS)) {
    for (const [entry] of programs(name)) {
      const code = `#!/usr/bin/env node\nrequire("./load-bundle.js").runEntry("${name}", "${entry}");\n`;
      writeFileSync(`dist/${entry}.js`, code, { mode: 0o755 });
    }
  }
  for (const entry of LIBRARIES) {
    const names = Object.keys(runEntry("engine", entry)).join(", ");
    const code = `import { runEntry } from "./load-bundle.js";\nexport const { ${names} } = runEntry("engine", "${entry}");\n`;
    writeFileSync(`dist/${entry}.mjs`, code);
  }
}

async function recordCodeCache() {
  const home = mkdtempSync(join(tmpdir(), "terzo-build-"));
  const run = ["dist/terzo.js", "run", "--home", home, ...WARM_UP.flatMap((command) => ["-e", command])];
  try {
    await promisify(execFile)(process.execPath, ["--require", "./scripts/record-code-cache.cjs", ...run]);
  } finally {
    rmSync(home, { recursive: true });
  }
}

/** Copies of other people's code carry their licences. */
function writeLicences(sources) {
  const folders = sources.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const licence = readdirSync(folder).find((file) => /^licen[sc]e/i.test(file));
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, licence), "utf8")}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join("\n\n"));
}

// dist/types is the compiler's, and dist/console is built again only when its sources change.
mkdirSync("dist/types", { recursive: true });
for (const file of readdirSync("dist"))
  if (!["types", "console"].includes(file)) rmSync(join("dist", file), { recursive: true });
// A thread that starts from CommonJS does without Node's loader of ES modules, which takes long to set up.
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/types/package.json", '{ "type": "module" }\n');

const [front, engine, page] = await Promise.all([
  bundle("front", programs("front")),
  bundle("engine", [...programs("engine"), ...LIBRARIES.map((entry) => [entry, `${entry}.ts`])]),
  bundlePage(),
  build({ ...COMMON_JS, entryPoints: ["api/entries/load-bundle.ts"], outdir: "dist" }),
]);
const { runEntry } = createRequire(import.meta.url)("../dist/load-bundle.js");
writeEntries(runEntry);
writeLicences([...front, ...engine, ...page]);
for (const file of ["terzo_driver.py", "terzo_task.py"]) copyFileSync(join("cluster/spark", file), join("dist", file));
if (!FOR_COVERAGE) await recordCodeCache();
