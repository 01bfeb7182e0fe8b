import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt, tryLock, uniqueId } from "../../core/front.ts";

/** A server's folder for results and uploads on their way. Making one removes those of servers that have crashed. */
export function makeSpool(home: string): { readonly path: string; remove(): void } {
  const all = join(home, "spool");
  const removeUnlessLocked = (name: string): void => {
    const unlock = tryLock(join(all, `${name}.lock`));
    if (!unlock) return;
    for (const own of [name, `${name}.lock`]) rmSync(join(all, own), { recursive: true, force: true });
    unlock();
  };
  return attempt(`make a folder in ${all}`, () => {
    mkdirSync(all, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(all)) if (existsSync(join(all, `${name}.lock`))) removeUnlessLocked(name);
    const name = uniqueId();
    const unlock = tryLock(join(all, `${name}.lock`));
    mkdirSync(join(all, name));
    return {
      path: join(all, name),
      remove() {
        unlock?.();
        removeUnlessLocked(name);
      },
    };
  });
}
