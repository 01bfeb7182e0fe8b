import { openSync } from "node:fs";
import { isatty } from "node:tty";
import type { EngineSetup } from "../../api/start-session.ts";
import { visibleText } from "../../api/terminal-text.ts";
import {
  onFile,
  type Place,
  type Result,
  type ResultSink,
  resultPieces,
  type ScriptObserver,
  takeTrace,
  toPlainError,
} from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import type { Options } from "../arguments/options.ts";
import type { Format } from "../formats/format.ts";
import { type Diagnostic, describeDiagnostic } from "./diagnostics.ts";
import { Output, OutputClosed } from "./output.ts";
import { Progress } from "./progress.ts";

export interface Terminal {
  /** The widths of standard output and standard error, where they are terminals. */
  readonly output: number | undefined;
  readonly errors: number | undefined;
}

export interface Setup extends EngineSetup<Options> {
  readonly interactive: boolean;
  readonly terminal: Terminal;
}

const ROWS_AT_PROMPT = 40;
/** A record of the report is read as one string, and JavaScript has none much longer. */
const MAX_REPORTED_LENGTH = 2 ** 28;

/** Tells the user what commands give: results on standard output, all else on standard error, and the report. */
export class Reporter {
  terminal: Terminal;
  /** A file or a program gets results exactly, and a terminal gets nothing that it would act on. */
  readonly #output = new Output(1, "standard output", isatty(1) ? visibleText : undefined);
  readonly #errors = new Output(2, "standard error");
  readonly #progress = new Progress(this.#errors, () => this.terminal.errors);
  readonly #report: Output | undefined;
  #reportedResult: string | undefined;
  #changedRows: number | undefined;

  readonly console: Context["console"] = {
    print: (line) => {
      this.#progress.hide();
      this.#output.line(visibleText(line));
      this.#output.flush();
    },
    warn: (message) => this.tell("warning", { message }),
    progress: (label, done, total) => this.#progress.update(label, done, total),
  };

  constructor(
    readonly setup: Setup,
    readonly format: Format,
  ) {
    this.terminal = setup.terminal;
    const path = setup.options.report;
    const open = (name: string) => onFile("write", name, () => openSync(name, "w"));
    this.#report = path === undefined ? undefined : new Output(open(path), path);
  }

  tell(severity: string, diagnostic: Diagnostic, place?: Place): void {
    this.#progress.hide();
    this.#errors.line(describeDiagnostic(severity, diagnostic, place));
    this.#errors.flush();
  }

  observer(context: Context): ScriptObserver {
    return {
      started: (place) => this.#started(place, context),
      ended: (place, milliseconds, failure) => this.#ended(place, milliseconds, failure),
      warned: (warning, place) => this.tell("warning", warning, place),
    };
  }

  #started(place: Place, context: Context): ResultSink {
    this.#progress.commandStarted();
    this.#changedRows = undefined;
    const listsOnly = this.setup.options.format === "nested";
    const reported = this.#report !== undefined && place.depth === 0;
    const show = (result: Result): void => {
      this.#progress.hide();
      const rows = this.setup.interactive ? ROWS_AT_PROMPT : undefined;
      this.format(result, context, this.#output, { width: this.terminal.output, rows });
    };
    return {
      sequences: listsOnly || reported,
      result: (result) => {
        if (reported) this.#reportedResult = listText(result, context);
        show(result);
      },
      changed: (rows) => {
        this.#changedRows = rows;
      },
      innerResult: (result) => {
        if (!listsOnly) show(result);
        this.#output.flush();
      },
      innerFailure: (error) => this.#failed(error, place),
    };
  }

  // A short result waits in the buffer until its command has committed, so seeing it means that it holds.
  #ended(place: Place, milliseconds: number, failure?: { readonly error: unknown }): void {
    this.#progress.hide();
    if (failure) this.#output.discard();
    if (place.depth === 0) this.#record(place, milliseconds, failure);
    if (failure) this.#failed(failure.error, place);
    this.#output.flush();
    if (
      this.setup.interactive &&
      place.depth === 0 &&
      !failure &&
      !/^\s*(\?|help|q|quit)\b/i.test(place.command.text)
    ) {
      const time = milliseconds < 1000 ? `${milliseconds.toFixed(1)} ms` : `${(milliseconds / 1e3).toFixed(2)} s`;
      const rows = this.#changedRows;
      this.#errors.line(rows === undefined ? `(${time})` : `(${rows} ${rows === 1 ? "row" : "rows"}, ${time})`);
      this.#errors.flush();
    }
  }

  #failed(error: unknown, place: Place): void {
    if (error instanceof OutputClosed) throw error;
    const { kind, stack, ...diagnostic } = toPlainError(error);
    const hint = process.env.TERZO_DEBUG ? stack : "this is a fault in Terzo; TERZO_DEBUG=1 shows where it arose";
    if (kind === "internal") this.tell("internal error", { ...diagnostic, hint }, place);
    else this.tell("error", diagnostic, kind === "cancelled" && !place.script ? undefined : place);
  }

  #record({ command }: Place, milliseconds: number, failure?: { readonly error: unknown }): void {
    if (!this.#report) return;
    const problem = failure && toPlainError(failure.error);
    const outcome = problem
      ? { error: problem.message, hint: problem.hint, internal: problem.kind === "internal" || undefined }
      : { result: this.#reportedResult };
    this.#reportedResult = undefined;
    const ms = Math.round(milliseconds * 1e3) / 1e3;
    const pipelines = takeTrace(performance.now() - milliseconds);
    this.#report.line(JSON.stringify({ line: command.lines[0], ok: !failure, ms, ...outcome, pipelines }));
    this.#report.flush();
  }
}

function listText(result: Result, context: Context): string {
  let text = "";
  for (const piece of resultPieces(result, context)) {
    text += piece;
    if (text.length > MAX_REPORTED_LENGTH) {
      throw new UserError(`the result has more than ${MAX_REPORTED_LENGTH} characters, too many for --report`);
    }
  }
  return text;
}
