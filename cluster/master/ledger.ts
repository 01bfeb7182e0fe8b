import type { Database } from "../../core/host.ts";
import { service } from "../../core/index.ts";

/** Which durable pieces a database still needs, and which servers may hold others. */
export class PieceLedger {
  /** The servers that were swept since the database was opened or a piece became garbage. */
  readonly swept = new Set<number>();
  hasGarbage = false;
  /** What the last commit refers to. */
  #live = new Set<string>();
  #revision: number | undefined;
  /** Made durable by the writer, who may yet commit. */
  readonly #pending = new Set<string>();
  /** Snapshots before the given revision may still read them. */
  readonly #retired = new Map<string, number>();

  willKeep(ids: readonly string[]): void {
    for (const id of ids) this.#pending.add(id);
  }

  needs(id: string): boolean {
    return this.#live.has(id) || this.#pending.has(id) || this.#retired.has(id);
  }

  /** Must see every commit. `livePieces` gives those of the last. */
  update({ revision, oldestRevision, turn }: Database, livePieces: () => Set<string>): void {
    const before = this.#live;
    if (revision !== this.#revision) {
      this.#live = livePieces();
      this.#revision = revision;
      for (const id of before) if (!this.#live.has(id)) this.#retired.set(id, revision);
    }
    if (turn.isFree || before !== this.#live) {
      for (const id of this.#pending) if (!this.#live.has(id)) this.#retired.set(id, revision);
      this.#pending.clear();
    }
    for (const [id, since] of this.#retired) {
      if (since > oldestRevision) continue;
      this.#retired.delete(id);
      this.foundGarbage();
    }
  }

  foundGarbage(): void {
    this.hasGarbage = true;
    this.swept.clear();
  }
}

export const pieceLedger = service("durable pieces", () => new PieceLedger(), { scope: "database" });
