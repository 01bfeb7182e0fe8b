// Runs the script-and-answer files of this folder through `terzo test`. Those in parallel/ need data servers.

import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { workFolder } from "../support/terzo.js";

export const CORPUS = fileURLToPath(new URL(".", import.meta.url));

export const FILES = readdirSync(CORPUS, { recursive: true })
  .filter((name) => name.endsWith(".test"))
  .sort();

/**
 * A test for each file whose name starts with `only`. `options` go to the command line, `env` reaches every process, and `first` is a command
 * that the session runs before the file.
 */
export function testCorpus({ options = {}, env = {}, first = "query TRUE", only = "" } = {}) {
  test.for(FILES.filter((file) => file.startsWith(only)))("%s", async (file) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const folder = workFolder({
      "first.test": `#setup first\ncreate database first;\nopen database first;\n${first};\n`,
    });
    symlinkSync(join(CORPUS, "../../examples"), join(folder.path, "examples"));
    const all = { ...(file.startsWith("parallel") && { servers: 2 }), ...options };
    const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
    const { status, stdout, stderr } = await folder.terzo("test", ...flags, "first.test", join(CORPUS, file));
    expect(stdout, stderr).toMatch(/^[1-9]\d* passed, 0 failed\n$/m);
    expect(status, stderr).toBe(0);
  });
}
