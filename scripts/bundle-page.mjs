// Builds dist/console, the web console's page with all its libraries.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "dist/console";
const RECORD = `${FOLDER}/sources.json`;
const COPIED = { "index.html": "console/index.html", "world.json": "node_modules/world-atlas/countries-50m.json" };

/** The lock file stands for the libraries. */
function fingerprintOf(sources) {
  const own = sources.filter((path) => !path.includes("node_modules/"));
  const hash = createHash("sha256");
  for (const path of ["package-lock.json", "scripts/bundle-page.mjs", ...own])
    hash.update(existsSync(path) ? readFileSync(path) : "missing");
  return hash.digest("hex");
}

/** Gives the paths of its sources. Every test run starts with a build, so a page that is up to date is left alone. */
export async function bundlePage() {
  const built = existsSync(RECORD) && JSON.parse(readFileSync(RECORD, "utf8"));
  if (built && built.fingerprint === fingerprintOf(built.sources)) return built.sources;
  const { metafile } = await build({
    entryPoints: { page: "console/main.tsx" },
    outdir: FOLDER,
    bundle: true,
    format: "esm",
    target: ["chrome120", "firefox121", "safari17.2"],
    minify: true,
    banner: { js: "// The licences of the libraries in this file are in THIRD-PARTY-LICENSES.txt." },
    logLevel: "warning",
    metafile: true,
  });
  for (const [name, source] of Object.entries(COPIED)) copyFileSync(source, `${FOLDER}/${name}`);
  const sources = [...Object.keys(metafile.inputs), ...Object.values(COPIED)];
  writeFileSync(RECORD, JSON.stringify({ fingerprint: fingerprintOf(sources), sources }));
  return sources;
}
