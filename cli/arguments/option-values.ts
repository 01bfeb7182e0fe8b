// How the values of options are declared to yargs, and read.

import bytes from "bytes";
import { LEAST_MEMORY, MOST_THREADS } from "../../api/options.ts";

/** For an option that takes one value; of several, the last counts. */
export const single = (describe: string) =>
  ({ describe, type: "string", requiresArg: true, coerce: (value: string | string[]) => last(value) }) as const;
export const repeatable = (describe: string) => ({ describe, type: "string", array: true, nargs: 1 }) as const;
const last = <T>(value: T | T[]): T => (Array.isArray(value) ? value[value.length - 1] : value);

export const sizeOf = (text: string): number | null =>
  /^\d+(\.\d+)?\s*[kmgt]?b?$/i.test(text) ? bytes.parse(text.replace(/([kmgt])$/i, "$1b")) : null;

export function parseMemory(text: string): number {
  const size = sizeOf(text);
  if (size === null || size < LEAST_MEMORY)
    throw new Error(`--memory takes a size from 1M up, such as 256M, not "${text}"`);
  return size;
}

export const parseCount =
  (name: string, most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new Error(`${name} takes a number from 1 to ${most}, not "${text}"`);
  };

export const parseThreads = parseCount("--threads", MOST_THREADS);

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 1 << 16) return Number(text);
  throw new Error(`--port takes a number from 0 to 65535, not "${text}"`);
}

export function parseSparkSetting(text: string): string {
  if (/^spark\.[^=\s]+=/.test(text)) return text;
  throw new Error(`--spark-conf takes spark.NAME=VALUE, not "${text}"`);
}

export function parseEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new Error(`--encoding takes a name such as utf-8, latin1 or utf-16le, not "${name}"`);
  }
}

export const parsed = <T>(describe: string, parse: (text: string) => T) => ({
  ...single(describe),
  coerce: (value: string | string[]) => parse(last(value)),
});

export const algebraOption = repeatable("Load a plug-in: a .ts or .js file, a folder or a package; repeatable");
