import { createRequire } from "node:module";
import type stringWidth from "string-width";

/** Latin letters, each one column wide. */
const NARROW = /^[ -~\xae-\u02ff\u2026\n]*$/;

let measure: typeof stringWidth | undefined;

/**
 * The columns that a line takes on a terminal. The bundled yargs gets this in place of string-width,
 * whose tables take longer to load than a short command takes to run.
 */
export default function textWidth(line: string): number {
  if (NARROW.test(line)) return line.length;
  measure ??= createRequire(import.meta.url)("string-width").default as typeof stringWidth;
  return measure(line);
}
