import { execFileSync } from "node:child_process";

// Tests that start real processes run dist/, so it must match the sources.
export default function bundle() {
  execFileSync(process.execPath, ["scripts/bundle.mjs"], { stdio: "inherit" });
}
