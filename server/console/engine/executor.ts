import { dirname, sep } from "node:path";
import type { MessagePort } from "node:worker_threads";
import type { EngineSetup } from "../../../api/start-session.ts";
import { openSession } from "../../../api/wiring.ts";
import type { CancelFlag, Session } from "../../../core/host.ts";
import { type Context, type Table, UserError, writeList } from "../../../core/index.ts";
import type { DownloadFormat, EngineEvent, Order, Preview, Vocabulary } from "../protocol.ts";
import { packShapes } from "../shapes.ts";
import { catalogOf, vocabularyOf } from "./catalog.ts";
import { cellsOf, columnsOf, cutTo } from "./cells.ts";
import { readerFor, reading, valueOfList, writeResult } from "./files.ts";
import { shapesOf } from "./geometry.ts";
import { Results } from "./results.ts";
import { openSample } from "./sample.ts";
import { ScriptRun } from "./script-run.ts";

const PREVIEW_ROWS = 20;
const PROGRESS_MS = 100;
/** What one run may print, in lines and in characters of each. */
const MOST_PRINTED = 1000;
const MOST_LINE_LENGTH = 2000;

/** The folder of a temporary file would mean nothing to the user. */
const withoutFolder = (text: string, path: string): string => text.replaceAll(dirname(path) + sep, "");

export type Work =
  | { readonly text: string }
  | { readonly sample: true }
  | { readonly path: string; readonly options: string; readonly table: string; readonly newDatabase?: string };

/** What the console's server can ask of the engine's thread. */
export class ConsoleExecutor {
  #session!: Session;
  #results!: Results;
  #events!: MessagePort;
  #run: ScriptRun | undefined;
  #printed = 0;
  #nextProgress = 0;
  /** Where warnings go while a file is previewed or written. */
  #warnings: string[] | undefined;
  /** That of the file which a run imports. */
  #importPath: string | undefined;
  readonly #cancel: CancelFlag;

  constructor(cancel: CancelFlag) {
    this.#cancel = cancel;
  }

  /** `folder` is for temporary files. */
  async open(setup: EngineSetup, events: MessagePort, folder: string): Promise<Vocabulary> {
    this.#events = events;
    this.#results = new Results(folder, this.#tell);
    this.#session = await openSession(setup, this.#console, this.#cancel);
    this.#tell({ catalog: await catalogOf(this.#session) });
    return vocabularyOf(this.#session.context.registry);
  }

  async run(number: number, work: Work): Promise<void> {
    const session = this.#session;
    const run = new ScriptRun(number, session, this.#results, this.#tell);
    [this.#run, this.#printed, this.#importPath] = [run, 0, "path" in work ? work.path : undefined];
    try {
      if ("text" in work) await run.script(work.text);
      else if ("sample" in work) await openSample(run, session, this.#cancel);
      else await this.#import(run, work);
    } catch (error) {
      run.fail(error);
    }
    this.#cancel.clear();
    await catalogOf(session).then(
      (catalog) => this.#tell({ catalog }),
      (error) => run.fail(error),
    );
    this.#run = undefined;
    this.#tell({ ended: number });
  }

  async page(result: number, order: Order | undefined, start: number) {
    const sorted = await this.#sorted(result, order);
    return this.#results.get(result).page(start, sorted);
  }

  async position(result: number, order: Order | undefined, row: number): Promise<number> {
    return (await this.#sorted(result, order))?.indexOf(row) ?? row;
  }

  cell(result: number, row: number, column: number): string | null {
    return this.#results.get(result, column).cell(row, column);
  }

  async values(result: number, order: Order | undefined, column: number, step: number, count: number) {
    const sorted = await this.#sorted(result, order);
    return this.#results.get(result, column).values(column, step, count, sorted);
  }

  shapes(result: number, column: number): Float64Array {
    return packShapes(shapesOf(this.#results.get(result, column).table, column));
  }

  drop(result: number): void {
    this.#results.drop(result);
  }

  /** Gives the warnings. */
  async write(result: number, order: Order | undefined, format: DownloadFormat, path: string): Promise<string[]> {
    const write = (context: Context) =>
      writeResult(this.#results.get(result, order?.column).table, order, format, path, context);
    return (await this.#aside(path, write)).warnings;
  }

  async preview(path: string, options: string): Promise<Preview> {
    const { value, warnings } = await this.#aside(path, async (context) => {
      const reader = await readerFor(path, context);
      const table = valueOfList(["consume", ["head", reading(reader, path, options), PREVIEW_ROWS]], context) as Table;
      const cells = [...table.scan()].flatMap((batch) => cellsOf(table.schema, batch));
      return { columns: columnsOf(table.schema), cells, takesOptions: reader === "readcsv" };
    });
    return { ...value, warnings };
  }

  async close(): Promise<void> {
    this.#results.close();
    await this.#session.close();
    this.#events.close();
  }

  readonly #tell = (event: EngineEvent): void => {
    const path = this.#run && this.#importPath;
    if (!path || !("message" in event)) this.#events.postMessage(event);
    else this.#events.postMessage({ message: { ...event.message, text: withoutFolder(event.message.text, path) } });
  };

  readonly #console: Context["console"] = {
    print: (line) => {
      if (++this.#printed <= MOST_PRINTED) this.#run?.say("printed", cutTo(line, MOST_LINE_LENGTH));
      if (this.#printed === MOST_PRINTED + 1)
        this.#run?.say("warning", `only the first ${MOST_PRINTED} printed lines are shown`);
    },
    warn: (message) => {
      if (this.#warnings) this.#warnings.push(message);
      else this.#tell({ message: { run: this.#run?.number ?? 0, kind: "warning", text: message } });
    },
    progress: (label, done, total) => {
      if (!this.#run || performance.now() < this.#nextProgress) return;
      this.#nextProgress = performance.now() + PROGRESS_MS;
      this.#tell({ progress: { label, fraction: total > 0 ? done / total : undefined } });
    },
  };

  #sorted(result: number, order: Order | undefined): Promise<Int32Array> | undefined {
    return order && this.#session.inQuery((context) => this.#results.get(result, order.column).sorted(order, context));
  }

  /** Work on a temporary file, with its warnings. */
  async #aside<T>(path: string, work: (context: Context) => T | Promise<T>): Promise<{ value: T; warnings: string[] }> {
    const plain = (text: string) => withoutFolder(text, path);
    return await this.#session.inQuery(async (context) => {
      const warnings: string[] = [];
      this.#warnings = warnings;
      try {
        return { value: await work(context), warnings: warnings.map(plain) };
      } catch (error) {
        if (error instanceof UserError) error.message = plain(error.message);
        throw error;
      } finally {
        this.#warnings = undefined;
      }
    });
  }

  async #import(run: ScriptRun, { path, options, table, newDatabase }: Extract<Work, { path: string }>): Promise<void> {
    const start = performance.now();
    const task = `Importing ${table}`;
    const rows = reading(await readerFor(path, this.#session.context), path, options);
    if (newDatabase && !(await run.script(`create database ${newDatabase};\nopen database ${newDatabase}`, task)))
      return;
    this.#tell({ progress: { label: task } });
    await this.#session.run(writeList(["let", table, "=", ["consume", rows]]));
    run.say("done", `Imported ${table}`, { ms: performance.now() - start });
    await run.script(`query ${table}`, task);
  }
}
