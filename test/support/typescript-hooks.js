// Node's module hooks for the sources. Vitest's own loader makes each use of an import a call, which slows every loop.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { transform } from "esbuild";

const OPTIONS = {
  loader: "ts",
  target: "es2023",
  supported: { "import-attributes": true },
  sourcemap: "inline",
  tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
};

export async function javaScriptOf(url) {
  const path = fileURLToPath(url);
  return (await transform(readFileSync(path, "utf8"), { ...OPTIONS, sourcefile: path })).code;
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  return { format: "module", source: await javaScriptOf(url), shortCircuit: true };
}
