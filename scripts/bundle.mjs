// Bundles the sources into dist/: loading a few files instead of hundreds keeps start-up short.
// index.ts and each cli/entries/NAME.ts become dist/index.js and dist/NAME.js.
import { readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const entries = readdirSync("cli/entries").map((file) => ({ in: `cli/entries/${file}`, out: basename(file, ".ts") }));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [{ in: "index.ts", out: "index" }, ...entries],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  logLevel: "warning",
});
