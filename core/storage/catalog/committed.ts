import { join } from "node:path";
import type { UserError } from "../../errors.ts";
import type { Type } from "../../types/type.ts";
import type { Held, Saved } from "../blob.ts";
import type { BlockCache } from "../block-cache.ts";
import { DamagedData } from "../bytes/source.ts";
import { BlobKeeper, type BlobReference, type OwnedBlob } from "./blob-keeper.ts";
import { Catalog, Changes } from "./catalog.ts";

export const CATALOG_FILE = "catalog";
export const DATA_FOLDER = "data";

/** What a layer above has declared of an object, such as a table's constraints. Plain data, which a dump holds as JSON. */
export interface Definition {
  readonly version: number;
  readonly kind: string;
  /** The object follows from the definition of another, so a dump leaves it out. */
  readonly isRebuilt?: boolean;
}

/** What the catalog knows of an object besides its value. */
export interface ObjectEntry {
  readonly type: Type;
  /** N, for an object made by `create X : N`. */
  readonly typeName?: string | undefined;
  /** False from `create` until the first `update`. */
  readonly hasValue: boolean;
  /** For a derived object: its expression as list text, the objects that it uses, and its turn on restore. */
  readonly derivation?: { readonly expression: string; readonly uses: readonly string[]; readonly turn: number };
  readonly definition?: Definition | undefined;
}

export interface ObjectHeading extends ObjectEntry {
  /** The algebras that define the parts of its type. */
  readonly algebras: readonly string[];
}

/** An object at one moment. */
export interface ObjectVersion {
  readonly heading: ObjectHeading;
  /** Missing if it has no value yet. */
  readonly saved: (() => Required<Saved>) | undefined;
  /** Stands in for `saved` until that is called, so that a transaction of small changes saves a value once. */
  held?: Held<unknown> | undefined;
  /** Set if its record cannot be read; the heading then means nothing. */
  readonly damage?: DamagedData;
}

/** What a command or transaction has changed; undefined stands for a removal. */
export class Overlay {
  readonly objects = new Map<string, ObjectVersion | undefined>();
  readonly types = new Map<string, Type | undefined>();

  get isEmpty(): boolean {
    return this.objects.size + this.types.size === 0;
  }

  add(later: Overlay): void {
    for (const [name, object] of later.objects) this.objects.set(name, object);
    for (const [name, type] of later.types) this.types.set(name, type);
  }
}

interface ObjectRecord {
  readonly heading: ObjectHeading;
  /** Missing if it has no value yet. */
  readonly blobs: readonly BlobReference[] | undefined;
}

/** The database as the last commit left it. Values are read when first asked for. */
export class Committed {
  readonly objects = new Map<string, ObjectVersion>();
  readonly types = new Map<string, Type>();
  readonly blobs: BlobKeeper;
  readonly #catalog: Catalog;
  readonly #references = new Map<string, readonly BlobReference[]>();

  constructor(folder: string, cache: BlockCache, refusal?: UserError) {
    const catalog = new Catalog(join(folder, CATALOG_FILE), refusal);
    this.#catalog = catalog;
    try {
      for (const name of catalog.names("type")) this.types.set(name, catalog.read("type", name) as Type);
      for (const name of catalog.names("object")) this.objects.set(name, this.#readObject(name));
      this.blobs = new BlobKeeper(join(folder, DATA_FOLDER), catalog, cache, [...this.#references.values()].flat());
      // A record that cannot be read may refer to any file.
      if (![...this.objects.values()].some(({ damage }) => damage)) this.blobs.removeUnreferenced();
    } catch (error) {
      catalog.close();
      throw error;
    }
  }

  /** Syncs the new blobs, then makes all changes in one transaction. If it throws, nothing has changed. */
  commit(overlay: Overlay): void {
    if (overlay.isEmpty) return;
    const changes = new Changes();
    const added: OwnedBlob[] = [];
    const references = new Map<string, BlobReference[] | undefined>();
    for (const [name, object] of overlay.objects) {
      const saved = object?.saved?.();
      const blobs = saved?.blobs.map(({ id, size }): BlobReference => [id, size]);
      for (const blob of saved?.blobs ?? []) added.push({ blob, owner: name });
      references.set(name, blobs);
      if (object) changes.put("object", name, { heading: object.heading, blobs } satisfies ObjectRecord);
      else changes.remove("object", name);
      if (saved) changes.put("value", name, saved.data);
      else changes.remove("value", name);
    }
    for (const [name, type] of overlay.types) {
      if (type) changes.put("type", name, type);
      else changes.remove("type", name);
    }
    const removed = [...overlay.objects.keys()].flatMap((name) => this.#references.get(name) ?? []);
    this.blobs.commit(changes, added, removed);

    applyChanges(this.#references, references);
    applyChanges(this.objects, overlay.objects);
    applyChanges(this.types, overlay.types);
  }

  close(): void {
    this.blobs.close();
    this.#catalog.close();
  }

  #readObject(name: string): ObjectVersion {
    let record: ObjectRecord;
    try {
      record = this.#catalog.read("object", name) as ObjectRecord;
    } catch (error) {
      if (!(error instanceof DamagedData)) throw error;
      return { heading: { type: "damaged", hasValue: true, algebras: [] }, saved: undefined, damage: error };
    }
    const { heading, blobs } = record;
    if (!blobs) return { heading, saved: undefined };
    this.#references.set(name, blobs);
    let saved: Required<Saved> | undefined;
    const read = () => ({
      data: this.#catalog.read("value", name),
      blobs: blobs.map((reference) => this.blobs.blob(reference, name)),
    });
    return { heading, saved: () => (saved ??= read()) };
  }
}

export function applyChanges<T>(map: Map<string, T>, changes: ReadonlyMap<string, T | undefined>): Map<string, T> {
  for (const [name, value] of changes) {
    if (value === undefined) map.delete(name);
    else map.set(name, value);
  }
  return map;
}
