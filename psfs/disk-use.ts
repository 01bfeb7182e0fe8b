import { lstat, readdir, statfs } from "node:fs/promises";
import { join } from "node:path";

/** In bytes: what the files below a folder hold, and what its disk has left. Files may be vanishing meanwhile. */
export async function diskUse(root: string): Promise<{ stored: number; free: number }> {
  // A kept piece may have several names.
  const sizes = new Map<number, number>();
  const folders = [root];
  for (const folder of folders) {
    for (const name of await readdir(folder).catch(() => [])) {
      const stats = await lstat(join(folder, name)).catch(() => undefined);
      if (stats?.isDirectory()) folders.push(join(folder, name));
      else if (stats) sizes.set(stats.ino, stats.size);
    }
  }
  const { bavail, bsize } = await statfs(root);
  return { stored: [...sizes.values()].reduce((sum, size) => sum + size, 0), free: bavail * bsize };
}
