import type { Session } from "../../core/host.ts";
import type { Context } from "../../core/index.ts";
import { waitForAll } from "../../psfs/node.ts";
import type { Cluster } from "./cluster.ts";
import { PieceLedger, pieceLedger } from "./ledger.ts";

/**
 * Removes the durable pieces that no flist refers to. It compares what the servers hold with what is referred to,
 * so it also finds what a crash left. No other process can be adding pieces, as the engine has the database to itself.
 */
export class Reclaimer {
  /** Stands in while no database is open: the folders of deleted ones must go then too. */
  readonly #withoutDatabase = new PieceLedger();

  constructor(
    private readonly master: Cluster,
    private readonly session: Session,
    private readonly livePieces: (context: Context) => Set<string>,
  ) {}

  /** Closing may have committed. */
  databaseClosing(): void {
    this.#currentLedger();
  }

  databaseDeleted(): void {
    this.#withoutDatabase.swept.clear();
    if (this.master.node.folder.wasUsed) this.#withoutDatabase.foundGarbage();
  }

  /** After each command. Servers are started for it only if this engine has made garbage. */
  reclaim(): void {
    const { master, session } = this;
    // The session sees changes that are not committed.
    if (session.inTransaction) return;
    const ledger = this.#currentLedger();
    const isDue = ledger.hasGarbage || (master.hasStarted && ledger.swept.size < master.size);
    // An flist that needs a missing algebra cannot tell its pieces.
    if (!isDue || session.hasUnusableObjects) return;
    ledger.hasGarbage = false;
    this.#removeUnneeded(ledger);
  }

  /** Removes all that the session's objects do not refer to. */
  sweep(): void {
    const { session } = this;
    if (session.hasUnusableObjects) return;
    const ledger = new PieceLedger();
    ledger.willKeep([...this.livePieces(session.context)]);
    this.#removeUnneeded(ledger);
  }

  #removeUnneeded(ledger: PieceLedger): void {
    const { master, session } = this;
    const servers = master
      .status()
      .flatMap(({ state }, i) => (state === "up" && !ledger.swept.has(i + 1) ? [i + 1] : []));
    const listings = waitForAll(servers.map((server) => master.node.ask(server, "list", {})));
    const existing = session.databaseNames();
    const removals = listings.map((listing, i) => {
      if ("unreachable" in listing) return undefined;
      const kept = listing.value.kept.filter((id) => !ledger.needs(id));
      const databases = listing.value.databases.filter((name) => !existing.includes(name));
      return master.node.ask(servers[i], "remove", { kept, databases });
    });
    for (const [i, removal] of removals.entries())
      if (removal && "value" in removal.wait()) ledger.swept.add(servers[i]);
  }

  #currentLedger(): PieceLedger {
    const { database, context } = this.session;
    if (!database) return this.#withoutDatabase;
    const ledger = database.use(pieceLedger);
    ledger.update(database, () => this.livePieces(context));
    return ledger;
  }
}
