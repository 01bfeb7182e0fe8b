// The executor's half of the API; connection.ts is the program's.

import {
  Bridge,
  type BridgeEnd,
  type CancelFlag,
  Cancelled,
  type ParameterOptions,
  type Result,
  rowsFromPlain,
  rowsOf,
  rowToPlain,
  type Session,
  valueToPlain,
} from "../../core/host.ts";
import { type Context, describeType, streamOfRows, UserError } from "../../core/index.ts";
import type { EngineSetup } from "../start-session.ts";
import { openSession } from "../wiring.ts";
import { plainForm } from "./geometries.ts";
import type { PlainRow, QueryOptions } from "./types.ts";

const ROWS_PER_MESSAGE = 1024;

export interface ProgramHandlers {
  print(line: string): void;
  warn(message: string): void;
  /** False if the program wants no more. */
  takeRows(rows: readonly PlainRow[]): Promise<boolean>;
  /** Undefined after the last. */
  giveRows(): Promise<unknown[] | undefined>;
}

interface CommandRequest extends ParameterOptions {
  readonly kind: "run" | "rows";
  readonly command: string;
  readonly geometries?: QueryOptions["geometries"];
}

export type ProgramRequest =
  | { readonly kind: "use"; readonly name: string }
  /** With `rows`, the result goes to `takeRows`. */
  | CommandRequest
  | { readonly kind: "load"; readonly name: string; readonly attributes: Readonly<Record<string, string>> };

/** Calls, not notifications: what a command prints arrives before its result. */
const programConsole = (bridge: Bridge<ProgramHandlers>): Context["console"] => ({
  print: (line) => bridge.call("print", line),
  warn(message) {
    try {
      bridge.call("warn", message);
    } catch (error) {
      if (!(error instanceof Cancelled)) throw error;
    }
  },
  progress() {},
});

export class ServedProgram {
  readonly #cancel: CancelFlag;
  #bridge!: Bridge<ProgramHandlers>;
  #session!: Session;

  constructor(cancel: CancelFlag) {
    this.#cancel = cancel;
  }

  async open(setup: EngineSetup, end: BridgeEnd): Promise<void> {
    this.#bridge = new Bridge(end);
    this.#session = await openSession(setup, programConsole(this.#bridge), this.#cancel);
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  async serve(request: ProgramRequest): Promise<unknown> {
    const session = this.#session;
    if (request.kind === "use") return this.#use(session, request.name);
    if (request.kind === "load") return this.#load(session, request.name, request.attributes);
    return this.#run(session, request);
  }

  async #use(session: Session, name: string): Promise<void> {
    if (!/^[A-Za-z]\w*$/.test(name)) throw new UserError(`"${name}" cannot name a database`);
    if (!session.databaseNames().includes(name.toUpperCase())) await session.run(`create database ${name}`);
    await session.run(`open database ${name}`);
  }

  async #run(session: Session, { kind, command, params, types, geometries }: CommandRequest): Promise<unknown> {
    if (typeof command !== "string") throw new UserError("a command is a string");
    const { context } = session;
    const toPlain = plainForm(geometries);
    let plain: unknown;
    const result = (result: Result): void => {
      if (kind === "rows") this.#send(plainRows(result, context, toPlain));
      else if (result.kind === "value") plain = valueToPlain(result, context, toPlain);
      else if (result.kind !== "sequence") plain = result.kind === "text" ? result.text : result.rows;
    };
    const changed = (rows: number): void => {
      plain = rows;
    };
    await session.run(command.replace(/;\s*$/, ""), { params, types, result, changed, innerResult: result });
    return plain;
  }

  #load(session: Session, name: string, attributes: Readonly<Record<string, string>>): Promise<number> {
    const fields = Object.entries(attributes ?? {}).map(([attribute, type]) => {
      if (typeof type === "string") return [attribute, type];
      throw new UserError(`the type of ${attribute} must be a name, such as "int"`);
    });
    return session.createRelation(name, ["rel", ["tuple", fields]], (schema) =>
      streamOfRows(schema, rowsFromPlain(schema, this.#received())),
    );
  }

  #send(rows: Iterable<PlainRow>): void {
    const chunk: PlainRow[] = [];
    for (const row of rows) {
      if (chunk.push(row) === ROWS_PER_MESSAGE && !this.#bridge.call("takeRows", chunk.splice(0))) return;
    }
    this.#bridge.call("takeRows", chunk);
  }

  *#received(): Generator<unknown> {
    for (let rows = this.#bridge.call("giveRows"); rows; rows = this.#bridge.call("giveRows")) yield* rows;
  }
}

function* plainRows(result: Result, context: Context, toPlain: ReturnType<typeof plainForm>): Generator<PlainRow> {
  if (result.kind === "inquiry") return yield* result.rows;
  const rows = result.kind === "value" ? rowsOf(result, context) : undefined;
  if (!rows) {
    const found = result.kind === "value" ? describeType(result.type) : "text";
    throw new UserError(`expected a relation, but the result is of type ${found}`, { hint: "run gives any result" });
  }
  for (const row of rows.read()) yield rowToPlain(rows.schema, row, toPlain);
}
