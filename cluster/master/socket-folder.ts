import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A socket's path has about 100 bytes at most. */
const LONGEST_PARENT = 70;

/** A new folder for sockets, which only this user can enter. */
export function makeSocketFolder(): string {
  return mkdtempSync(join(Buffer.byteLength(tmpdir()) <= LONGEST_PARENT ? tmpdir() : "/tmp", "terzo-"));
}
