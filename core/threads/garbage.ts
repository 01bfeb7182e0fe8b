import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

let collect: (() => void) | undefined;

/** A full collection of this thread's heap. */
export function collectGarbage(): void {
  if (!collect) {
    // The flag is taken back, since V8 accepts a code cache only under the flags that it was made with.
    setFlagsFromString("--expose-gc");
    // Flags belong to the process, so another thread may have taken it back first. The next call then tries again.
    collect = runInNewContext("globalThis.gc");
    setFlagsFromString("--no-expose-gc");
  }
  collect?.();
}
