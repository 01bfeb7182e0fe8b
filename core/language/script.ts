import { looksLikeSql, scanSql } from "./sql-text.ts";

/** A command as cut from a script. */
export interface ScriptCommand {
  readonly text: string;
  /** For each line of `text`, its number in the script. They have gaps where comments were dropped. */
  readonly lines: readonly number[];
}

const COMPLETE_IN_ONE_LINE = /^\s*(?:@.*|q|quit|\?|help(?:\s+\S+)?|debug\s+\d+)$/i;

/** A comment that is never closed stays, to be complained about. */
function codeOf(text: string): string {
  const sql = looksLikeSql(text) ? scanSql(text) : undefined;
  return sql && !sql.endsInComment ? sql.code : text;
}

/** Without SQL's comments, which would run on to its end. */
export const onOneLine = (command: string): string =>
  codeOf(command)
    .replace(/\s*\n\s*/g, " ")
    .trim();

/** Cuts commands from lines, knowing nothing of quotes and brackets, except in SQL. */
export class ScriptCutter {
  #texts: string[] = [];
  #lines: number[] = [];
  #lineNumber = 0;
  #inBlockComment = false;

  /** With `slashComments`, lines in the comment styles of C are dropped too. */
  constructor(readonly slashComments = false) {}

  /** The command that has begun but not ended. */
  get unfinished(): ScriptCommand | undefined {
    return this.#texts.length > 0 ? { text: this.#texts.join(" \n"), lines: this.#lines } : undefined;
  }

  /** Gives the command that the line ends, if any. */
  add(rawLine: string): ScriptCommand | undefined {
    const line = rawLine.trimEnd();
    this.#lineNumber++;
    if (this.#isComment(line)) return undefined;
    if (line === "" || /;\s*($|--|\/\*)/.test(line)) {
      const text = [...this.#texts, line].join(" \n");
      if (looksLikeSql(text)) return this.#addSql(line, text);
    }
    if (line === "") return this.take();
    const ends = line.endsWith(";") || (this.#texts.length === 0 && COMPLETE_IN_ONE_LINE.test(line));
    this.#texts.push(line.endsWith(";") ? line.slice(0, -1) : line);
    this.#lines.push(this.#lineNumber);
    return ends ? this.take() : undefined;
  }

  /** Ends the command that has begun. */
  take(): ScriptCommand | undefined {
    const command = this.unfinished;
    this.#texts = [];
    this.#lines = [];
    return command && codeOf(command.text).trim() ? command : undefined;
  }

  /** `text` is the whole query, with the line. */
  #addSql(line: string, text: string): ScriptCommand | undefined {
    const { code, endsInComment, isOpen } = scanSql(text);
    if (line === "") return isOpen || endsInComment ? undefined : this.take();
    const own = code.slice(-line.length).trimEnd();
    const ends = own.endsWith(";") && !endsInComment;
    this.#texts.push(ends ? line.slice(0, own.length - 1) : line);
    this.#lines.push(this.#lineNumber);
    return ends ? this.take() : undefined;
  }

  #isComment(line: string): boolean {
    if (this.#inBlockComment) {
      this.#inBlockComment = !line.startsWith("*/");
      return true;
    }
    this.#inBlockComment = this.slashComments && line.startsWith("/*");
    return this.#inBlockComment || line.startsWith("#") || (this.slashComments && line.startsWith("//"));
  }
}

/** The script's commands, and a last one that nothing ends. */
export function cutScript(
  script: string,
  slashComments = false,
): { commands: ScriptCommand[]; unfinished: ScriptCommand | undefined } {
  const cutter = new ScriptCutter(slashComments);
  const commands = script.split("\n").flatMap((line) => cutter.add(line) ?? []);
  return { commands, unfinished: cutter.take() };
}
