// A node's PSFS folder:
//   pieces/HOME/DATABASE/temp/ID   made by a command that may still be running; never synced
//   pieces/HOME/DATABASE/kept/ID   referred to by a stored flist
//   files/NAME                     written by a script
//   aliases/NAME/                  an empty marker for each piece that was given this name
//   work/                          the working directory of tasks

import { createHash } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "../core/index.ts";
import { isAfter, type NamedFile, type Owner, type Scope } from "./piece.ts";

const MAX_NAME_BYTES = 200;

const entriesOf = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

function withParent(path: string): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return path;
}

async function sync(path: string): Promise<void> {
  const file = await open(path, "r");
  await file.sync().finally(() => file.close());
}

/** One path component, whatever the name holds. */
export function fileNameOf({ path, name, writer }: NamedFile): string {
  const escaped = [...Buffer.from(name)]
    .map((byte) =>
      /[\w-]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `%${byte.toString(16).padStart(2, "0")}`,
    )
    .join("");
  if (escaped.length === 0 || escaped.length > MAX_NAME_BYTES) {
    throw new UserError(`a PSFS file name must have 1 to ${MAX_NAME_BYTES} bytes, but this has ${escaped.length}`);
  }
  const place = path === "" ? "" : `.${createHash("sha256").update(path).digest("hex").slice(0, 24)}`;
  return `${escaped}${place}${writer === undefined ? "" : `@${writer}`}`;
}

export function checkWorkFileName(name: string): void {
  if (/^\.{0,2}$|[/\\\0]/.test(name)) throw new UserError(`"${name}" is not a plain file name`);
}

export class Folder {
  #hasNewAliases = false;

  constructor(readonly root: string) {}

  get workPath(): string {
    return join(this.root, "work");
  }

  /** Where to write a new piece. */
  newPiece(owner: Owner, id: string): string {
    return withParent(join(this.#area(owner, "temp"), id));
  }

  findPiece(owner: Owner, id: string): string | undefined {
    return [join(this.#area(owner, "temp"), id), join(this.#area(owner, "kept"), id)].find(existsSync);
  }

  findFile(file: NamedFile): string | undefined {
    const aliases = this.#aliasesOf(file);
    for (const marker of entriesOf(aliases).sort().reverse()) {
      const piece = this.#pieceOfMarker(marker);
      if (piece) return piece;
    }
    return [join(this.root, "files", fileNameOf(file))].find(existsSync);
  }

  /** Makes the file's present content a piece, which overwriting the file leaves alone. Gives its size. */
  pin(owner: Owner, file: NamedFile, id: string): number | undefined {
    const source = this.findFile(file);
    if (source === undefined) return undefined;
    const path = this.newPiece(owner, id);
    linkSync(source, path);
    return statSync(path).size;
  }

  /** Turns a piece into a script's file, replacing an older one in one step. */
  install(owner: Owner, id: string, file: NamedFile): void {
    renameSync(this.newPiece(owner, id), withParent(join(this.root, "files", fileNameOf(file))));
    rmSync(this.#aliasesOf(file), { recursive: true, force: true });
  }

  installInWork(owner: Owner, id: string, name: string): void {
    checkWorkFileName(name);
    renameSync(this.newPiece(owner, id), withParent(join(this.workPath, name)));
  }

  /** Lets the name stand for the piece for as long as that exists and is the newest of the name. */
  alias(owner: Owner, id: string, file: NamedFile): void {
    const aliases = this.#aliasesOf(file);
    const newest = Math.max(0, ...entriesOf(aliases).map((marker) => Number.parseInt(marker, 10)));
    const marker = [String(newest + 1).padStart(12, "0"), owner.home, owner.database, id].join(".");
    writeFileSync(withParent(join(aliases, marker)), "");
    this.#hasNewAliases = true;
  }

  /** Makes pieces durable and lets them outlive their command. Gives the ids of those that are missing. */
  async keep(owner: Owner, ids: readonly string[]): Promise<string[]> {
    const kept = this.#area(owner, "kept");
    const isNewFolder = mkdirSync(kept, { recursive: true, mode: 0o700 }) !== undefined;
    const missing: string[] = [];
    for (const id of ids) {
      const path = this.findPiece(owner, id);
      if (path === undefined) missing.push(id);
      else await sync(path);
      if (path !== undefined && !existsSync(join(kept, id))) linkSync(path, join(kept, id));
    }
    await sync(kept);
    for (let folder = kept; isNewFolder && folder !== dirname(this.root); ) {
      folder = dirname(folder);
      await sync(folder);
    }
    return missing;
  }

  listKept(owner: Owner): string[] {
    return entriesOf(this.#area(owner, "kept"));
  }

  async removeKept(owner: Owner, ids: readonly string[]): Promise<void> {
    for (const id of ids) await rm(join(this.#area(owner, "kept"), id), { force: true });
    this.#dropDeadAliases();
  }

  /** Removes the temporary pieces of this command and of all before it, those of crashed masters too. */
  async release(owner: Owner, scope: Scope): Promise<void> {
    const temp = this.#area(owner, "temp");
    const hadNewAliases = this.#hasNewAliases;
    this.#hasNewAliases = false;
    for (const id of entriesOf(temp)) if (!isAfter(id, scope)) await rm(join(temp, id), { force: true });
    if (hadNewAliases) this.#dropDeadAliases();
  }

  listDatabases(home: string): string[] {
    return entriesOf(join(this.root, "pieces", home));
  }

  async removeDatabase({ home, database }: Owner): Promise<void> {
    await rm(join(this.root, "pieces", home, database), { recursive: true, force: true });
    this.#dropDeadAliases();
  }

  #area({ home, database }: Owner, area: "temp" | "kept"): string {
    return join(this.root, "pieces", home, database, area);
  }

  #aliasesOf(file: NamedFile): string {
    return join(this.root, "aliases", fileNameOf(file));
  }

  #pieceOfMarker(marker: string): string | undefined {
    const [, home, database, id] = marker.split(".");
    return this.findPiece({ home, database }, id);
  }

  #dropDeadAliases(): void {
    for (const name of entriesOf(join(this.root, "aliases"))) {
      const aliases = join(this.root, "aliases", name);
      const markers = entriesOf(aliases);
      const dead = markers.filter((marker) => !this.#pieceOfMarker(marker));
      const paths = dead.length === markers.length ? [aliases] : dead.map((marker) => join(aliases, marker));
      for (const path of paths) rmSync(path, { recursive: true, force: true });
    }
  }
}
