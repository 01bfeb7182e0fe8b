import type { Session } from "../../core/host.ts";
import type { Request } from "./protocol.ts";

interface Held {
  readonly session: Session;
  /** Its kept plans were checked for this kind of access. */
  readonly readOnly: boolean;
  /** The client that it has last worked for. */
  client: number;
  isStateful: boolean;
}

const keyOf = (readOnly: boolean, database: string | undefined): string => `${readOnly} ${database}`;

/**
 * The engine's sessions in one lane. A client has one to itself only while it has changes or state there. Otherwise
 * all use the same, and so each other's plans and loaded objects.
 */
export class LaneSessions {
  readonly #owned = new Map<number, Held>();
  readonly #shared = new Map<string, Held>();

  constructor(private readonly open: () => Session) {}

  ownedBy(client: number): Session | undefined {
    return this.#owned.get(client)?.session;
  }

  /** It is the client's until `release`. */
  take({ session: client, database, access: { readOnly } }: Request): Held {
    const key = keyOf(readOnly, database);
    const held = this.#owned.get(client) ??
      this.#shared.get(key) ?? { session: this.open(), readOnly, client, isStateful: false };
    if (this.#shared.get(key) === held) this.#shared.delete(key);
    if (held.client !== client) held.session.forgetHistory();
    held.client = client;
    this.#owned.set(client, held);
    return held;
  }

  /** Whatever has not been committed is lost. A session with state stays, unless it `isOver`. */
  async release(client: number, isOver = false): Promise<void> {
    const held = this.#owned.get(client);
    if (!held) return;
    const { session, readOnly, isStateful } = held;
    if (session.inTransaction) session.rollBack();
    if (isStateful && !isOver) return;
    this.#owned.delete(client);
    const key = keyOf(readOnly, session.databaseName);
    if (isStateful || this.#shared.has(key)) await session.close();
    else this.#shared.set(key, held);
  }

  async close(): Promise<void> {
    for (const client of this.#owned.keys()) await this.release(client, true);
    for (const { session } of this.#shared.values()) await session.close();
  }
}
