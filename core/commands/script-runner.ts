import { Cancelled, UserError } from "../errors.ts";
import type { Warning } from "../language/operand-stack.ts";
import { cutScript, type ScriptCommand } from "../language/script.ts";
import { helpText } from "./help.ts";
import type { Completion, ResultSink } from "./result.ts";
import type { Session } from "./session.ts";
import { expandPath, readTextFile } from "./text-files.ts";

export const MAX_SCRIPT_NESTING = 50;

export interface Place {
  /** Missing at the prompt. */
  readonly script?: string | undefined;
  readonly command: ScriptCommand;
  /** 0, or how many `@FILE` commands led here. */
  readonly depth: number;
}

export interface ScriptObserver {
  /** Gives what takes the command's results. */
  started(place: Place): ResultSink;
  /** `failure` is missing if the command succeeded. */
  ended(place: Place, milliseconds: number, failure?: { readonly error: unknown }): void;
  /** Before `ended`, for a command of the session that succeeded. */
  completed?(completion: Completion): void;
  warned(warning: Warning, place: Place): void;
}

export interface ScriptOptions {
  readonly keepGoing: boolean;
  readonly slashComments?: boolean;
  readonly depth?: number;
}

/** Runs scripts in a session, and the commands that concern only scripts: `@FILE`, `quit`, `help` and `debug`. */
export class ScriptRunner {
  /** Set by `quit`. */
  hasQuit = false;
  debugLevel = 0;

  constructor(
    readonly session: Session,
    readonly observer: ScriptObserver,
  ) {}

  /** Whether every command succeeded. Cancelling one ends the script. */
  async runScript(
    name: string,
    text: string,
    { keepGoing, slashComments, depth = 0 }: ScriptOptions,
  ): Promise<boolean> {
    const { commands, unfinished } = cutScript(text, slashComments);
    let succeeded = true;
    for (const command of commands) {
      const failure = await this.runCommand({ script: name, command, depth });
      succeeded &&= !failure;
      if (this.hasQuit || (failure && (!keepGoing || failure.error instanceof Cancelled))) return succeeded;
    }
    if (unfinished) {
      const warning = { message: "this last command was not run", hint: "end it with ; or a line break" };
      this.observer.warned(warning, { script: name, command: unfinished, depth });
    }
    return succeeded;
  }

  async runCommand(place: Place): Promise<{ readonly error: unknown } | undefined> {
    const sink = this.observer.started(place);
    const start = performance.now();
    const failure = await this.#execute(place, sink).then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    this.observer.ended(place, performance.now() - start, failure);
    return failure;
  }

  async #execute(place: Place, sink: ResultSink): Promise<void> {
    const text = place.command.text.trim();
    const include = /^@([@%&]?)(.*)$/.exec(text);
    const help = /^(?:\?|help)(?:\s+(\S+))?$/i.exec(text);
    const debug = /^debug\s+(\d+)$/i.exec(text);
    if (include) await this.#include(expandPath(include[2].trim()), include[1], place.depth + 1);
    else if (help) sink.result?.({ kind: "text", text: helpText(help[1], this.session.context.registry) });
    else if (debug) this.debugLevel = Number(debug[1]);
    else if (/^q(uit)?$/i.test(text)) this.hasQuit = true;
    else {
      const warn = (warning: Warning) => this.observer.warned(warning, place);
      const options = { ...sink, warn, showListForm: this.debugLevel > 0 };
      const completion = await this.session.run(place.command.text, options);
      this.observer.completed?.(completion);
    }
  }

  async #include(path: string, mode: string, depth: number): Promise<void> {
    if (path === "") throw new UserError("expected the name of a script after @");
    if (depth > MAX_SCRIPT_NESTING) throw new UserError(`scripts call each other more than ${MAX_SCRIPT_NESTING} deep`);
    const { context } = this.session;
    const options = { keepGoing: mode === "" || mode === "%", slashComments: mode === "%" || mode === "&", depth };
    if (await this.runScript(path, readTextFile(path, context.encoding), options)) return;
    context.checkCancelled();
    throw new UserError(`a command in ${path} failed`);
  }
}
