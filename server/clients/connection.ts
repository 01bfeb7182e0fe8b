// The messages of a client that has logged in.

import type { Description, Parameters, Value } from "../lane/protocol.ts";
import type { Message } from "../wire/channel.ts";
import { Fatal, failure, reportOf, violation } from "../wire/failures.ts";
import { decodeText, type Fields } from "../wire/fields.ts";
import * as replies from "../wire/replies.ts";
import type { Client, Portal, Statement } from "./client.ts";
import { ownCommand } from "./own-commands.ts";
import { Running } from "./portal.ts";
import { commandsIn, type Located } from "./splitting.ts";

const typesOf = ({ columns }: Description): string => columns?.map(({ oid }) => oid).join() ?? "";

function formatsIn(fields: Fields): number[] {
  const formats = fields.list(() => fields.uint16());
  if (formats.some((format) => format > 1)) throw failure("22023", "a format is 0 for text or 1 for binary");
  return formats;
}

export class Connection {
  /** The command to which the places in an error refer. */
  #current: Pick<Statement, "source" | "command"> | undefined;
  /** After an error, the extended protocol's messages are dropped until the next Sync. */
  #isSkipping = false;

  constructor(private readonly client: Client) {}

  /** Returns when the client takes leave. Throws what ends the connection otherwise. */
  async serve(): Promise<void> {
    const { channel } = this.client;
    this.#ready();
    for (;;) {
      const message = channel.poll() ?? (await channel.read());
      if (message.letter === "X") return;
      if (this.#isSkipping && message.letter !== "S") continue;
      try {
        const work = this.#handle(message);
        if (work) await work;
      } catch (error) {
        if (error instanceof Fatal) throw error;
        this.#fail(error);
        this.#isSkipping = !"QSF".includes(message.letter);
        if (!this.#isSkipping) this.#ready();
      }
      if (channel.isFull) await channel.drained();
    }
  }

  #handle({ letter, fields }: Message): Promise<void> | void {
    switch (letter) {
      case "Q":
        return this.#query(fields);
      case "P":
        return this.#parse(fields);
      case "B":
        return this.#bind(fields);
      case "D":
        return this.#describe(fields);
      case "E":
        return this.#executeMessage(fields, false);
      case "C":
        return this.#close(fields);
      case "S":
        return this.#sync();
      case "H":
        return this.client.channel.flush();
      case "F":
        throw failure("0A000", "calls of functions by their number are not supported");
      // The rest of a copy that has failed.
      case "d":
      case "c":
      case "f":
        return;
      default:
        throw violation(`there is no message of type ${letter.charCodeAt(0)}`);
    }
  }

  #fail(error: unknown): void {
    const { session, channel } = this.client;
    const { source, command } = this.#current ?? {};
    channel.send(replies.report("ERROR", reportOf(error, source, command?.offset)));
    session.rollBack(true);
    if (session.savepoints.isEmpty) this.client.closePortals();
  }

  #ready(): void {
    const { session, channel } = this.client;
    if (session.transaction === "none") {
      this.client.closePortals();
      session.settings.endTransaction();
    }
    for (const [name, value] of session.settings.takeNews()) channel.send(replies.parameterStatus(name, value));
    channel.send(replies.READY[session.transaction === "none" ? "I" : session.transaction === "failed" ? "E" : "T"]);
    channel.flush();
    this.#current = undefined;
    session.rest();
  }

  #sync(): Promise<void> | void {
    const { session } = this.client;
    this.#isSkipping = false;
    return session.transaction === "implicit" ? session.commit().then(() => this.#ready()) : this.#ready();
  }

  async #statementOf(source: string, command: Located | undefined, oids: readonly number[] = []): Promise<Statement> {
    this.#current = { source, command };
    return { source, command, own: command && (await ownCommand(command.text)), oids };
  }

  /** Unless it `isLast` before a Sync, the command shares an implicit transaction with those after it. */
  #start(statement: Statement, isLast: boolean): void {
    const { session } = this.client;
    this.#admit(statement);
    if (!isLast && session.transaction === "none") session.begin("implicit");
  }

  #admit(statement: Statement): void {
    const { session } = this.client;
    this.#current = statement;
    session.started(statement.command?.text ?? "");
    session.checkCancelled();
    if (session.transaction === "failed" && statement.command && !statement.own?.endsTransaction)
      throw failure("25P02", "current transaction is aborted, commands ignored until end of transaction block");
  }

  async #query(fields: Fields): Promise<void> {
    const { client } = this;
    const { session, channel } = client;
    const source = fields.cString();
    fields.end();
    client.closeStatement("");
    client.closePortal("");
    const commands = commandsIn(source);
    let next = commands.next();
    if (next.done) channel.send(replies.EMPTY_QUERY);
    while (!next.done) {
      const command = next.value;
      next = commands.next();
      const statement = await this.#statementOf(source, command);
      const { own } = statement;
      this.#start(statement, next.done === true);
      const description = own?.describe?.(client, []);
      if (description) channel.send(description);
      const tag = await (own?.run(client, undefined) ??
        Running.of(session, channel, command.text, { kind: "simple" }).execute());
      // So that a commit which fails is heard of instead.
      if (next.done && session.transaction === "implicit") await session.commit();
      channel.send(replies.commandComplete(tag as string));
      if (channel.isFull) await channel.drained();
    }
    await this.#sync();
  }

  async #parse(fields: Fields): Promise<void> {
    const [name, source] = [fields.cString(), fields.cString()];
    const oids = fields.list(() => fields.int32());
    fields.end();
    const [command, second] = commandsIn(source);
    if (second) throw failure("42601", "cannot insert multiple commands into a prepared statement");
    this.client.addStatement(name, await this.#statementOf(source, command, oids));
    this.client.channel.send(replies.PARSED);
  }

  #bind(fields: Fields): void {
    const [name, statementName] = [fields.cString(), fields.cString()];
    const given = formatsIn(fields);
    const values = fields.list((i): Value => {
      const length = fields.int32();
      if (length === -1) return undefined;
      const bytes = fields.bytes(length);
      return replies.isBinary(given, i) ? new Uint8Array(bytes) : decodeText(bytes);
    });
    const formats = formatsIn(fields);
    fields.end();
    if (given.length > 1 && given.length !== values.length)
      throw failure("08P01", `there are ${given.length} formats for ${values.length} parameters`);
    const statement = this.client.statement(statementName);
    const typeAt = (i: number) => (values[i] instanceof Uint8Array && statement.description?.oids[i]) || 0;
    const oids = values.map((_, i) => statement.oids[i] || typeAt(i));
    this.client.addPortal(name, { statement, parameters: { oids, values }, formats });
    this.client.channel.send(replies.BOUND);
  }

  async #describe(fields: Fields): Promise<void> {
    const { client } = this;
    const { channel } = client;
    const [kind, name] = [fields.letter(), fields.cString()];
    fields.end();
    if (kind === "S") {
      const statement = client.statement(name);
      const headings = await this.#headings({ statement, parameters: { oids: statement.oids }, formats: [] });
      channel.send(replies.parameterDescription(statement.description?.oids ?? statement.oids));
      return channel.send(headings);
    }
    if (kind !== "P") throw violation("only a statement or a portal can be described");
    const portal = client.portal(name);
    // Most clients ask just before they execute it, and the result then tells its own columns.
    const isExecuted = !portal.running && !portal.statement.own && channel.nextLetter === "E";
    if (isExecuted && portal.statement.command && channel.peek()?.cString() === name)
      return this.#executeMessage((channel.poll() as Message).fields, true);
    channel.send(portal.running?.description ?? (await this.#headings(portal)));
  }

  async #headings({ statement, parameters, formats }: Portal): Promise<Buffer> {
    const { own, command } = statement;
    if (own || !command) return own?.describe?.(this.client, formats) ?? replies.NO_DATA;
    this.#admit(statement);
    const { description } = await this.client.session.run({ kind: "describe", text: command.text, parameters });
    if (!parameters?.values) statement.description = description;
    return description?.columns ? replies.rowDescription(description.columns, formats) : replies.NO_DATA;
  }

  async #executeMessage(fields: Fields, describes: boolean): Promise<void> {
    const { client } = this;
    const { session, channel } = client;
    const [name, most] = [fields.cString(), fields.int32()];
    fields.end();
    const portal = client.portal(name);
    const { statement, parameters, formats } = portal;
    const { own, command, description } = statement;
    if (!command) return channel.send(replies.EMPTY_QUERY);
    this.#start(statement, channel.nextLetter === "S");
    if (own && !portal.running) {
      portal.tag ??= await own.run(client, parameters);
      return channel.send(replies.commandComplete(portal.tag));
    }
    const promised = describes || !description ? undefined : typesOf(description);
    const delivery = { kind: "portal", formats, describes, promised } as const;
    portal.running ??= Running.of(session, channel, command.text, delivery, parameters as Parameters);
    const tag = await portal.running.execute(most > 0 ? most : Infinity);
    channel.send(tag === undefined ? replies.SUSPENDED : replies.commandComplete(tag));
  }

  #close(fields: Fields): void {
    const [kind, name] = [fields.letter(), fields.cString()];
    fields.end();
    if (kind === "S") this.client.closeStatement(name);
    else if (kind === "P") this.client.closePortal(name);
    else throw violation("only a statement or a portal can be closed");
    this.client.channel.send(replies.CLOSED);
  }
}
