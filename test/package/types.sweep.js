import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workFolder } from "../support/terzo.js";

function tsc(...args) {
  const { status, stdout } = spawnSync(process.execPath, ["node_modules/.bin/tsc", ...args], { encoding: "utf8" });
  return { status, stdout };
}

test("with the package's declarations, a wrong implementation is a compile error and a right one is not", () => {
  const compilerOptions = { module: "nodenext", target: "es2023", strict: true, noEmit: true, skipLibCheck: true };
  const { path } = workFolder({
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  const installed = join(path, "node_modules/terzo");
  mkdirSync(installed, { recursive: true });
  copyFileSync("package.json", join(installed, "package.json"));
  expect(tsc("-p", "tsconfig.build.json", "--outDir", join(installed, "dist/types"))).toEqual({
    status: 0,
    stdout: "",
  });

  copyFileSync("test/package/fixtures/mistakes.ts", join(path, "mistakes.ts"));
  copyFileSync("examples/algebra/index.ts", join(path, "template.ts"));
  expect(tsc("-p", path)).toEqual({ status: 0, stdout: "" });
});
