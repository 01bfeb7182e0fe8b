import { createInterface, type Interface } from "node:readline/promises";
import { Readable } from "node:stream";
import { type ScriptCommand, ScriptCutter, strictDecoder } from "../../core/front.ts";
import { EXIT, type Options } from "../arguments/options.ts";
import { terminal, withSession } from "../commands/with-session.ts";
import type { ExecutorThread } from "../executor.ts";
import { HistoryFile } from "./history-file.ts";

const GREETING = "Terzo. End a command with ; and try help. Tab completes, Ctrl-C cancels, Ctrl-D quits.\n";

/** `terzo` without a command. Gives the exit status. */
export function prompt(executor: ExecutorThread, options: Options): Promise<number> {
  const interactive = process.stdin.isTTY === true;
  return withSession(executor, options, interactive, () => new Prompt(executor, options, interactive).run());
}

async function* decodedInput(encoding: string): AsyncGenerator<string> {
  const decode = strictDecoder("standard input", encoding);
  for await (const bytes of process.stdin) yield decode(bytes);
  yield decode();
}

/** Reads commands from standard input. Where that is no terminal, it shows no prompt and keeps no history. */
class Prompt {
  readonly #cutter = new ScriptCutter();
  readonly #history: HistoryFile | undefined;
  readonly #lines: Interface;
  #label = "terzo";
  #running = false;
  #closed = false;

  constructor(
    private readonly executor: ExecutorThread,
    { home, encoding }: Options,
    private readonly interactive: boolean,
  ) {
    this.#history = interactive ? new HistoryFile(home) : undefined;
    this.#lines = createInterface({
      input: interactive ? process.stdin : Readable.from(decodedInput(encoding)),
      output: interactive ? process.stderr : undefined,
      crlfDelay: Infinity,
      history: this.#history?.entries,
      historySize: HistoryFile.SIZE,
      completer: (line) => this.#complete(line),
    });
    // Readline records lines; the history is to hold whole commands instead.
    this.#lines.on("history", (entries) => this.#history?.sync(entries));
    this.#lines.on("SIGINT", () => this.#interrupt());
    this.#lines.on("close", () => {
      this.#closed = true;
    });
  }

  async run(): Promise<number> {
    if (this.interactive) process.stderr.write(GREETING);
    let failed = false;
    this.#showPrompt();
    for await (const command of this.#commands()) {
      const { succeeded, hasQuit } = await this.#execute(command);
      failed ||= !succeeded;
      if (hasQuit) break;
    }
    if (this.interactive && this.#closed) process.stderr.write("\n");
    this.#lines.close();
    process.stdin.destroy();
    return failed && !this.interactive ? EXIT.failed : 0;
  }

  async *#commands(): AsyncGenerator<ScriptCommand> {
    for await (const line of this.#lines) {
      const command = this.#cutter.add(line);
      if (command) yield command;
      this.#showPrompt();
    }
    // At a terminal, Ctrl-D takes back what was begun.
    const last = this.interactive ? undefined : this.#cutter.take();
    if (last) yield last;
  }

  async #execute(command: ScriptCommand) {
    this.#history?.add(command.text);
    this.executor.cancel.clear();
    this.#running = true;
    const outcome = await this.executor.call("runCommand", [command, terminal()]);
    this.#running = false;
    this.#label = `${outcome.databaseName?.toLowerCase() ?? "terzo"}${outcome.inTransaction ? "*" : ""}`;
    return outcome;
  }

  #showPrompt(): void {
    if (!this.interactive || this.#closed) return;
    this.#lines.setPrompt(`${this.#cutter.unfinished ? "...".padStart(this.#label.length) : this.#label}> `);
    this.#lines.prompt(true);
  }

  #interrupt(): void {
    if (this.#running) {
      // An operator that never looks at the flag can be stopped only with the process.
      if (this.executor.cancel.isSet)
        process.stderr.write("still cancelling; Ctrl-\\ ends Terzo, and loses no commit\n");
      this.executor.cancel.set();
      return;
    }
    this.#cutter.take();
    this.#lines.write(null, { ctrl: true, name: "e" });
    process.stderr.write("^C\n");
    this.#lines.write(null, { ctrl: true, name: "u" });
    this.#showPrompt();
  }

  async #complete(line: string): Promise<[string[], string]> {
    const before = this.#cutter.unfinished?.text ?? "";
    return this.#running ? [[], ""] : await this.executor.call("complete", [`${before} ${line}`]);
  }
}
