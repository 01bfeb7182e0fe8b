import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TERZO, workFolder } from "../support/terzo.js";

const node = (...args) => execFileSync(process.execPath, args, { encoding: "utf8" }).trim();

const IS_REJECTED = `const { runEntry, bundles } = require("./dist/load-bundle.js");
runEntry("engine", "index");
JSON.stringify(bundles.get("engine").script.cachedDataRejected)`;

test("V8 takes the code cache", () => {
  expect(node("-p", IS_REJECTED)).toBe("false");
});

test("commands run when V8 rejects the cache", () => {
  expect(node("--no-opt", "-p", IS_REJECTED)).toBe("true");
  const commands = "create database d;\nopen database d;\nquery 1 + 2";
  expect(node("--no-opt", TERZO, "run", "--home", workFolder().path, "-e", commands)).toBe("3");
});

test("a session without servers loads no package but the one that locks files", () => {
  const { path, read } = workFolder({
    "spy.cjs": `require("node:worker_threads").parentPort?.on("message", () =>
      require("node:fs").writeFileSync(__dirname + "/loaded", Object.keys(require.cache).join("\\n")));`,
  });
  const commands = "create database d;\nopen database d;\nlet n = 1;\nquery n + 2";
  node("--require", join(path, "spy.cjs"), TERZO, "run", "--home", path, "-e", commands);
  const packages = read("loaded").match(/(?<=node_modules\/)[^/]+(?!.*node_modules)/g);
  expect(new Set(packages)).toEqual(new Set(["fs-native-extensions"]));
});
