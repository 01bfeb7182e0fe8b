import type { EditorState } from "@codemirror/state";
import { cutScript } from "../../core/language/script.ts";
import { SQL_START, statementStart } from "../../core/language/sql-text.ts";

export const isSql = (command: string): boolean => SQL_START.test(command) || statementStart(command) !== undefined;

/** The command that the cursor is in, or else the last before it, cut as the engine cuts a script. */
export function commandAt({ doc }: EditorState, position: number): { from: number; to: number } | undefined {
  const { commands, unfinished } = cutScript(doc.toString());
  const all = unfinished ? [...commands, unfinished] : commands;
  const { number } = doc.lineAt(position);
  const lines = (all.findLast((command) => command.lines[0] <= number) ?? all[0])?.lines;
  return lines && { from: doc.line(lines[0]).from, to: doc.line(lines[lines.length - 1]).to };
}
