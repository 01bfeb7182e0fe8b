import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../errors.ts";
import type { Type } from "../../types/type.ts";
import type { Held, Saved } from "../blob.ts";
import type { BlockCache } from "../block-cache.ts";
import { DamagedData } from "../bytes/source.ts";
import { BlobKeeper, type BlobReference, type OwnedBlob } from "./blob-keeper.ts";
import { Catalog, Changes, namesIn, type Records, SECTIONS } from "./catalog.ts";
import type { LogChanges } from "./log.ts";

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

/** The records of a catalog that another thread keeps. */
export interface CatalogCopy {
  readonly records: Records;
  /** Takes the place of removing a blob's file. */
  discard(blob: string): void;
}

/** The database as the last commit left it. Values are read when first asked for. */
export class Committed {
  readonly objects = new Map<string, ObjectVersion>();
  readonly types = new Map<string, Type>();
  readonly blobs: BlobKeeper;
  readonly #catalog: Records;
  readonly #references = new Map<string, readonly BlobReference[]>();

  /** `source` is the reason why it can only be read, or a copy to use instead of the file. */
  constructor(folder: string, cache: BlockCache, source?: UserError | CatalogCopy) {
    const [refusal, copy] = source instanceof UserError ? [source] : [undefined, source];
    const catalog = copy?.records ?? new Catalog(join(folder, CATALOG_FILE), refusal);
    this.#catalog = catalog;
    try {
      for (const name of catalog.names("type")) this.types.set(name, catalog.read("type", name) as Type);
      for (const name of catalog.names("object")) this.objects.set(name, this.#readObject(name));
      const references = [...this.#references.values()].flat();
      this.blobs = new BlobKeeper(join(folder, DATA_FOLDER), catalog, cache, references, copy?.discard);
      // A record that cannot be read may refer to any file.
      if (!copy && ![...this.objects.values()].some(({ damage }) => damage)) this.blobs.removeUnreferenced();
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

  /** For a copy. A damaged record is empty. */
  allRecords(): LogChanges {
    const all = new Changes();
    for (const section of SECTIONS) {
      for (const name of this.#catalog.names(section)) {
        try {
          const source = this.#catalog.bytes(section, name);
          all.putBytes(section, name, source.read(0, source.size));
        } catch (error) {
          if (!(error instanceof DamagedData)) throw error;
          all.putBytes(section, name, new Uint8Array());
        }
      }
    }
    return all.records;
  }

  /** Makes the commit of a copy durable. From then on only the records are current here, not the objects. */
  append(records: LogChanges): void {
    const changes = new Changes();
    for (const [key, bytes] of records) changes.records.set(key, bytes);
    this.blobs.commit(changes, [], []);
  }

  /** For a copy whose records have had these changes. */
  follow(changes: LogChanges): void {
    const [names, types] = [namesIn(changes, "object"), namesIn(changes, "type")];
    const referred = () => names.flatMap((name) => this.#references.get(name) ?? []);
    const removed = referred();
    for (const name of names) {
      this.#references.delete(name);
      const before = this.objects.get(name)?.heading;
      const object = changes.get(`object:${name}`) && this.#readObject(name);
      // What is kept by a definition stays of use.
      const isAlike = before !== undefined && isDeepStrictEqual(before, object?.heading);
      if (object) this.objects.set(name, isAlike ? { ...object, heading: before } : object);
      else this.objects.delete(name);
    }
    for (const name of types) {
      if (changes.get(`type:${name}`)) this.types.set(name, this.#catalog.read("type", name) as Type);
      else this.types.delete(name);
    }
    this.blobs.follow(referred(), removed);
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
