// What the commands of one connection work with.

import type { Description, Parameters } from "../lane/protocol.ts";
import type { Channel } from "../wire/channel.ts";
import { failure } from "../wire/failures.ts";
import { report } from "../wire/replies.ts";
import type { Running } from "./portal.ts";
import type { ClientSession } from "./session.ts";
import type { Located } from "./splitting.ts";

/** A command that the main thread carries out, since it is about the connection. */
export interface OwnCommand {
  /** It is taken in a transaction that has failed. */
  readonly endsTransaction?: boolean;
  /** The headings of its rows, as a message. */
  describe?(client: Client, formats: readonly number[]): Buffer | undefined;
  /** Sends its rows, if it has any, and gives its tag. */
  run(client: Client, parameters: Parameters | undefined): string | Promise<string>;
}

export interface Statement {
  /** As the client sent it. */
  readonly source: string;
  /** Missing if it holds none. */
  readonly command: Located | undefined;
  readonly own: OwnCommand | undefined;
  readonly oids: readonly number[];
  description?: Description;
}

/** A statement with its parameters, or a cursor. */
export interface Portal {
  readonly statement: Statement;
  readonly parameters?: Parameters | undefined;
  readonly formats: readonly number[];
  /** A cursor `with hold`. */
  readonly outlastsTransaction?: boolean;
  running?: Running | undefined;
  /** Of an own command that has run. */
  tag?: string;
}

const MOST_STATEMENTS = 10_000;
const MOST_PORTALS = 100;
/** For the texts and parameters of all of them. */
const MOST_KEPT_BYTES = 256 << 20;

const sizeOf = ({ statement, parameters }: Portal): number =>
  (parameters?.values ?? []).reduce((sum, value) => sum + (value?.length ?? 0), statement.source.length);

export class Client {
  readonly #statements = new Map<string, Statement>();
  readonly #portals = new Map<string, Portal>();
  #keptBytes = 0;

  constructor(
    readonly session: ClientSession,
    readonly channel: Channel,
    /** The folder for what it uploads. */
    readonly spool: string,
  ) {}

  warn(code: string, message: string): void {
    this.channel.send(report("WARNING", { code, message }));
  }

  statement(name: string): Statement {
    const found = this.#statements.get(name);
    if (found) return found;
    throw failure("26000", `prepared statement "${name}" does not exist`);
  }

  addStatement(name: string, statement: Statement): void {
    if (name === "") this.closeStatement(name);
    else if (this.#statements.has(name)) throw failure("42P05", `prepared statement "${name}" already exists`);
    this.#keep(this.#statements.size < MOST_STATEMENTS, name.length + statement.source.length, "prepared statements");
    this.#statements.set(name, statement);
  }

  closeStatement(name: string): void {
    const found = this.#statements.get(name);
    if (this.#statements.delete(name)) this.#keptBytes -= name.length + (found as Statement).source.length;
  }

  closeStatements(): void {
    for (const name of this.#statements.keys()) if (name !== "") this.closeStatement(name);
  }

  findPortal(name: string): Portal | undefined {
    return this.#portals.get(name);
  }

  portal(name: string): Portal {
    const found = this.#portals.get(name);
    if (found) return found;
    throw failure("34000", `cursor "${name}" does not exist`);
  }

  addPortal(name: string, portal: Portal): void {
    if (name === "") this.closePortal(name);
    else if (this.#portals.has(name)) throw failure("42P03", `cursor "${name}" already exists`);
    this.#keep(this.#portals.size < MOST_PORTALS, name.length + sizeOf(portal), "cursors");
    this.#portals.set(name, portal);
  }

  closePortal(name: string): void {
    const found = this.#portals.get(name);
    if (!found) return;
    this.#portals.delete(name);
    this.#keptBytes -= name.length + sizeOf(found);
    found.running?.close();
  }

  /** At the end of a transaction, those `with hold` stay. */
  closePortals(all = false): void {
    for (const [name, portal] of this.#portals) if (all || !portal.outlastsTransaction) this.closePortal(name);
  }

  #keep(hasPlace: boolean, bytes: number, what: string): void {
    if (!hasPlace || this.#keptBytes + bytes > MOST_KEPT_BYTES)
      throw failure("54000", `this connection holds too many ${what}`, "close some");
    this.#keptBytes += bytes;
  }
}
