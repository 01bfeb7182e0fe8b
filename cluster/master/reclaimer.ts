import type { Session } from "../../core/host.ts";
import type { Context } from "../../core/index.ts";
import { waitForAll } from "../../psfs/node.ts";
import type { Cluster } from "./cluster.ts";

/**
 * Removes the durable pieces that no flist refers to. It compares what the servers hold with what is referred to,
 * so it also finds what a crash left. No other process can be adding pieces, as it has the database to itself.
 */
export class Reclaimer {
  /** What the open database referred to when last looked at. */
  #live = new Set<string>();
  #revision: unknown;
  /** The servers that have not been swept since the database was opened or something became garbage. */
  #unswept = new Set<number>();
  #hasGarbage = false;

  constructor(
    private readonly master: Cluster,
    private readonly session: Session,
    private readonly livePieces: (context: Context) => Set<string>,
  ) {}

  databaseOpened(): void {
    this.#live = new Set();
    this.#revision = undefined;
    this.master.kept.clear();
    this.#markUnswept();
  }

  databaseDeleted(): void {
    this.#hasGarbage = this.master.node.folder.wasUsed;
    this.#markUnswept();
  }

  /** After each command. Servers are started for it only if this session has made garbage. */
  reclaim(): void {
    const { master, session } = this;
    // Aborting a transaction brings flists back.
    if (session.inTransaction) return;
    if (session.databaseName !== undefined) this.#look();
    const isDue = this.#hasGarbage || (master.hasStarted && this.#unswept.size > 0);
    // An flist that needs a missing algebra cannot tell its pieces.
    if (!isDue || session.hasUnusableObjects) return;
    this.#hasGarbage = false;
    const servers = master
      .status()
      .flatMap(({ state }, i) => (state === "up" && this.#unswept.has(i + 1) ? [i + 1] : []));
    const listings = waitForAll(servers.map((server) => master.node.ask(server, "list", {})));
    const existing = session.databaseNames();
    const removals = listings.map((listing, i) => {
      if ("unreachable" in listing) return undefined;
      const kept = listing.value.kept.filter((id) => !this.#live.has(id));
      const databases = listing.value.databases.filter((name) => !existing.includes(name));
      return master.node.ask(servers[i], "remove", { kept, databases });
    });
    for (const [i, removal] of removals.entries())
      if (removal && "value" in removal.wait()) this.#unswept.delete(servers[i]);
  }

  #look(): void {
    const { master, session } = this;
    if (session.revision === this.#revision && master.kept.size === 0) return;
    const live = this.livePieces(session.context);
    if ([...this.#live, ...master.kept].some((id) => !live.has(id))) {
      this.#hasGarbage = true;
      this.#markUnswept();
    }
    this.#live = live;
    this.#revision = session.revision;
    master.kept.clear();
  }

  #markUnswept(): void {
    this.#unswept = new Set(Array.from({ length: this.master.size }, (_, i) => i + 1));
  }
}
