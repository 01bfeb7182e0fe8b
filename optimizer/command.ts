// Tells SQL from the executable language. This file is loaded at every start, the rest only for SQL.

import { type CommandTranslator, SQL_START } from "../core/host.ts";

export interface SqlCommand {
  /** The command that takes the plan as its last part. */
  readonly words: readonly string[];
  /** The whole text with blanks in place of those words, so that places in it stay right. */
  readonly query: string;
}

export const translateSql: CommandTranslator = (text, context) => {
  const [matched, gap, prefix, keyword] = SQL_START.exec(text) ?? [];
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
