import type { Argv } from "yargs";
import { parsed, parsePort, single } from "../arguments/option-values.ts";

/** Its origin goes into the page's content security policy, so that must be plain. */
function parseTiles(url: string): string {
  const isPlain = /^https?:\/\/[a-z\d.-]+(:\d+)?\//i.test(url) && URL.canParse(url);
  if (isPlain && /\{z\}/.test(url) && /\{x\}/.test(url) && /\{-?y\}/.test(url)) return url;
  throw new Error(`--tiles takes an address such as https://HOST/{z}/{x}/{y}.png, not "${url}"`);
}

/** Besides those of a session. */
export const consoleOptions = <T extends { report: unknown }>(parser: Argv<T>) =>
  parser
    .hide("format")
    .hide("report")
    .check(({ report }) => report === undefined || "--report does not apply to the console")
    .options({
      port: parsed("The port (default: a free one)", parsePort),
      open: { describe: "Start a browser; --no-open does not", type: "boolean", default: true },
      tiles: parsed("A tile server for the map, as https://HOST/{z}/{x}/{y}.png (default: none)", parseTiles),
      "tiles-credit": { ...single("Whom the map credits for its tiles"), implies: "tiles" },
    });
