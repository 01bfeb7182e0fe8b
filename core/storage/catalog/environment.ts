import { createRequire } from "node:module";
import type { RootDatabase } from "lmdb";
import { attempt } from "../bytes/files.ts";

export type Environment = RootDatabase<Uint8Array, string>;

/** An LMDB file whose commits are on disk when they return. */
export function openEnvironment(path: string): Environment {
  const lmdb = createRequire(import.meta.url)("lmdb") as typeof import("lmdb");
  return attempt(`open ${path}`, () => lmdb.open({ path, noSubdir: true, encoding: "binary", overlappingSync: false }));
}
