// A lane: runs one command at a time, for any session.

import type { MessagePort } from "node:worker_threads";
import { livePieces } from "../../algebras/hadoop/index.ts";
import { createSession } from "../../api/wiring.ts";
import { attachServers, sweepPieces } from "../../cluster/master/attach.ts";
import {
  Bridge,
  type Completion,
  type Engine,
  Lane,
  type Result,
  restrictTo,
  type Session,
  statefulCallCount,
  toPlainError,
} from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import { serverFacts } from "../../optimizer/pg-catalog/facts.ts";
import { PG_TYPES, pgTypeFor } from "../../optimizer/pg-catalog/types.ts";
import { failure } from "../wire/failures.ts";
import { commandComplete, NO_DATA, report, rowDescription, tagOf } from "../wire/replies.ts";
import { copyIn } from "./copy-in.ts";
import { parameterOptions } from "./decoders.ts";
import { Outbox } from "./outbox.ts";
import type { Delivery, Description, LaneSetup, MainCalls, Parameters, Reply, Request, ToLane } from "./protocol.ts";
import { copyRows, sendRows } from "./rows.ts";
import { LaneSessions } from "./sessions.ts";
import { columnsOf, tabular } from "./tabular.ts";
import { Vigil } from "./vigil.ts";

/** Ends an attempt at a command, which then waits for the turn to write without holding a lane. */
class WantsTurn extends Error {}

const NO_ACCESS = { readOnly: true };

export class Executor {
  readonly #lane: Lane;
  readonly #main: Bridge<MainCalls>;
  readonly #outbox: Outbox;
  readonly #sessions = new LaneSessions(() => this.#open());
  readonly #vigil = new Vigil();
  #turn: string | undefined;
  /** How many commands within the running one have ended. */
  #ended = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: Engine,
    private readonly setup: LaneSetup,
    private readonly port: MessagePort,
  ) {
    const main = new Bridge<MainCalls>(setup.main);
    [this.#main, this.#outbox] = [main, new Outbox(port, setup)];
    this.#lane = new Lane(engine, setup.link, {
      hasTurn: (database) => this.#turn === database,
      awaitTurn: (database) => {
        // The attempt that found out counts too.
        const mayLeave = this.#ended <= 1 && !this.#outbox.hasSpoken;
        this.#turn = undefined;
        if (!main.call("awaitTurn", database, mayLeave)) throw new WantsTurn(database);
        this.#turn = database;
      },
      claim: (database) => {
        this.#turn = main.call("claim", database) ? database : undefined;
        return this.#turn !== undefined;
      },
    });
    attachServers(engine, setup.options.home, setup.cluster);
    restrictTo(NO_ACCESS);
  }

  hear(message: ToLane): void {
    this.#queue = this.#queue.then(() => this.#handle(message));
  }

  async #handle(message: ToLane): Promise<void> {
    if (message === "close") {
      await this.#sessions.close();
      this.#lane.rest();
      this.engine.end();
      return process.exit();
    }
    this.#lane.work();
    if ("forget" in message) await this.#sessions.release(message.forget, true);
    else if ("rollBack" in message) await this.#sessions.release(message.rollBack);
    else if ("savepoint" in message) this.#sessions.ownedBy(message.of)?.savepoint(message.action, message.savepoint);
    else {
      this.#vigil.heardFrom(message.session);
      const reply = await this.#answer(message);
      this.port.postMessage(reply);
      this.#vigil.answered();
      if (!reply.inTransaction || this.#turn === undefined) await this.#sessions.release(message.session);
    }
    this.#lane.rest();
  }

  async #answer(request: Request): Promise<Reply> {
    const held = this.#sessions.take(request);
    const { session } = held;
    const statefulCalls = statefulCallCount();
    let outcome: Partial<Reply>;
    let isSeated = false;
    [this.#turn, this.#ended] = [request.turn, 0];
    restrictTo(request.access);
    try {
      const isCurrent = session.database && this.#lane.isCurrent(session.database);
      if (!isCurrent || session.databaseName !== request.database) session.moveTo(request.database);
      session.inTransaction = request.inTransaction;
      isSeated = true;
      outcome = await this.#work(request, session);
    } catch (error) {
      const waits = error instanceof WantsTurn;
      if (waits) this.#outbox.buffer.at = 0;
      else if (!request.hasSavepoints) session.rollBack();
      outcome = waits ? { wantsTurn: error.message } : { error: toPlainError(error) };
    } finally {
      restrictTo(NO_ACCESS);
    }
    held.isStateful ||= statefulCallCount() > statefulCalls || !session.rewrites;
    return {
      ...outcome,
      last: this.#outbox.finish(),
      database: isSeated ? session.databaseName : request.database,
      inTransaction: session.inTransaction,
      isStateful: held.isStateful,
    };
  }

  #open(): Session {
    const notice = (severity: "WARNING" | "NOTICE", code: string) => (message: string) =>
      this.#outbox.addNow(report(severity, { code, message }));
    const console = { print: notice("NOTICE", "00000"), warn: notice("WARNING", "01000"), progress() {} };
    const { encoding } = this.setup.options;
    const session = createSession(this.engine, { encoding, console, cancel: this.#main.cancel, isServed: true });
    session.provide(serverFacts, () => () => this.#main.call("facts"));
    session.listen({ commandEnded: () => this.#ended++ });
    return session;
  }

  async #work({ work, access }: Request, session: Session): Promise<Partial<Reply>> {
    switch (work.kind) {
      case "run":
        return this.#run(session, work.text, work.parameters, work.delivery);
      case "describe":
        return { description: await describe(session, work.text, work.parameters) };
      case "copy":
        return copyIn(session, work, access.upload as string);
      case "commit":
        return session.run("commit transaction");
      case "sweep":
        await session.inQuery(() => sweepPieces(session, livePieces));
        return {};
    }
  }

  async #run(session: Session, text: string, given: Parameters | undefined, delivery: Delivery): Promise<Completion> {
    const { context } = session;
    const outbox = this.#outbox;
    let rows: number | undefined;
    const result = (found: Result): void => {
      rows = this.#deliver(found, delivery, context);
    };
    let hasWarned = false;
    const innerResult = (found: Result): void => {
      if (delivery.kind === "simple")
        outbox.addNow(commandComplete(tagOf("SELECT", this.#deliver(found, delivery, context))));
      else if (!hasWarned)
        context.console.warn("the results within a loop or sequence are sent only for a simple query");
      hasWarned = true;
    };
    const innerFailure = (error: unknown) => context.console.warn((error as UserError).message);
    const completion = await session.run(text, {
      ...(given && parameterOptions(given)),
      result,
      innerResult,
      innerFailure,
    });
    if (rows === undefined && delivery.kind === "portal" && delivery.describes) outbox.add(NO_DATA);
    if (delivery.kind !== "copy") return { command: completion.command, rows: completion.rows ?? rows };
    if (rows === undefined) throw new UserError("the command of a copy must give rows", { code: "0A000" });
    return { command: "COPY", rows };
  }

  /** Gives the number of rows. */
  #deliver(result: Result, delivery: Delivery, context: Context): number {
    const [table, outbox] = [tabular(result, context), this.#outbox];
    const { columns, count } = table;
    if (delivery.kind === "copy") {
      copyRows(table, delivery.format, outbox, context);
      return count;
    }
    const { formats, describes, promised } = delivery.kind === "portal" ? delivery : SIMPLE;
    if (promised !== undefined && promised !== columns.map(({ oid }) => oid).join())
      throw failure("0A000", "cached plan must not change result type", "prepare the statement again");
    if (formats.length > 1 && formats.length !== columns.length)
      throw failure("08P01", `there are ${formats.length} formats for ${columns.length} columns`);
    if (describes) outbox.add(rowDescription(columns, formats));
    sendRows(table, formats, outbox, context);
    return count;
  }
}

const SIMPLE = { formats: [], describes: true, promised: undefined };

async function describe(session: Session, text: string, given: Parameters = { oids: [] }): Promise<Description> {
  const { shape, parameterTypes } = await session.describe(text, parameterOptions(given));
  const inferred = parameterTypes.map((type) => {
    const item = /^vector\((.*)\)$/.exec(type)?.[1];
    return item === undefined ? pgTypeFor(type).oid : pgTypeFor(item).array;
  });
  const length = Math.max(inferred.length, given.oids.length);
  const oids = Array.from({ length }, (_, i) => given.oids[i] || inferred[i] || PG_TYPES.text.oid);
  return {
    oids,
    columns: shape && columnsOf(shape, session.context).map(({ name, oid, size }) => ({ name, oid, size })),
  };
}
