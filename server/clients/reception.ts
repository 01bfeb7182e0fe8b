import type { Socket } from "node:net";
import { UserError } from "../../core/front.ts";
import { authenticate, type Encryption, greet } from "../access/login.ts";
import type { User, Users } from "../access/users.ts";
import { DEFAULT_DATABASE, type Engines } from "../scheduling/engines.ts";
import { Channel, gone } from "../wire/channel.ts";
import { Fatal, reportOf } from "../wire/failures.ts";
import { message, report } from "../wire/replies.ts";
import { Client } from "./client.ts";
import { Connection } from "./connection.ts";
import { ClientSession } from "./session.ts";
import { Settings } from "./settings.ts";

const MOST_MESSAGE_BYTES = 64 << 20;
/** Beyond so many that have not logged in, the oldest makes room. So those who never do keep nobody out. */
const MOST_STRANGERS = 256;

/** The settings in the `options` of a connection, as in `-c statement_timeout=5s`. */
const optionsIn = (text = ""): [string, string][] =>
  Array.from(text.matchAll(/(?:-c\s*|--)([\w.-]+)=((?:\\.|\S)*)/g), ([, name, value]) => [
    name.replaceAll("-", "_"),
    value.replace(/\\(.)/g, "$1"),
  ]);

/** Sees each connection through from its first byte to the end of its session. */
export class Reception {
  readonly #strangers = new Set<Channel>();
  readonly #visits = new Set<Promise<void>>();
  #lastId = 0;
  #closing: Fatal | undefined;

  constructor(
    private readonly engines: Engines,
    private readonly users: Users,
    private readonly encryption: Encryption | undefined,
    private readonly version: string,
  ) {}

  receive(socket: Socket): void {
    const channel = new Channel(socket, this.engines.limits.idleMs);
    const visit = this.#visit(channel, socket.remoteAddress)
      .then(
        () => channel.close(),
        (error) => this.#turnAway(channel, error),
      )
      .finally(() => this.#visits.delete(visit));
    this.#visits.add(visit);
  }

  async close(): Promise<void> {
    this.#closing = new Fatal("57P01", "terminating connection, since the server is shutting down");
    for (const channel of this.#strangers) this.#turnAway(channel, this.#closing);
    for (const session of this.engines.sessions.values()) session.terminate(this.#closing);
    await Promise.all(this.#visits);
  }

  #turnAway(channel: Channel, reason: unknown): void {
    if (!(reason instanceof UserError)) this.engines.warn(`a connection has failed: ${(reason as Error).stack}`);
    channel.close(report("FATAL", reportOf(reason)));
  }

  async #visit(channel: Channel, address: string | undefined): Promise<void> {
    const login = await this.#logIn(channel);
    if (!login) return;
    const { user, wishes } = login;
    const { engines } = this;
    const { sessions, limits, spool } = engines;
    const database = await this.#databaseFor(wishes.get("database") || user.name, user);
    if (this.#closing) throw this.#closing;
    if (engines.claims.has(database)) throw new Fatal("55006", `the database ${database} is being deleted or restored`);
    if (sessions.size >= limits.connections)
      throw new Fatal("53300", `too many clients: this server takes ${limits.connections}`);
    const settings = new Settings(limits, user.name, this.version);
    for (const [name, value] of [...wishes, ...optionsIn(wishes.get("options"))]) settings.wish(name, value);
    const terminate = (reason: Fatal) => {
      session.cancel(reason);
      this.#turnAway(channel, reason);
    };
    this.#lastId = (this.#lastId % (2 ** 31 - 1)) + 1;
    const session: ClientSession = new ClientSession(
      this.#lastId,
      user,
      database,
      settings,
      engines,
      terminate,
      address,
    );
    const client = new Client(session, channel, spool);
    sessions.set(session.id, session);
    channel.limit = MOST_MESSAGE_BYTES;
    channel.onLost = () => session.cancel(gone());
    channel.send(message("K", (out) => out.int32(session.id).int32(session.secret)));
    try {
      await new Connection(client).serve();
    } finally {
      client.closePortals(true);
      session.forget();
      sessions.delete(session.id);
    }
  }

  /** Undefined for a request to cancel, which gets no answer. */
  async #logIn(channel: Channel) {
    const [oldest] = this.#strangers;
    if (this.#strangers.size >= MOST_STRANGERS && this.#strangers.delete(oldest))
      this.#turnAway(oldest, new Fatal("53300", "too many clients are logging in"));
    const late = () => this.#turnAway(channel, new Fatal("57014", "the time to log in is over"));
    const timer = setTimeout(late, this.engines.limits.loginMs);
    this.#strangers.add(channel);
    try {
      const greeting = await greet(channel, this.encryption);
      if (greeting.kind === "login")
        return { wishes: greeting.wishes, user: await authenticate(channel, greeting.name, this.users) };
      const session = this.engines.sessions.get(greeting.id);
      if (session?.secret === greeting.secret) session.cancel();
      return undefined;
    } finally {
      clearTimeout(timer);
      this.#strangers.delete(channel);
    }
  }

  /** Clients that are given no database ask for `postgres`, or for one that is named after their user. */
  async #databaseFor(wanted: string, user: User): Promise<string> {
    const names = wanted === "postgres" || wanted === user.name ? [wanted, DEFAULT_DATABASE] : [wanted];
    const found = await this.engines.findDatabase(names.map((name) => name.toUpperCase()));
    if (found) return found;
    throw new Fatal("3D000", `database "${wanted}" does not exist`, "connect to terzo, and run: list databases");
  }
}
