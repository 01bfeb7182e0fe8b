// The databases as a lane sees them: copies of the hub's catalogs, which follow its commits.

import { UserError } from "../errors.ts";
import { requireWriter } from "../scopes/access.ts";
import type { Engine } from "../scopes/engine.ts";
import { type ByteSource, DamagedData, memorySource } from "../storage/bytes/source.ts";
import { type Changes, namesIn, Records, type Section } from "../storage/catalog/catalog.ts";
import { applyChanges } from "../storage/catalog/committed.ts";
import type { LogChanges } from "../storage/catalog/log.ts";
import { Database } from "../storage/database.ts";
import { Home } from "../storage/home.ts";
import { Turn } from "../storage/turn.ts";
import type { Bridge } from "../threads/bridge.ts";
import { compacted, type DatabaseNews, type HubCalls } from "./protocol.ts";

/** Whoever hands the lane its commands also says which of them may write. Its calls block. */
export interface Arbiter {
  /** Whether the running command has the turn to write to the database. */
  hasTurn(database: string): boolean;
  /** Returns once it has, or throws. */
  awaitTurn(database: string): void;
  /** Gives it the turn, and keeps all other users out of the database until it ends. False if there are some. */
  claim(database: string): boolean;
}

export interface ReplicaHost {
  readonly hub: Bridge<HubCalls>;
  readonly arbiter: Arbiter;
  /** Brings all replicas up to the last commit, and keeps what that refers to until the command ends. */
  catchUp(): void;
  discard(database: string, blob: string): void;
}

class CopiedRecords extends Records {
  readonly isVersion1 = false;
  readonly #records = new Map<string, Uint8Array>();

  constructor(
    private readonly database: string,
    private readonly hub: Bridge<HubCalls>,
  ) {
    super();
    this.follow(hub.call("open", database));
  }

  /** The hub has removed what a crash left. */
  verify(): boolean {
    return false;
  }

  names(section: Section): string[] {
    return namesIn(this.#records, section).sort();
  }

  bytes(section: Section, name: string): ByteSource {
    const description = `the record ${section}:${name} in the catalog of ${this.database}`;
    const bytes = this.#records.get(`${section}:${name}`);
    if (!bytes?.length) throw new DamagedData(description, "its checksum does not match", !bytes);
    return memorySource(bytes, description);
  }

  change({ records }: Changes): void {
    const changes = compacted(records);
    this.hub.call("commit", this.database, changes);
    this.follow(changes);
  }

  follow(changes: LogChanges): void {
    applyChanges(this.#records, changes);
  }

  close(): void {}
}

class LentTurn extends Turn {
  constructor(
    private readonly database: string,
    private readonly arbiter: Arbiter,
  ) {
    super();
  }

  override take(who: object): boolean {
    return this.arbiter.hasTurn(this.database) && super.take(who);
  }

  override async waitFor(): Promise<void> {
    if (!this.arbiter.hasTurn(this.database)) this.arbiter.awaitTurn(this.database);
  }
}

/** A replica stays open until its database is deleted. */
export class LaneHome extends Home {
  readonly #replicas = new Map<string, { readonly database: Database; readonly records: CopiedRecords }>();

  constructor(
    engine: Engine,
    path: string,
    private readonly host: ReplicaHost,
  ) {
    super(engine, path);
  }

  override createDatabase(name: string): void {
    requireWriter("create a database");
    this.host.hub.call("create", name);
  }

  override deleteDatabase(name: string): void {
    this.requireUnused(name, "deleted");
    this.host.hub.call("delete", name);
  }

  override requireUnused(name: string, purpose: "deleted" | "restored"): void {
    requireWriter("delete or restore a database");
    if (this.host.arbiter.claim(name)) return;
    throw new UserError(`the database ${name} is open in another session, so it cannot be ${purpose}`, {
      hint: "every session must close it first",
      code: "55006",
    });
  }

  override openDatabase(name: string): Database {
    this.host.catchUp();
    const replica = this.#replicas.get(name) ?? this.#copy(name);
    this.#replicas.set(name, replica);
    replica.database.enter();
    return replica.database;
  }

  /** False once it has been deleted. */
  isCurrent(database: Database): boolean {
    return this.#replicas.get(database.name)?.database === database;
  }

  /** No snapshot of that database may be open. */
  follow(news: DatabaseNews): void {
    const replica = this.#replicas.get(news.database);
    if (!replica) return;
    if (news.kind === "commit") {
      replica.records.follow(news.changes);
      replica.database.follow(news.changes);
    } else {
      this.#replicas.delete(news.database);
      replica.database.leave();
    }
  }

  #copy(name: string) {
    const { host } = this;
    const records = new CopiedRecords(name, host.hub);
    const database = new Database(this.engine, name, this.folderOf(name), () => {}, {
      records,
      turn: new LentTurn(name, host.arbiter),
      catchUp: () => host.catchUp(),
      discard: (blob) => host.discard(name, blob),
    });
    database.enter();
    return { database, records };
  }
}
