import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../core/front.ts";
import { EXIT } from "../arguments/options.ts";

/** This module runs from the package's dist/. */
const inPackage = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const TEMPLATE = "examples/algebra";
const NAME_IN_TEMPLATE = /\bSpanAlgebra\b/g;

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** `terzo algebra new`. Gives the exit status. */
export function newAlgebra(folder: string): number {
  const files = filesFor(resolve(folder));
  try {
    const taken = [...files.keys()].filter((name) => existsSync(join(folder, name)));
    if (taken.length > 0) throw new Error(`it has ${taken.join(", ")} already`);
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of files) writeFileSync(join(folder, name), content, { flag: "wx" });
  } catch (error) {
    process.stderr.write(`terzo: error: cannot write an algebra into ${folder}: ${messageOf(error)}\n`);
    return EXIT.wrongCall;
  }
  const quoted = (path: string) => (/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);
  const option = `--algebra ${quoted(folder)}`;
  process.stdout.write(`Wrote ${[...files.keys()].join(", ")} into ${folder}. Edit index.ts, then:

  terzo test ${option}    (its examples and laws)
  terzo test ${option} ${quoted(join(folder, "algebra.test"))}
  terzo ${option}

The manual: ${inPackage("docs/algebras.md")}
`);
  return 0;
}

function filesFor(folder: string): Map<string, string> {
  const words = basename(folder).match(/[A-Za-z][A-Za-z\d]*/g) ?? ["my"];
  const stem = words.map((word) => word[0].toUpperCase() + word.slice(1)).join("");
  // The ending keeps a folder named "text" or "spatial" from clashing with a built-in algebra.
  const name = `${stem.replace(/Algebra$/, "").slice(0, 40) || "My"}PlugIn`;
  const template = readdirSync(inPackage(TEMPLATE)).map((file): [string, string] => [
    file,
    readFileSync(inPackage(`${TEMPLATE}/${file}`), "utf8").replace(NAME_IN_TEMPLATE, name),
  ]);
  const manifest = {
    name: words.join("-").toLowerCase(),
    version: "0.1.0",
    type: "module",
    exports: "./index.ts",
    scripts: { test: "terzo test --algebra . && terzo test --algebra . algebra.test" },
  };
  // An editor finds the types through these paths, whether or not Terzo is installed above the folder.
  const types = (entry: string) => [inPackage(`dist/types/${entry}.d.ts`)];
  const compilerOptions = {
    target: "es2023",
    module: "nodenext",
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    paths: { terzo: types("index"), "terzo/engine": types("engine") },
  };
  return new Map([...template, ["package.json", json(manifest)], ["tsconfig.json", json({ compilerOptions })]]);
}
