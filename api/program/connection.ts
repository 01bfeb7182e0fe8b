// The program's half of the API; served-program.ts is the executor's.

import { resolve } from "node:path";
import { Cancelled, serveBridge, UserError } from "../../core/front.ts";
import { EngineThread } from "../engine-thread.ts";
import { type EngineOptions, homeFolder, LEAST_MEMORY, MOST_SERVERS, MOST_THREADS } from "../options.ts";
import { startSession } from "../start-session.ts";
import { visibleText } from "../terminal-text.ts";
import { Handover } from "./handover.ts";
import type { ProgramHandlers, ProgramRequest, ServedProgram } from "./served-program.ts";
import type { CommandOptions, Connection, OpenOptions, PlainRow, QueryOptions } from "./types.ts";

const ROWS_PER_MESSAGE = 4096;

function sessionOptions({
  home,
  servers,
  cluster,
  algebras = [],
  memory,
  threads,
  encoding = "utf-8",
}: OpenOptions): EngineOptions {
  const require = (holds: boolean, message: string): void => {
    if (!holds) throw new UserError(message);
  };
  const isCount = servers === undefined || (Number.isInteger(servers) && servers >= 1 && servers <= MOST_SERVERS);
  require(isCount, `servers must be a number from 1 to ${MOST_SERVERS}`);
  require(servers === undefined || cluster === undefined, "give either servers or cluster");
  require(memory === undefined || memory >= LEAST_MEMORY, `memory must be a number of bytes from ${LEAST_MEMORY} up`);
  const areThreads = threads === undefined || (Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS);
  require(areThreads, `threads must be a number from 1 to ${MOST_THREADS}`);
  const areNames = Array.isArray(algebras) && algebras.every((module) => typeof module === "string");
  require(areNames, "algebras must be an array of paths or package names: other threads and processes load them");
  return {
    home: homeFolder(home),
    servers,
    cluster: cluster && resolve(cluster),
    algebras,
    memory,
    threads,
    encoding: new TextDecoder(encoding).encoding,
  };
}

export async function connect(options: OpenOptions): Promise<Connection> {
  const connection = new ThreadConnection(sessionOptions(options));
  try {
    await connection.start(options);
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

class ThreadConnection implements Connection {
  readonly #executor: EngineThread<ServedProgram>;
  #endSession: (() => Promise<void>) | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;
  /** Set while `rows` or `load` is under way. Those wait for the program, which thus must not wait for them. */
  #transfer: { readonly stop: AbortController; handler?(rows: never): unknown } | undefined;

  constructor(private readonly options: EngineOptions) {
    // Some of a program's own flags, such as --input-type, would keep the thread from starting.
    this.#executor = new EngineThread(new URL("program-executor.js", import.meta.url), options.memory, []);
  }

  async start({
    database,
    print = (line) => console.log(visibleText(line)),
    warn = (line) => console.warn(visibleText(line)),
  }: OpenOptions): Promise<void> {
    const transfer = (rows?: unknown) => this.#transfer?.handler?.(rows as never);
    const handlers = { print, warn, takeRows: transfer, giveRows: transfer } as ProgramHandlers;
    const end = serveBridge(handlers, this.#executor.cancel);
    this.#endSession = await startSession(this.#executor, this.options, (setup, ports) =>
      this.#executor.call("open", [setup, end], [...ports, end.port]),
    );
    if (database !== undefined) await this.#ask({ kind: "use", name: database });
  }

  async run<T>(command: string, { signal, params, types, geometries }: QueryOptions = {}): Promise<T> {
    this.#checkFree();
    const request = { kind: "run", command, ...copied({ params, types, geometries }) } as const;
    return (await this.#inTurn([signal], () => this.#ask(request))) as T;
  }

  async *rows<T>(query: string, { signal, params, types, geometries }: QueryOptions = {}): AsyncGenerator<T> {
    const chunks = new Handover<readonly PlainRow[]>();
    const done = this.#startTransfer(
      { kind: "rows", command: query, ...copied({ params, types, geometries }) },
      (rows: PlainRow[]) => chunks.offer(rows),
      signal,
    );
    done.catch(() => {}).then(() => chunks.end());
    try {
      for (let rows = await chunks.take(); rows; rows = await chunks.take()) {
        for (const row of rows) {
          if (signal?.aborted || this.#closing) throw new Cancelled();
          yield row as T;
        }
      }
    } finally {
      chunks.end();
      await done.finally(() => this.#endTransfer());
    }
  }

  async load(
    name: string,
    attributes: Readonly<Record<string, string>>,
    rows: Iterable<object> | AsyncIterable<object>,
    { signal }: CommandOptions = {},
  ): Promise<number> {
    const chunks = chunksOf(rows);
    let failure: { readonly error: unknown } | undefined;
    const next = async () => {
      try {
        return (await chunks.next()).value;
      } catch (error) {
        failure = { error };
        throw error;
      }
    };
    const done = this.#startTransfer({ kind: "load", name, attributes }, next, signal);
    try {
      return (await done.finally(() => this.#endTransfer())) as number;
    } catch (error) {
      // Not awaited: the source may be what never answers.
      chunks.return(undefined).catch(() => {});
      throw failure ? failure.error : error;
    }
  }

  close(): Promise<void> {
    this.#transfer?.stop.abort();
    this.#closing ??= this.#inTurn([], async () => this.#endSession?.()).finally(() => this.#executor.end());
    return this.#closing;
  }

  #checkFree(): void {
    if (this.#closing) throw new UserError("the connection is closed");
    if (!this.#transfer) return;
    throw new UserError("rows or load is still under way on this connection", {
      hint: "let it end first, or get all rows at once with run",
    });
  }

  #startTransfer(request: ProgramRequest, handler: (rows: never) => unknown, signal: AbortSignal | undefined) {
    this.#checkFree();
    const stop = new AbortController();
    this.#transfer = { stop, handler };
    return this.#inTurn([signal, stop.signal], () => this.#ask(request));
  }

  #endTransfer(): void {
    this.#transfer = undefined;
  }

  #ask(request: ProgramRequest): Promise<unknown> {
    return this.#executor.call("serve", [request]);
  }

  #inTurn<T>(signals: readonly (AbortSignal | undefined)[], action: () => Promise<T>): Promise<T> {
    const { cancel } = this.#executor;
    const abort = () => cancel.set();
    const outcome = this.#queue.then(async () => {
      if (signals.some((signal) => signal?.aborted)) throw new Cancelled();
      for (const signal of signals) signal?.addEventListener("abort", abort);
      try {
        return await action();
      } finally {
        for (const signal of signals) signal?.removeEventListener("abort", abort);
        cancel.clear();
      }
    });
    this.#queue = outcome.catch(() => {});
    return outcome;
  }
}

/** A command may wait for its turn, while the program fills the same array for the next one. */
function copied<T>(parameters: T): T {
  try {
    return structuredClone(parameters);
  } catch (error) {
    throw new UserError(`params must be plain values: ${(error as Error).message}`);
  }
}

/** Copies each row, since a source may fill one object again and again. */
async function* chunksOf(rows: Iterable<object> | AsyncIterable<object>): AsyncGenerator<unknown[], undefined> {
  const chunk: unknown[] = [];
  const isFullWith = (row: object) =>
    chunk.push(typeof row === "object" && row && !Array.isArray(row) ? { ...row } : row) === ROWS_PER_MESSAGE;
  if (Symbol.asyncIterator in rows) {
    for await (const row of rows) if (isFullWith(row)) yield chunk.splice(0);
  } else {
    for (const row of rows) if (isFullWith(row)) yield chunk.splice(0);
  }
  yield chunk;
}
