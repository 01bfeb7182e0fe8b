import type { RootDatabase } from "lmdb";
import { attempt } from "../bytes/files.ts";
import { loadLmdb } from "./load-lmdb.cjs";

export type Environment = RootDatabase<Uint8Array, string>;

/** An LMDB file whose commits are on disk when they return. */
export function openEnvironment(path: string): Environment {
  const lmdb = loadLmdb();
  return attempt(`open ${path}`, () => lmdb.open({ path, noSubdir: true, encoding: "binary", overlappingSync: false }));
}
