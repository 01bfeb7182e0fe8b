import { createRequire } from "node:module";

let prefix: string | undefined;
let count = 0;

/** A name that no other thread or process has made or will make. */
export function uniqueId(): string {
  prefix ??= (createRequire(import.meta.url)("node:crypto") as typeof import("node:crypto"))
    .randomBytes(8)
    .toString("hex");
  return `${prefix}-${(count++).toString(36)}`;
}
