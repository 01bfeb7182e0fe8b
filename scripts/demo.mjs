// Runs the demo in a home of its own, so that it can be repeated and touches no database of the user's.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const home = mkdtempSync(join(tmpdir(), "terzo-demo-"));
const args = ["dist/terzo.js", "run", "examples/airports.sec", "--servers", "3", "--home", home];
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
rmSync(home, { recursive: true, force: true });
