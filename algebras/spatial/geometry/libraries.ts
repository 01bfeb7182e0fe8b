import { createRequire } from "node:module";
import type Flatbush from "flatbush";
import { step } from "./steps.ts";

/** Loads a package when it is first asked for, so that commands without geometry do not pay for it. */
export function onFirstUse<T>(name: string, prepare?: (path: string) => void): () => T {
  let loaded: T | undefined;
  function load(): T {
    const require = createRequire(import.meta.url);
    prepare?.(require.resolve(name));
    return require(name) as T;
  }
  return () => (loaded ??= load());
}

/** polyclip-ts has no way to stop it, but each of its phases keeps comparing the numbers of bignumber.js. */
function countComparisons(polyclipPath: string): void {
  const { prototype } = createRequire(polyclipPath)("bignumber.js");
  const { isLessThan } = prototype;
  prototype.isLessThan = function (this: unknown, other: unknown, base?: number): boolean {
    step();
    return isLessThan.call(this, other, base);
  };
}

export const flatbush = onFirstUse<{ default: typeof Flatbush }>("flatbush");
export const predicates = onFirstUse<typeof import("robust-predicates")>("robust-predicates");
export const polyclip = onFirstUse<typeof import("polyclip-ts")>("polyclip-ts", countComparisons);
