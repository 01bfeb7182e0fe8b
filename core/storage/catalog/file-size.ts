// LMDB trusts its file. It takes one that is missing or cut short for an empty catalog, to which every data file is
// garbage, or it crashes on it. Since the file never shrinks, the size that it once had is noted beside it.

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { DamagedData } from "../bytes/source.ts";

const notePath = (catalog: string): string => `${catalog}-size`;

/** Gives the noted size. */
export function checkCatalogSize(path: string): number {
  if (!existsSync(path)) throw new DamagedData(`the catalog ${path}`, "", true);
  const noted = existsSync(notePath(path)) ? Number(readFileSync(notePath(path), "latin1")) || 0 : 0;
  if (statSync(path).size < Math.max(noted, 1)) throw new DamagedData(`the catalog ${path}`, "it is cut short");
  return noted;
}

/** Follows a commit, which it must not fail: a note that is old, torn or lost only makes the check weaker. */
export function noteCatalogSize(path: string, noted: number): number {
  try {
    const { size } = statSync(path);
    if (size > noted) writeFileSync(notePath(path), `${size}`);
    return size;
  } catch {
    return noted;
  }
}
