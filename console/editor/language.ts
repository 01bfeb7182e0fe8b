// Highlighting. Each command is in SQL or in the executable language, which its first words tell.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import type { Vocabulary } from "../../server/console/protocol.ts";
import { isSql } from "./commands.ts";

export const SQL_WORDS = `abort add all alter analyze and any as asc begin between by case cast check column commit
  conflict constraint copy create cross cube current default delete desc describe distinct do drop else end except exists
  explain false filter first following foreign from full group grouping having if ilike in index inner insert intersect
  interval into is join key last lateral left like limit natural not nothing null nulls offset on or order outer over
  partition preceding primary range recursive references rename returning right rollback rollup row rows select set sets
  show table tables then to true truncate unbounded union unique update using values view when where window with within`
  .trim()
  .split(/\s+/);

export const SCRIPT_WORDS = ["const", "value", "fun", "asc", "desc", "help", "endif", "endwhile", "then", "else", "do"];

interface State {
  /** Undefined between commands. */
  isSql: boolean | undefined;
  /** What ends the comment or text that is open. */
  closer: string | undefined;
  atStart: boolean;
}

const CLOSERS: Record<string, string> = { "'": "'", "/*": "*/", "<text>": "</text--->" };

function enclosed(stream: StringStream, state: State, closer: string): string {
  state.closer = closer;
  while (state.closer && !stream.eol()) {
    if (stream.match(closer)) state.closer = undefined;
    else if (stream.next() === "\\" && !state.isSql) stream.next();
  }
  return closer === "*/" ? "comment" : "string";
}

export function highlighting({ entries, commandWords }: Vocabulary) {
  const named = (kind: string) => new Set(entries.filter((entry) => entry.kind === kind).map(({ name }) => name));
  const [operators, types] = [named("operator"), named("type")];
  const [sqlWords, scriptWords, leadingWords] = [SQL_WORDS, SCRIPT_WORDS, commandWords].map((words) => new Set(words));

  function wordStyle(word: string, stream: StringStream, state: State): string | null {
    const { atStart } = state;
    state.atStart &&= leadingWords.has(word);
    if (state.isSql) {
      if (sqlWords.has(word.toLowerCase()) || (atStart && state.atStart)) return "keyword";
      return stream.peek() === "(" ? "macroName" : null;
    }
    if (state.atStart || scriptWords.has(word)) return "keyword";
    if (word === "TRUE" || word === "FALSE") return "number";
    return operators.has(word) ? "macroName" : types.has(word) ? "typeName" : null;
  }

  function token(stream: StringStream, state: State): string | null {
    if (state.closer) return enclosed(stream, state, state.closer);
    if ((stream.sol() && stream.match(/^#.*/)) || (state.isSql !== false && stream.match(/^--.*/))) return "comment";
    if (stream.eatSpace()) return null;
    if (state.isSql === undefined)
      Object.assign(state, { isSql: isSql(stream.string.slice(stream.pos)), atStart: true });
    // As in `let x =` with the query on the next line.
    else if (stream.match(/^select\s/i, false)) state.isSql = true;
    if (stream.match(/^;(?=\s*($|--))/)) {
      state.isSql = undefined;
      return null;
    }
    if (stream.match(/^('|\/\*|<text>)/)) return enclosed(stream, state, CLOSERS[stream.current()]);
    if (stream.match(/^"[^"]*"?/)) return state.isSql ? null : "string";
    if (stream.match(/^\d+(\.\d+)?(e[-+]?\d+)?/i)) return "number";
    if (!state.isSql && stream.match(/^\.\.?[A-Za-z]\w*/)) return "propertyName";
    if (stream.match(/^[A-Za-z_]\w*/)) return wordStyle(stream.current(), stream, state);
    stream.next();
    return null;
  }

  const language = StreamLanguage.define<State>({
    startState: () => ({ isSql: undefined, closer: undefined, atStart: false }),
    token,
    blankLine(state) {
      if (!state.isSql) state.closer = undefined;
      if (!state.closer) state.isSql = undefined;
    },
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{"] } },
  });
  const styles = (["keyword", "macroName", "typeName", "propertyName", "string", "number", "comment"] as const).map(
    (name) => ({ tag: tags[name], class: `token-${name}` }),
  );
  return [language, syntaxHighlighting(HighlightStyle.define(styles))];
}
