// Stands in for string-width within the bundled yargs, which lays out its help text at every start.
// Loading Unicode's tables for that would take longer than all the rest of yargs.
import { createRequire } from "node:module";

export default function stringWidth(text) {
  return /[^\n -~]/.test(text) ? createRequire(import.meta.url)("string-width").default(text) : text.length;
}
