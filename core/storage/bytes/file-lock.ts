import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

interface Addon {
  tryLock(descriptor: number, offset: number, length: number, exclusive: boolean): void;
  unlock(descriptor: number, offset: number, length: number): void;
}

let addon: Addon | undefined;

/** The package's own loader takes longer than all else in opening a database, so package.json names one version. */
function loadAddon(): Addon {
  const require = createRequire(import.meta.url);
  const folder = dirname(require.resolve("fs-native-extensions"));
  return require(join(folder, "prebuilds", `${process.platform}-${process.arch}`, "fs-native-extensions.node"));
}

/** The first release waits for byte 0 and tries the byte at its process id. Only Linux can lock the one without the other. */
const FIRST_BYTE = process.platform === "linux" ? 1 : 0;

/**
 * Locks the file, and gives the function that unlocks it, or undefined if it is held. A lock belongs to one opening of
 * the file, so process ids play no part, and the system drops it however its process ends. It takes no disk space.
 */
export function tryLock(path: string, mode: "exclusive" | "shared" = "exclusive"): (() => void) | undefined {
  addon ??= loadAddon();
  const descriptor = openSync(path, mode === "exclusive" ? "a" : "r");
  try {
    addon.tryLock(descriptor, FIRST_BYTE, 0, mode === "exclusive");
  } catch (error) {
    closeSync(descriptor);
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
  let isHeld = true;
  return () => {
    if (!isHeld) return;
    isHeld = false;
    // A child that is just being started shares the opening, so closing it would not be enough.
    addon?.unlock(descriptor, FIRST_BYTE, 0);
    closeSync(descriptor);
  };
}
