import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Jiti } from "jiti";

/** A path, or one of a package's own `#names`, after `from`, `import`, `require` or `new URL`. */
const LOCAL_IMPORT = /\b(?:from|import|require|URL)\s*(?:\(\s*)?(["'`])((?:\.\.?|\.{0,2}\/|#|file:)[^"'`\n]*)\1/g;
const SOURCE = /\.[cm]?[jt]sx?$/;
const DIGITS = 16;

/** A hash of a module and the local files that it imports, however indirectly. Their places play no part. */
export function codeFingerprint(jiti: Jiti, entry: string): string {
  // Loading this at once would slow every start.
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  const urls = new Set([entry]);
  for (const url of urls) {
    if (!url.startsWith("file:")) continue;
    // A checkout may have changed the line ends.
    const text = readFileSync(fileURLToPath(url), "latin1").replaceAll("\r\n", "\n");
    hash.update(`${text.length} ${text}`, "latin1");
    for (const [, , written] of SOURCE.test(url) ? text.matchAll(LOCAL_IMPORT) : []) {
      const imported = jiti.esmResolve(Buffer.from(written, "latin1").toString(), { parentURL: url, try: true });
      if (imported) urls.add(imported);
    }
  }
  return hash.digest("hex").slice(0, DIGITS);
}
