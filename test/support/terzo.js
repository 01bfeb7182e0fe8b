import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const TERZO = fileURLToPath(new URL("../../dist/terzo.js", import.meta.url));

/** A folder for the running test, in which the real command runs with a home of its own. */
export function workFolder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "terzo-cli-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);

  /** The child, and a promise of its exit status and output. */
  function start(...args) {
    const env = { ...process.env, TERZO_HOME: join(path, "home") };
    const child = spawn(process.execPath, [TERZO, ...args], { cwd: path, env });
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output))
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    return { child, done: once(child, "close").then(([status]) => ({ status, ...output })) };
  }

  const terzo = (...args) => start(...args).done;
  return {
    path,
    start,
    terzo,
    /** Runs the commands in a new database. */
    run: (commands, ...args) => terzo("run", "-e", `create database d;\nopen database d;\n${commands}`, ...args),
    read: (name) => readFileSync(join(path, name), "utf8"),
  };
}
