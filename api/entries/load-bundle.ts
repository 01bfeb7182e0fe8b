// Built as a CommonJS file of its own. Every entry in dist/ gets its code through it.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

interface Bundle {
  readonly script: Script;
  readonly cacheFile: string;
  /** By name, what runs an entry and gives its exports. */
  readonly entries: Record<string, () => unknown>;
}

/** Each is loaded once in a thread, so its entries share their classes. */
export const bundles = new Map<string, Bundle>();

export function runEntry(bundleName: string, entry: string): unknown {
  const bundle = bundles.get(bundleName) ?? load(bundleName);
  bundles.set(bundleName, bundle);
  return bundle.entries[entry]();
}

/** Without a cache, or with one that it rejects, V8 compiles the source. */
function load(name: string): Bundle {
  const filename = join(__dirname, `${name}.bundle.js`);
  // V8 would accept another platform's cache.
  const cacheFile = join(__dirname, `${name}.${process.version}-${process.platform}-${process.arch}.cache`);
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const script = new Script(readFileSync(filename).toString(), { filename, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, require, filename);
  return { script, cacheFile, entries: module.exports };
}
