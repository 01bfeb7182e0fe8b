import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

type Collector = (options?: { type: "minor" }) => void;

let collect: Collector | undefined;

function collector(): Collector | undefined {
  if (!collect) {
    // The flag is taken back, since V8 accepts a code cache only under the flags that it was made with.
    setFlagsFromString("--expose-gc");
    // Flags belong to the process, so another thread may have taken it back first. The next call then tries again.
    collect = runInNewContext("globalThis.gc");
    setFlagsFromString("--no-expose-gc");
  }
  return collect;
}

/** A full collection of this thread's heap. */
export const collectGarbage = (): void => collector()?.();

/** Frees only what was made since the last collection but one, in a twentieth of the time. */
export const collectYoungGarbage = (): void => collector()?.({ type: "minor" });
