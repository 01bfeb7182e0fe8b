import { mkdirSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { SMALL_BLOB_BYTES, StoredBlob } from "../blob.ts";
import type { BlockCache } from "../block-cache.ts";
import { attempt, discardFile, FileSink, FileSource, ifPossible, syncPath } from "../bytes/files.ts";
import { type ByteSource, copyBytes } from "../bytes/source.ts";
import { Changes, type Records } from "./catalog.ts";

/** How a record refers to a blob. Its size says where it is: in the catalog, or in a file named by its id. */
export type BlobReference = readonly [id: string, size: number];

interface Kept {
  references: number;
  /** By snapshots. These are not stored, so a crash ends them. */
  holds: number;
  blob?: StoredBlob;
}

/** The committed blobs of a database. Each goes when no object refers to it and no snapshot holds it. */
export class BlobKeeper {
  readonly #kept = new Map<string, Kept>();
  #unclaimed: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly catalog: Records,
    private readonly cache: BlockCache,
    references: readonly BlobReference[],
    private readonly discard = (id: string) => discardFile(join(folder, id)),
  ) {
    this.#count(references, 1);
  }

  /** Removes what a crash, or the removal of a damaged object, has left behind. */
  removeUnreferenced(): void {
    const files = readdirSync(this.folder).filter((id) => !this.#kept.has(id));
    if (this.catalog.isVersion1) this.#unclaimed = files;
    if (!this.catalog.verify()) return;
    for (const id of files) discardFile(join(this.folder, id));
    const changes = new Changes();
    for (const id of this.catalog.names("blob")) if (!this.#kept.has(id)) changes.remove("blob", id);
    if (changes.records.size > 0) ifPossible(() => this.catalog.change(changes));
  }

  /** A catalog of version 1 cannot be verified fully, so the files that it does not claim are kept, out of the way. */
  #setUnclaimedAside(): void {
    const aside = join(dirname(this.folder), "unclaimed");
    for (; this.#unclaimed.length > 0; this.#unclaimed.shift()) {
      const [id] = this.#unclaimed;
      attempt(`move a file to ${aside}`, () => {
        mkdirSync(aside, { recursive: true });
        renameSync(join(this.folder, id), join(aside, id));
      });
    }
  }

  /** `owner` is the object that errors name. */
  blob([id, size]: BlobReference, owner: string): StoredBlob {
    const kept = this.#kept.get(id) as Kept;
    kept.blob ??= new StoredBlob(id, this.#source(id, size, owner), this.cache);
    return kept.blob;
  }

  /** Commits the changes, by which objects come to refer to the `added` blobs and cease to refer to the `removed`. */
  commit(changes: Changes, added: readonly OwnedBlob[], removed: readonly BlobReference[]): void {
    const fresh = new Map(
      added.filter(({ blob }) => !this.#kept.get(blob.id)?.references).map((each) => [each.blob.id, each]),
    );
    const references = added.map(({ blob }): BlobReference => [blob.id, blob.size]);
    this.#count(references, 1);
    this.#count(removed, -1);
    const unused = removed.filter(([id]) => this.#kept.get(id)?.references === 0);
    for (const [id, size] of unused) if (size <= SMALL_BLOB_BYTES) changes.remove("blob", id);
    try {
      this.#setUnclaimedAside();
      this.#makeDurable(
        [...fresh.values()].map(({ blob }) => blob),
        changes,
      );
      this.catalog.change(changes);
    } catch (error) {
      this.#count(removed, 1);
      this.#count(references, -1);
      for (const id of fresh.keys()) this.#drop(id);
      throw error;
    }

    for (const [id, { blob, owner }] of fresh) {
      const source = this.#source(id, blob.size, owner);
      if (blob.source instanceof FileSource) blob.source.close();
      blob.source = source;
      (this.#kept.get(id) as Kept).blob = blob;
    }
    for (const [id] of unused) this.#drop(id);
  }

  /** For a commit of another thread, which sees to the files. */
  follow(added: readonly BlobReference[], removed: readonly BlobReference[]): void {
    this.#count(added, 1);
    this.#count(removed, -1);
    for (const [id] of removed) if (this.#kept.get(id)?.references === 0) this.#forget(id);
  }

  /** Keeps a committed blob readable until the function that it gives is called. */
  hold({ id }: StoredBlob): () => void {
    const kept = this.#kept.get(id) as Kept;
    kept.holds++;
    return () => {
      if (--kept.holds === 0 && kept.references === 0) this.#drop(id);
    };
  }

  close(): void {
    for (const { blob } of this.#kept.values()) blob?.release();
  }

  #count(references: readonly BlobReference[], change: number): void {
    for (const [id] of references) {
      const kept = this.#kept.get(id) ?? { references: 0, holds: 0 };
      kept.references += change;
      this.#kept.set(id, kept);
    }
  }

  #drop(id: string): void {
    if (this.#kept.get(id)?.holds) return;
    this.#forget(id);
    this.discard(id);
  }

  #forget(id: string): void {
    this.#kept.get(id)?.blob?.release();
    this.#kept.delete(id);
  }

  #source(id: string, size: number, owner: string): ByteSource {
    if (size <= SMALL_BLOB_BYTES) return this.catalog.bytes("blob", id);
    const path = join(this.folder, id);
    return new FileSource(path, `the file ${path} of ${owner}`);
  }

  #isInPlace({ id, source }: StoredBlob): boolean {
    return source instanceof FileSource && source.path === join(this.folder, id);
  }

  #makeDurable(blobs: readonly StoredBlob[], changes: Changes): void {
    for (const blob of blobs) {
      if (blob.size <= SMALL_BLOB_BYTES) {
        changes.putBytes("blob", blob.id, blob.read(0, blob.size));
        continue;
      }
      const path = join(this.folder, blob.id);
      if (!this.#isInPlace(blob)) copyToFile(blob, path);
      syncPath(path);
    }
    if (blobs.some(({ size }) => size > SMALL_BLOB_BYTES)) syncPath(this.folder);
  }
}

function copyToFile(source: ByteSource, path: string): void {
  const sink = new FileSink(path);
  try {
    copyBytes(source, sink);
  } finally {
    sink.close();
  }
}

export interface OwnedBlob {
  readonly blob: StoredBlob;
  readonly owner: string;
}
