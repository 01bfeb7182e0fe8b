import { createWriteStream } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import * as v from "valibot";
import { newSecret } from "./guard.ts";

/** Names a folder of uploads, or a download. */
export const TRANSFER_ID = v.pipe(v.string(), v.regex(/^[\da-f-]{16,64}$/));

/** Near enough for messages, but never a path, a pattern or a variable. */
const safeName = (name: string): string =>
  name
    .replace(/[^\w.-]/g, "_")
    .slice(-100)
    .replace(/^\.|^$/, "_");

/** The files on their way from and to the page, in the console's temporary folder. */
export class Transfers {
  constructor(private readonly folder: string) {}

  /** Files that were dropped together share a folder, as the parts of a shapefile must. */
  uploaded(upload: string, name: string): string {
    return join(this.#folderOf(upload), safeName(name));
  }

  async receive(upload: string, name: string, content: Readable): Promise<void> {
    await mkdir(this.#folderOf(upload), { recursive: true });
    await pipeline(content, createWriteStream(this.uploaded(upload, name)));
  }

  discard(upload: string): Promise<void> {
    return rm(this.#folderOf(upload), { recursive: true, force: true });
  }

  newDownload(): { file: string; path: string } {
    const file = newSecret();
    return { file, path: this.#pathOf(file) };
  }

  /** Undefined if there is no such download, or it has been taken. */
  async take(file: string): Promise<{ size: number; content: Readable } | undefined> {
    const path = this.#pathOf(file);
    const handle = await open(path).catch(() => undefined);
    if (!handle) return undefined;
    const { size } = await handle.stat();
    const content = handle.createReadStream();
    content.once("close", () => void rm(path, { force: true }).catch(() => {}));
    return { size, content };
  }

  #folderOf(upload: string): string {
    return join(this.folder, `upload-${upload}`);
  }

  #pathOf(file: string): string {
    return join(this.folder, `download-${file}`);
  }
}
