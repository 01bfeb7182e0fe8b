import { createRequire } from "node:module";

/** Loads a package on first use. Operators are synchronous, so `import()` is of no use to them. */
export function library<T>(name: string): T {
  return createRequire(import.meta.url)(name) as T;
}
