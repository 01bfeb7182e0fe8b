import type { SharedContext } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Engine } from "../scopes/engine.ts";
import { Scope } from "../scopes/scope.ts";
import { type CatalogCopy, Committed, type ObjectVersion, Overlay } from "./catalog/committed.ts";
import type { LogChanges } from "./catalog/log.ts";
import { Turn } from "./turn.ts";

/** The database as one commit left it. */
export interface Snapshot {
  readonly revision: number;
  /** Laid over the last commit, it undoes those since. So a snapshot costs nothing until another session writes. */
  readonly replaced: Overlay;
  release(): void;
}

/** A database that another thread keeps, and that several threads read and write. */
export interface Replica extends CatalogCopy {
  readonly turn: Turn;
  /** Has it `follow` the commits of others. */
  catchUp(): void;
}

/** An open database, shared by the sessions of an engine: its last commit, the snapshots being read, and who may write. */
export class Database extends Scope {
  readonly context: SharedContext;
  readonly committed: Committed;
  readonly turn: Turn;
  readonly #replica: Replica | undefined;
  /** Counts the commits since it was opened. */
  revision = 0;
  #sessions = 0;
  /** The oldest comes first. With each, what lets go of the blobs that it holds. */
  readonly #snapshots = new Map<Snapshot, (() => void)[]>();

  constructor(
    engine: Engine,
    readonly name: string,
    readonly folder: string,
    closed: () => void,
    /** Why it can only be read; or what makes it a replica. */
    source?: UserError | Replica,
  ) {
    super("database", engine, engine.memory.budget);
    this.context = { registry: engine.registry, memory: this.memory };
    this.committed = new Committed(folder, engine.memory.cache, source);
    this.#replica = source instanceof UserError ? undefined : source;
    this.turn = this.#replica?.turn ?? new Turn();
    this.atEnd(closed);
    this.atEnd(() => this.committed.close());
  }

  enter(): void {
    this.#sessions++;
  }

  /** The last session to leave closes it. */
  leave(): void {
    if (--this.#sessions === 0) this.end();
  }

  /** No snapshot is older. */
  get oldestRevision(): number {
    const [oldest = this] = this.#snapshots.keys();
    return oldest.revision;
  }

  snapshot(): Snapshot {
    if (this.#snapshots.size === 0) this.#replica?.catchUp();
    const snapshot: Snapshot = {
      revision: this.revision,
      replaced: new Overlay(),
      release: () => {
        const holds = this.#snapshots.get(snapshot) ?? [];
        this.#snapshots.delete(snapshot);
        for (const letGo of holds) letGo();
      },
    };
    this.#snapshots.set(snapshot, []);
    return snapshot;
  }

  /** For whoever has the turn. If it throws, nothing has changed. */
  commit(changes: Overlay): void {
    const { objects, types } = this.committed;
    for (const [{ replaced }, holds] of this.#snapshots) {
      for (const name of changes.objects.keys())
        if (!replaced.objects.has(name)) replaced.objects.set(name, this.#preserved(objects.get(name), holds));
      for (const name of changes.types.keys()) if (!replaced.types.has(name)) replaced.types.set(name, types.get(name));
    }
    this.committed.commit(changes);
    this.revision++;
  }

  /** For a replica, while no snapshot is open. */
  follow(changes: LogChanges): void {
    this.committed.follow(changes);
    this.revision++;
  }

  /** Reads the version's record, which a commit is about to overwrite, and holds its blobs. */
  #preserved(version: ObjectVersion | undefined, holds: (() => void)[]): ObjectVersion | undefined {
    try {
      for (const blob of version?.saved?.().blobs ?? []) holds.push(this.committed.blobs.hold(blob));
      return version;
    } catch (error) {
      // A damaged object can still be replaced; only a reader who asks for it fails.
      const saved = () => {
        throw error;
      };
      return version && { ...version, saved };
    }
  }
}
