import { join } from "node:path";
import type { Context } from "../algebra/context.ts";
import type { Registry } from "../algebra/registry.ts";
import { UserError } from "../errors.ts";
import { fieldsOf, type Type } from "../types/type.ts";
import { checkNameLength } from "./catalog/catalog.ts";
import {
  applyChanges,
  Committed,
  DATA_FOLDER,
  type ObjectEntry,
  type ObjectHeading,
  type ObjectVersion,
  Overlay,
} from "./catalog/committed.ts";
import { persistenceOf, saveValue } from "./saved-values.ts";

export type { ObjectEntry };

/** A value that queries use, and that operators may change in place. */
interface Loaded {
  readonly from: ObjectVersion;
  readonly value: unknown;
  readonly revision: () => unknown;
  readonly loadedRevision: unknown;
}

function algebrasOf(type: Type, registry: Registry): string[] {
  if (typeof type !== "string") {
    const parts = fieldsOf(type)?.map(([, field]) => field) ?? type;
    return [...new Set(parts.flatMap((part) => algebrasOf(part, registry)))];
  }
  const definition = registry.dataType(type) ?? registry.typeConstructor(type);
  const algebra = definition && registry.algebraOf(definition);
  return algebra ? [algebra.name] : [];
}

/**
 * An open database. A command's changes lie over those that the transaction has kept, and those over what is committed.
 * They are seen at once, and last only if `keepChanges` and then `commit` follow.
 */
export class Database {
  /** Counts the objects that were made, replaced or removed since it was opened. */
  revision = 0;
  readonly #committed: Committed;
  #kept = new Overlay();
  #command = new Overlay();
  readonly #loaded = new Map<string, Loaded>();
  /** Only values that this command was given can have changed. */
  readonly #used = new Set<string>();

  /** @internal */
  constructor(
    readonly name: string,
    readonly folder: string,
    private readonly context: Context,
    private readonly unlock: () => void,
  ) {
    this.#committed = new Committed(folder, context.store);
    context.store.databaseFolder = join(folder, DATA_FOLDER);
  }

  objectNames(): string[] {
    return this.#names("objects");
  }

  entry(name: string): ObjectEntry | undefined {
    return this.#object(name)?.heading;
  }

  /** Why the object cannot be used, if its algebra is not loaded or its record is damaged. It can still be removed. */
  problem(name: string): UserError | undefined {
    const object = this.#object(name);
    const { algebras } = this.context.registry;
    const missing = object?.heading.algebras.filter((needed) => !algebras.some((algebra) => algebra.name === needed));
    if (!missing?.length) return object?.damage;
    return new UserError(`the object ${name} needs the algebra ${missing.join(" and ")}, which is not loaded`, {
      hint: "load it with --algebra; the object is kept meanwhile",
    });
  }

  /** The same instance throughout a command. A function's value is a nested list. */
  value(name: string): unknown {
    const object = this.#object(name);
    this.#used.add(name);
    const loaded = this.#loaded.get(name);
    if (loaded && loaded.from === object) return loaded.value;

    const problem = this.problem(name);
    if (problem) throw problem;
    if (!object?.saved) return undefined;
    const { type } = object.heading;
    const persistence = persistenceOf(type, this.context);
    const value = persistence.load(object.saved(), type, this.context);
    const revision = () => persistence.revision?.(value);
    this.#loaded.set(name, { from: object, value, revision, loadedRevision: revision() });
    return value;
  }

  /** Creates or replaces. The object gets a copy of the value, which shares only the parts that never change. */
  put(name: string, { type, typeName, hasValue, derivation }: ObjectEntry, value: unknown): void {
    const algebras = algebrasOf(type, this.context.registry);
    const heading = { type, typeName, hasValue, algebras, ...(derivation && { derivation }) };
    this.#set(name, hasValue ? this.#version(heading, value) : { heading, saved: undefined });
  }

  /** Works without reading the value, which may be damaged or of an unknown type. */
  remove(name: string): void {
    this.#set(name, undefined);
  }

  rename(name: string, newName: string): void {
    const object = this.#object(name);
    if (object?.damage) throw object.damage;
    // Its record is read now, while it is still found under the old name.
    object?.saved?.();
    this.#set(newName, object);
    this.#set(name, undefined);
  }

  typeNames(): string[] {
    return this.#names("types");
  }

  namedType(name: string): Type | undefined {
    return ([this.#command, this.#kept].find(({ types }) => types.has(name)) ?? this.#committed).types.get(name);
  }

  putType(name: string, type: Type): void {
    checkNameLength(name);
    this.#command.types.set(name, type);
  }

  removeType(name: string): void {
    this.#command.types.set(name, undefined);
  }

  /** Ends a command: its changes, those of update operators too, join the transaction. Its other values are gone. */
  keepChanges(): void {
    for (const name of this.#used) {
      const loaded = this.#changed(name);
      if (!loaded) continue;
      const from = this.#version(loaded.from.heading, loaded.value);
      this.#command.objects.set(name, from);
      this.#loaded.set(name, { ...loaded, from, loadedRevision: loaded.revision() });
    }
    this.#kept.add(this.#command);
    this.#endCommand();
  }

  /** Ends a command as if it had not run. */
  dropChanges(): void {
    for (const name of this.#used) if (this.#changed(name)) this.#loaded.delete(name);
    this.#endCommand();
  }

  /** Makes all kept changes durable at once, or throws and makes none. Costs nothing if there are none. */
  commit(): void {
    this.#committed.commit(this.#kept);
    this.#kept = new Overlay();
  }

  /** Returns to the last commit. */
  abort(): void {
    this.#kept = new Overlay();
    this.dropChanges();
  }

  /** What has not been committed is lost. */
  close(): void {
    try {
      this.abort();
    } finally {
      this.context.store.databaseFolder = undefined;
      this.#committed.close();
      this.unlock();
    }
  }

  #endCommand(): void {
    this.#command = new Overlay();
    this.#used.clear();
    const needed = [...this.#kept.objects.values()].flatMap((object) => object?.saved?.().blobs ?? []);
    this.context.store.reclaim(new Set(needed.map((blob) => blob.id)));
  }

  #object(name: string): ObjectVersion | undefined {
    if (this.#command.objects.has(name)) return this.#command.objects.get(name);
    return (this.#kept.objects.has(name) ? this.#kept : this.#committed).objects.get(name);
  }

  #names(part: "objects" | "types"): string[] {
    const all = new Map<string, unknown>(this.#committed[part]);
    return [...applyChanges(applyChanges(all, this.#kept[part]), this.#command[part]).keys()];
  }

  #set(name: string, object: ObjectVersion | undefined): void {
    checkNameLength(name);
    this.revision++;
    this.#command.objects.set(name, object);
    this.#loaded.delete(name);
  }

  #version(heading: ObjectHeading, value: unknown): ObjectVersion {
    const saved = saveValue(heading.type, value, this.context);
    return { heading, saved: () => saved };
  }

  #changed(name: string): Loaded | undefined {
    const loaded = this.#loaded.get(name);
    return loaded && loaded.revision() !== loaded.loadedRevision ? loaded : undefined;
  }
}
