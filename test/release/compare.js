import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { workFolder } from "../support/terzo.js";
import { answersPath, install, unpackHome } from "./scenarios.js";

export const released = (name) => readFileSync(answersPath(name), "utf8");

/** Today's code in a folder for the running test, by default with a copy of the release's home. */
export function today({ withHome = true } = {}) {
  const { path } = workFolder();
  if (withHome) unpackHome(path);
  return install(fileURLToPath(new URL("../..", import.meta.url)), path);
}
