import {
  cutScript,
  type Place,
  type Result,
  type ScriptCommand,
  ScriptRunner,
  type Session,
  type Span,
  toPlainError,
} from "../../../core/host.ts";
import type { EngineEvent, Message } from "../protocol.ts";
import { cutTo } from "./cells.ts";
import type { Results } from "./results.ts";

const COMMAND_LENGTH = 300;

const brief = ({ text }: ScriptCommand): string =>
  cutTo(
    text
      .slice(0, 10 * COMMAND_LENGTH)
      .replace(/\s+/g, " ")
      .trim(),
    COMMAND_LENGTH,
  );

/** Where an offset in a command is in its script, which also has the lines of comments. */
function offsetIn(script: string, { text, lines }: ScriptCommand, offset: number): number {
  const before = text.slice(0, offset).split("\n");
  const scriptLines = script.split("\n", lines[before.length - 1]);
  const own = scriptLines.pop() ?? "";
  const lineStart = scriptLines.reduce((sum, line) => sum + line.length + 1, 0);
  return lineStart + Math.min(before[before.length - 1].length, own.length);
}

/** One press of Run: commands that end at the first failure, and tell the page what comes of them. */
export class ScriptRun {
  constructor(
    readonly number: number,
    private readonly session: Session,
    private readonly results: Results,
    private readonly tell: (event: EngineEvent) => void,
  ) {}

  say(kind: Message["kind"], text: string, more?: Partial<Message>): void {
    this.tell({ message: { run: this.number, kind, text, ...more } });
  }

  fail(error: unknown, more?: Partial<Message>, where = ""): void {
    const { kind, message, hint } = toPlainError(error);
    if (kind === "cancelled") this.say("cancelled", "Cancelled. The command that was running has been undone.");
    else this.say("error", where + message, { hint: kind === "user" ? hint : "this is a fault in Terzo", ...more });
  }

  /** Whether all succeeded. With a `task`, the script is the console's own, so only that and its failure are shown. */
  async script(script: string, task?: string): Promise<boolean> {
    const { commands, unfinished } = cutScript(script);
    const all = unfinished ? [...commands, unfinished] : commands;
    const runner = this.#runner(script, task);
    for (const [index, command] of all.entries()) {
      const fraction = all.length > 1 ? index / all.length : undefined;
      this.tell({ progress: { label: task ?? brief(command), fraction } });
      if (await runner.runCommand({ command, depth: 0 })) return false;
      if (runner.hasQuit) break;
    }
    return true;
  }

  #runner(script: string, task: string | undefined): ScriptRunner {
    const { context } = this.session;
    const placeOf = ({ command, depth }: Place, span: Span = { start: 0, end: command.text.length }) =>
      depth > 0 || task
        ? undefined
        : { from: offsetIn(script, command, span.start), to: offsetIn(script, command, span.end) };
    const inFile = (place: Place) => (place.script ? `${place.script}:${place.command.lines[0]}: ` : "");
    const failed = (error: unknown, place: Place) =>
      this.fail(error, { place: placeOf(place, toPlainError(error).span) }, inFile(place));
    let rows: number | undefined;
    return new ScriptRunner(this.session, {
      started: (place) => {
        rows = undefined;
        const result = (given: Result): void => {
          if (given.kind !== "sequence") this.results.add(given, this.number, brief(place.command), context);
        };
        return { result, innerResult: result, innerFailure: (error) => failed(error, place) };
      },
      completed: (completion) => {
        rows = completion.rows;
      },
      ended: (place, ms, failure) => {
        if (failure) return failed(failure.error, place);
        if (place.depth === 0 && !task) this.say("done", brief(place.command), { ms, rows });
      },
      warned: ({ message, hint, span }, place) =>
        this.say("warning", inFile(place) + message, { hint, place: placeOf(place, span) }),
    });
  }
}
