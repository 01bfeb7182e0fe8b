import { join } from "node:path";
import type { Context } from "../algebra/context.ts";
import type { Registry } from "../algebra/registry.ts";
import { UserError } from "../errors.ts";
import { requireWriter } from "../scopes/access.ts";
import { fieldsOf, isFunction, type Type } from "../types/type.ts";
import { checkNameLength } from "./catalog/catalog.ts";
import {
  applyChanges,
  DATA_FOLDER,
  type ObjectEntry,
  type ObjectHeading,
  type ObjectVersion,
  Overlay,
} from "./catalog/committed.ts";
import type { Database, Snapshot } from "./database.ts";
import type { Saved } from "./persistence.ts";
import { persistenceOf, saveValue } from "./saved-values.ts";

export type { ObjectEntry };

/** A value that queries use, and that operators may change in place. */
interface Loaded {
  readonly from: ObjectVersion;
  readonly value: unknown;
  readonly revision: () => unknown;
  readonly loadedRevision: unknown;
}

/** An object that the running command has made, changed or removed. */
export interface ObjectChange {
  readonly name: string;
  readonly before: ObjectEntry | undefined;
  /** Set if operators have changed the value in place, and nothing has replaced it. */
  readonly inPlace?: { readonly fromRevision: unknown };
}

const NO_CHANGES = new Overlay();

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
 * An open database as one session sees it. A command's changes lie over those that the transaction has kept, and those
 * over the command's snapshot. They are seen at once, and last only if `keepChanges` and then `commit` follow.
 */
export class DatabaseView {
  /** Without one, it sees the last commit. */
  #snapshot: Snapshot | undefined;
  /** The commit that `#loaded` was last compared with. */
  #seenRevision = 0;
  #kept = new Overlay();
  /** Earlier states of that, to which the transaction may return. */
  #savepoints: Overlay[] = [];
  #command = new Overlay();
  readonly #loaded = new Map<string, Loaded>();
  /** Only values that this command was given can have changed. */
  readonly #used = new Set<string>();
  /** With the commit that it was made at. */
  #outline: { readonly revision: number; readonly text: string } | undefined;

  constructor(
    readonly shared: Database,
    private readonly context: Context,
  ) {
    context.store.databaseFolder = join(shared.folder, DATA_FOLDER);
  }

  /** From now until `endReading`, the commits of others do not show. */
  beginReading(): void {
    this.#snapshot = this.shared.snapshot();
    if (this.#seenRevision === this.shared.revision) return;
    this.#seenRevision = this.shared.revision;
    for (const [name, { from }] of this.#loaded) if (from !== this.#object(name)) this.#loaded.delete(name);
  }

  endReading(): void {
    this.#snapshot?.release();
    this.#snapshot = undefined;
  }

  /** Becomes the writer, unless another is, or has committed since this one began to read. */
  takeTurn(): boolean {
    requireWriter(`change ${this.shared.name}`);
    if (this.#snapshot && this.#snapshot.revision !== this.shared.revision) return false;
    if (!this.shared.turn.take(this)) return false;
    this.endReading();
    return true;
  }

  /** From earlier commands of the transaction. */
  get hasChanges(): boolean {
    return !this.#kept.isEmpty;
  }

  objectNames(): string[] {
    return this.#names("objects");
  }

  /** All that is known of the objects and types without their values. Cheap to ask for again. */
  outline(): string {
    const { revision } = this.#snapshot ?? this.shared;
    if (this.#outline?.revision !== revision) {
      const objects = this.objectNames().map((name) => [name, this.entry(name)]);
      const types = this.typeNames().map((name) => [name, this.namedType(name)]);
      this.#outline = { revision, text: JSON.stringify([this.shared.name, objects, types]) };
    }
    return this.#outline.text;
  }

  entry(name: string): ObjectEntry | undefined {
    return this.#object(name)?.heading;
  }

  /** Why the object cannot be used, if its algebra is not loaded or its record is damaged. It can still be removed. */
  problem(name: string): UserError | undefined {
    const object = this.#object(name);
    const { algebras } = this.context.registry;
    const missing = object?.heading.algebras.filter((needed) => !algebras.some((algebra) => algebra.name === needed));
    if (!missing?.length) return object && (object.damage ?? this.#takenType(name, object.heading));
    return new UserError(`the object ${name} needs the algebra ${missing.join(" and ")}, which is not loaded`, {
      hint: "load it with --algebra; the object is kept meanwhile",
    });
  }

  /** A plug-in that has taken the name of the object's type would misread its value. */
  #takenType(name: string, { type, algebras }: ObjectHeading): UserError | undefined {
    const { registry } = this.context;
    if (isFunction(type)) return undefined;
    const rival = registry.plugIns.find(
      (plugIn) => !algebras.includes(plugIn.name) && algebrasOf(type, registry).includes(plugIn.name),
    );
    return (
      rival &&
      new UserError(`the object ${name} has a built-in type whose name ${rival.name} has taken`, {
        hint: "use it without that plug-in",
      })
    );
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
    const value = object.held?.copy() ?? persistence.load(object.saved(), type, this.context);
    const revision = () => persistence.revision?.(value);
    this.#loaded.set(name, { from: object, value, revision, loadedRevision: revision() });
    return value;
  }

  /** Creates or replaces. The object gets a copy of the value, which shares only the parts that never change. */
  put(name: string, { type, typeName, hasValue, derivation, definition }: ObjectEntry, value: unknown): void {
    const algebras = algebrasOf(type, this.context.registry);
    const heading = {
      type,
      typeName,
      hasValue,
      algebras,
      ...(derivation && { derivation }),
      ...(definition && { definition }),
    };
    this.#set(name, hasValue ? this.#version(heading, value) : { heading, saved: undefined });
  }

  /** Keeps the value. */
  define(name: string, definition: ObjectEntry["definition"]): void {
    const [object, changed] = [this.#object(name) as ObjectVersion, this.#changed(name)];
    const { heading, saved } = changed ? this.#version(object.heading, changed.value) : object;
    saved?.();
    this.#set(name, { heading: { ...heading, definition }, saved });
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
    return this.#layers.findLast(({ types }) => types.has(name))?.types.get(name);
  }

  putType(name: string, type: Type): void {
    checkNameLength(name);
    this.#requireTurn();
    this.#command.types.set(name, type);
    this.#outline = undefined;
  }

  removeType(name: string): void {
    this.#requireTurn();
    this.#command.types.set(name, undefined);
    this.#outline = undefined;
  }

  changes(): ObjectChange[] {
    const earlier = this.#layers.slice(0, -1);
    const before = (name: string) => earlier.findLast(({ objects }) => objects.has(name))?.objects.get(name)?.heading;
    const changes: ObjectChange[] = [...this.#command.objects.keys()].map((name) => ({ name, before: before(name) }));
    for (const name of this.#used) {
      const loaded = this.#command.objects.has(name) ? undefined : this.#changed(name);
      if (loaded) changes.push({ name, before: loaded.from.heading, inPlace: { fromRevision: loaded.loadedRevision } });
    }
    return changes;
  }

  /** Ends a command: its changes, those of update operators too, join the transaction. */
  keepChanges(): void {
    for (const name of this.#used) {
      const loaded = this.#changed(name);
      if (!loaded) continue;
      this.#requireTurn();
      const from = this.#heldVersion(loaded) ?? this.#version(loaded.from.heading, loaded.value);
      this.#command.objects.set(name, from);
      this.#loaded.set(name, { ...loaded, from, loadedRevision: loaded.revision() });
    }
    this.#kept.add(this.#command);
    this.#endCommand();
  }

  /** Ends a command as if it had not run. */
  dropChanges(): void {
    this.#outline = undefined;
    for (const name of this.#used) if (this.#changed(name)) this.#loaded.delete(name);
    this.#endCommand();
  }

  /** Makes all kept changes durable at once, or throws and makes none. Costs nothing if there are none. */
  commit(): void {
    this.#savepoints = [];
    if (this.#kept.isEmpty) return;
    const { store } = this.context;
    for (const object of this.#kept.objects.values()) object?.saved?.();
    this.#keepBlobs();
    this.shared.commit(this.#kept);
    for (const id of store.kept) store.handOver(id);
    this.#seenRevision = this.shared.revision;
    this.#kept = new Overlay();
    this.#endCommand();
  }

  /** Returns to the last commit. */
  abort(): void {
    this.returnTo(-1);
  }

  /** Between commands. It takes the place of those from that number on. */
  setSavepoint(number: number): void {
    const copy = new Overlay();
    copy.add(this.#kept);
    this.#savepoints.splice(number, Infinity, copy);
  }

  /** Undoes what has been kept since the savepoint of that number, or since the start for -1. */
  returnTo(savepoint: number): void {
    this.#savepoints.length = savepoint + 1;
    this.#kept = new Overlay();
    this.#kept.add(this.#savepoints[savepoint] ?? NO_CHANGES);
    this.dropChanges();
  }

  /** What has not been committed is lost. */
  close(): void {
    try {
      this.abort();
      this.context.store.reclaim();
    } finally {
      this.context.store.databaseFolder = undefined;
      this.endReading();
      this.shared.turn.release(this);
      this.shared.leave();
    }
  }

  #endCommand(): void {
    this.#command = new Overlay();
    this.#used.clear();
    this.#keepBlobs();
  }

  #keepBlobs(): void {
    const needed = [this.#kept, ...this.#savepoints]
      .flatMap(({ objects }) => [...objects.values()])
      .flatMap((object) => (object?.held ?? object?.saved?.())?.blobs ?? []);
    this.context.store.kept = new Set(needed.map((blob) => blob.id));
  }

  /** Each overrides those before it. */
  get #layers(): Pick<Overlay, "objects" | "types">[] {
    const { committed } = this.shared;
    return [committed, this.#snapshot?.replaced ?? NO_CHANGES, this.#kept, this.#command];
  }

  #object(name: string): ObjectVersion | undefined {
    return this.#layers.findLast(({ objects }) => objects.has(name))?.objects.get(name);
  }

  #names(part: "objects" | "types"): string[] {
    const all = new Map<string, unknown>();
    for (const layer of this.#layers) applyChanges(all, layer[part]);
    return [...all.keys()];
  }

  /** Commands that are known to write have waited for their turn before they began. */
  #requireTurn(): void {
    if (this.takeTurn()) return;
    throw new UserError(`another session has written to ${this.shared.name} meanwhile, so nothing was changed`, {
      hint: "try again; an operator that changes an object waits for its turn if it declares effects",
    });
  }

  #set(name: string, object: ObjectVersion | undefined): void {
    checkNameLength(name);
    this.#requireTurn();
    this.#command.objects.set(name, object);
    this.#outline = undefined;
    this.#loaded.delete(name);
  }

  #version(heading: ObjectHeading, value: unknown): ObjectVersion {
    const saved = saveValue(heading.type, value, this.context);
    return { heading, saved: () => saved };
  }

  #heldVersion({ from: { heading }, value, revision }: Loaded): ObjectVersion | undefined {
    const held = persistenceOf(heading.type, this.context).hold?.(value);
    if (!held) return undefined;
    const heldRevision = revision();
    let saved: Required<Saved> | undefined;
    const version: ObjectVersion = {
      heading,
      held,
      saved: () => {
        // Saving the value in use, where that is still the same, spares it writing these rows again.
        saved ??= saveValue(heading.type, revision() === heldRevision ? value : held.copy(), this.context);
        version.held = undefined;
        return saved;
      },
    };
    return version;
  }

  #changed(name: string): Loaded | undefined {
    const loaded = this.#loaded.get(name);
    return loaded && loaded.revision() !== loaded.loadedRevision ? loaded : undefined;
  }
}
