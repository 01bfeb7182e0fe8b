import { createRequire } from "node:module";
import type Flatbush from "flatbush";

/** Loads a package when it is first asked for, so that commands without geometry do not pay for it. */
function onFirstUse<T>(name: string): () => T {
  let loaded: T | undefined;
  return () => (loaded ??= createRequire(import.meta.url)(name) as T);
}

export const flatbush = onFirstUse<{ default: typeof Flatbush }>("flatbush");
export const predicates = onFirstUse<typeof import("robust-predicates")>("robust-predicates");
export const polyclip = onFirstUse<typeof import("polyclip-ts")>("polyclip-ts");
