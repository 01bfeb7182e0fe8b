// Tells SQL from the executable language. This file is loaded at every start, the rest only for SQL.

import { changedBySql } from "../algebras/sql/index.ts";
import { type ChangeGuard, type CommandTranslator, SQL_START, sessionEditor, statementStart } from "../core/host.ts";

export interface SqlCommand {
  /** The command that takes the plan as its last part. */
  readonly words: readonly string[];
  /** The whole text with blanks in place of those words, so that places in it stay right. */
  readonly query: string;
  /** False for all but queries, inserts, updates, deletes and copies. */
  readonly hasPlan: boolean;
}

type Optimizer = typeof import("./index.ts");

let loading: Promise<Optimizer> | undefined;

function optimizer(): Promise<Optimizer> {
  loading ??= import("./index.ts").then((loaded) => loaded.parserLoaded.then(() => loaded));
  return loading;
}

export const translateSql: CommandTranslator = (text, context) => {
  const [, queryGap, queryPrefix, keyword] = SQL_START.exec(text) ?? [];
  const start = keyword === undefined ? statementStart(text) : { gap: queryGap, prefix: queryPrefix };
  if (!start) return undefined;
  const { gap, prefix } = start;
  const [verb = "query", ...rest] = prefix.match(/\w+|:?=/g) ?? [];
  const explains = verb.toLowerCase() === "explain";
  // A script may have an object of that name, and means it in `let x = values feed ...`.
  const { objects, registry } = context;
  if (rest.length > 0 && !explains && (objects.typeOf(keyword) || registry.syntaxOf(keyword))) return undefined;
  const words = explains
    ? ["explain", ...rest.map((word) => word.toLowerCase()), "query"]
    : [verb.toLowerCase(), ...rest];
  const statement = text.slice(gap.length + prefix.length);
  const query = gap + " ".repeat(prefix.length) + statement;
  const hasPlan = keyword !== undefined || /^(insert|update|delete|table|copy)\b/i.test(statement);
  return optimizer().then(({ translateCommand }) => translateCommand({ words, query, hasPlan }, context));
};

/** Commands that touch nothing which SQL has defined or changed go past at once. */
export const guardTables: ChangeGuard = (changes, context) => {
  const editor = context.use(sessionEditor);
  const isConcerned =
    context.use(changedBySql).size > 0 ||
    changes.some(({ name, before }) => before?.definition ?? editor.entry(name)?.definition);
  return isConcerned ? optimizer().then(({ guardChanges }) => guardChanges(changes, context)) : undefined;
};
