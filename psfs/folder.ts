// A node's PSFS folder:
//   node.json                      the version of this layout, the node's id, and that id's checksum
//   pieces/HOME/DATABASE/temp/ID   made by a command that may still be running; never synced
//   pieces/HOME/DATABASE/kept/ID   referred to by a stored flist
//   files/NAME                     written by a script
//   aliases/NAME/                  an empty marker for each piece that was given this name
//   scratch/ID/, scratch/ID.lock   what the tasks of one process spill, and the file that it holds locked
//   work/                          the working directory of tasks

import {
  existsSync,
  linkSync,
  mkdirSync,
  promises,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { attempt, tryLock, UserError } from "../core/front.ts";
import { crypto } from "./crypto.ts";
import { isAfter, type NamedFile, type Owner, type Scope } from "./piece.ts";

const LAYOUT_VERSION = 1;
/** Terzo 0.1.0 wrote no checksum. */
const NODE_FILE = /^\{"version":(\d+)(?:,"id":"(\w+)"(?:,"checksum":(\d+))?\})?/;
const MAX_NAME_BYTES = 200;

const entriesOf = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

export const randomId = (): string => crypto().randomBytes(6).toString("hex");

function withParent(path: string): string {
  attempt(`make the folder ${dirname(path)}`, () => mkdirSync(dirname(path), { recursive: true, mode: 0o700 }));
  return path;
}

/** Removing a large file takes long, and two requests may race for it. */
const remove = (path: string): Promise<void> =>
  promises.unlink(path).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));

export async function sync(path: string): Promise<void> {
  const file = await promises.open(path, "r");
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
  const place = path === "" ? "" : `.${crypto().createHash("sha256").update(path).digest("hex").slice(0, 24)}`;
  return `${escaped}${place}${writer === undefined ? "" : `@${writer}`}`;
}

export function checkWorkFileName(name: string): void {
  if (/^\.{0,2}$|[/\\\0]/.test(name)) throw new UserError(`"${name}" is not a plain file name`);
}

export class Folder {
  /** The piece that was last given a name, until its command is over. */
  #lastAliased: string | undefined;

  constructor(readonly root: string) {}

  get wasUsed(): boolean {
    return existsSync(join(this.root, "node.json"));
  }

  /** Made at first use. It stays with the data, wherever the folder moves. */
  readId(): string {
    const path = join(this.root, "node.json");
    if (!this.wasUsed) {
      const draft = withParent(`${path}.${randomId()}`);
      const id = randomId();
      try {
        attempt(`write ${path}`, () => {
          writeFileSync(draft, JSON.stringify({ version: LAYOUT_VERSION, id, checksum: crc32(id) }), { flush: true });
          linkSync(draft, path);
        });
      } catch (error) {
        // Another process got there first.
        if (!this.wasUsed) throw error;
      } finally {
        rmSync(draft, { force: true });
      }
    }
    const [, version, id, checksum] = NODE_FILE.exec(readFileSync(path, "utf8")) ?? [];
    if (version && Number(version) !== LAYOUT_VERSION) {
      throw new UserError(`${path} has format version ${version}, not ${LAYOUT_VERSION}`);
    }
    if (!id || (checksum && Number(checksum) !== crc32(id))) throw new UserError(`${path} is damaged`);
    return id;
  }

  get workPath(): string {
    return join(this.root, "work");
  }

  /** A folder for this process's temporary files. Removes those that ended processes have left. */
  claimScratch(): string {
    const scratch = join(this.root, "scratch");
    return attempt(`write in ${scratch}`, () => {
      for (const id of new Set(entriesOf(scratch).map((name) => basename(name, ".lock")))) {
        const unlock = tryLock(join(scratch, `${id}.lock`));
        if (!unlock) continue;
        for (const name of [id, `${id}.lock`]) rmSync(join(scratch, name), { recursive: true, force: true });
        unlock();
      }
      // The lock lasts as long as the process. Process ids would not do: two containers may have the same.
      for (;;) {
        const own = join(scratch, randomId());
        if (tryLock(withParent(`${own}.lock`))) return own;
      }
    });
  }

  /** Where to write a new piece. */
  newPiece(owner: Owner, id: string): string {
    return withParent(join(this.#area(owner, "temp"), id));
  }

  findPiece(owner: Owner, id: string): string | undefined {
    return [join(this.#area(owner, "kept"), id), join(this.#area(owner, "temp"), id)].find(existsSync);
  }

  isKept(owner: Owner, id: string): boolean {
    return existsSync(join(this.#area(owner, "kept"), id));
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
    this.#lastAliased = id;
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
      if (path !== undefined) renameSync(path, join(kept, id));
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
    for (const id of ids) await remove(join(this.#area(owner, "kept"), id));
    this.#dropDeadAliases();
  }

  /** The temporary pieces of this command and of all before it, those of crashed masters too. */
  leftovers(owner: Owner, scope: Scope): string[] {
    const temp = this.#area(owner, "temp");
    return entriesOf(temp).flatMap((id) => (isAfter(id, scope) ? [] : [join(temp, id)]));
  }

  async release(owner: Owner, scope: Scope, spared: readonly string[] = []): Promise<void> {
    const hadNewAliases = this.#lastAliased !== undefined && !isAfter(this.#lastAliased, scope);
    if (hadNewAliases) this.#lastAliased = undefined;
    for (const path of this.leftovers(owner, scope)) if (!spared.includes(basename(path))) await remove(path);
    if (hadNewAliases) this.#dropDeadAliases();
  }

  listDatabases(home: string): string[] {
    return entriesOf(join(this.root, "pieces", home));
  }

  async removeDatabase({ home, database }: Owner): Promise<void> {
    await promises.rm(join(this.root, "pieces", home, database), { recursive: true, force: true });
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

export const masterFolder = (home: string): Folder => new Folder(join(home, "psfs"));
