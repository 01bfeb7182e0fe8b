// Tells SQL from the executable language. This file is loaded at every start, the rest only for SQL.

import type { CommandTranslator } from "../core/host.ts";

export interface SqlCommand {
  /** The command that takes the plan as its last part. */
  readonly words: readonly string[];
  /** The whole text with blanks in place of those words, so that places in it stay right. */
  readonly query: string;
}

const COMMENT = String.raw`--.*\n|/\*(?:[^*]|\*(?!/))*\*/`;
const GAP = String.raw`(?:\s|${COMMENT})*`;
const PREFIX = String.raw`(?:explain\s+(?:analyze\s+)?|(?:let_?|derive)\s+\w+\s*=\s*|update\s+\w+\s*:=\s*)?`;
// The lookahead keeps a long run of blanks from being tried at every length.
const SQL = new RegExp(String.raw`^(?=(${GAP}))\1(${PREFIX})(?=(?:\s|\(|${COMMENT})*(select|with|values)\b)`, "i");

export const translateSql: CommandTranslator = (text, context) => {
  const [matched, gap, prefix, keyword] = SQL.exec(text) ?? [];
  if (matched === undefined) return undefined;
  const [verb = "query", ...rest] = prefix.match(/\w+|:?=/g) ?? [];
  const explains = verb.toLowerCase() === "explain";
  // A script may have an object of that name, and means it in `let x = values feed ...`.
  const { objects, registry } = context;
  if (rest.length > 0 && !explains && (objects.typeOf(keyword) || registry.syntaxOf(keyword))) return undefined;
  const words = explains
    ? ["explain", ...rest.map((word) => word.toLowerCase()), "query"]
    : [verb.toLowerCase(), ...rest];
  const query = gap + " ".repeat(prefix.length) + text.slice(matched.length);
  return import("./index.ts").then(({ translateCommand }) => translateCommand({ words, query }, context));
};
