import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";

test("the pieces of an flist last while a snapshot or a transaction of another session needs them", async () => {
  const folder = mkdtempSync(join(tmpdir(), "terzo-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = join(folder, "program.cjs");
  // The package gives an engine one session only, so this is built from the sources. It finds the servers in dist/.
  await build({
    entryPoints: ["test/cluster/fixtures/two-sessions.js"],
    outfile: program,
    bundle: true,
    platform: "node",
    packages: "external",
    define: { "import.meta.url": JSON.stringify(pathToFileURL("dist/terzo.js")) },
  });
  const env = { ...process.env, NODE_PATH: resolve("node_modules") };
  const { stdout } = await promisify(execFile)(process.execPath, [program, join(folder, "home")], { env });
  expect(JSON.parse(stdout)).toEqual({
    sumInSnapshot: 5050,
    oldPieces: { before: true, after: 0 },
    sumOfTransaction: 55,
    left: [],
    warnings: [],
  });
});
