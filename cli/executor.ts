import type { EngineThread } from "../api/engine-thread.ts";
import { openSession } from "../api/wiring.ts";
import { type CancelFlag, readTextFile, type ScriptCommand, ScriptRunner } from "../core/host.ts";
import { FORMATS } from "./formats/index.ts";
import { OutputClosed } from "./output/output.ts";
import { Reporter, type Setup, type Terminal } from "./output/reporter.ts";
import { complete } from "./prompt/completion.ts";

export interface Script {
  readonly name: string;
  /** Missing if it is to be read from the file of that name. */
  readonly text?: string;
}

export type ExecutorThread = EngineThread<Executor>;

/** What the main thread can ask of the executor's thread. */
export class Executor {
  readonly #cancel: CancelFlag;
  #opened: { runner: ScriptRunner; reporter: Reporter } | undefined;

  constructor(cancel: CancelFlag) {
    this.#cancel = cancel;
  }

  async open(setup: Setup): Promise<void> {
    const reporter = new Reporter(setup, await FORMATS[setup.options.format]());
    const session = await openSession(setup, reporter.console, this.#cancel);
    this.#opened = { reporter, runner: new ScriptRunner(session, reporter.observer(session.context)) };
  }

  /** Whether every command succeeded. Runs nothing unless all scripts can be read. */
  async runScripts(scripts: readonly Script[], keepGoing: boolean): Promise<boolean> {
    const { runner } = this.#state;
    const texts = scripts.map(({ name, text }) => text ?? readTextFile(name, runner.session.context.encoding));
    let succeeded = true;
    try {
      for (const [index, { name }] of scripts.entries()) {
        if (!(await runner.runScript(name, texts[index], { keepGoing }))) succeeded = false;
        if (runner.hasQuit || (!succeeded && (!keepGoing || this.#cancel.isSet))) break;
      }
    } catch (error) {
      if (error instanceof OutputClosed) return false;
      throw error;
    }
    return succeeded;
  }

  /** A command typed at the prompt. */
  async runCommand(command: ScriptCommand, terminal: Terminal) {
    const { runner, reporter } = this.#state;
    reporter.terminal = terminal;
    const failure = await runner.runCommand({ command, depth: 0 });
    const { databaseName, inTransaction } = runner.session;
    return { succeeded: !failure, hasQuit: runner.hasQuit, databaseName, inTransaction };
  }

  complete(text: string): ReturnType<typeof complete> {
    return complete(text, this.#state.runner.session);
  }

  async runTests(files: readonly string[], fill: boolean): Promise<boolean> {
    return (await import("./testing/run-tests.ts")).runTests(files, this.#state.runner.session, fill);
  }

  async close(): Promise<void> {
    await this.#state.runner.session.close();
  }

  get #state() {
    if (!this.#opened) throw new Error("no session is open");
    return this.#opened;
  }
}
