import { type Span, UserError } from "../errors.ts";
import { suggestion } from "../suggest.ts";
import { resolved } from "./deferred.ts";
import { isList, type NestedList, StringAtom, TextAtom, writeList } from "./nested-list.ts";
import { spanOfItem } from "./positions.ts";
import { abbreviate } from "./tokenizer.ts";

/** Every command, word for word as in its text and in its list form. Upper-case words are slots. */
const FORMS = {
  createDatabase: "create database NAME",
  openDatabase: "open database NAME",
  closeDatabase: "close database",
  deleteDatabase: "delete database NAME",
  saveDatabase: "save database to FILE",
  restoreDatabase: "restore database NAME from FILE",
  query: "query EXPRESSION",
  querynt: "querynt EXPRESSION",
  explain: "explain query EXPRESSION",
  explainAnalyze: "explain analyze query EXPRESSION",
  let: "let NAME = EXPRESSION",
  replace: "let_ NAME = EXPRESSION",
  derive: "derive NAME = EXPRESSION",
  update: "update NAME := EXPRESSION",
  create: "create NAME : TYPE",
  deleteType: "delete type NAME",
  delete: "delete NAME",
  kill: "kill NAME",
  rename: "changename NAME to NAME",
  defineType: "type NAME = TYPE",
  saveObject: "save NAME to FILE",
  restoreObject: "restore NAME from FILE",
  begin: "begin transaction",
  commit: "commit transaction",
  abort: "abort transaction",
  if: "if EXPRESSION then COMMAND endif",
  ifElse: "if EXPRESSION then COMMAND else COMMAND endif",
  while: "while EXPRESSION do COMMAND endwhile",
  repeat: "repeat INT COMMAND",
  sequence: "beginseq COMMANDS endseq",
  strictSequence: "beginseq2 COMMANDS endseq2",
  listDatabases: "list databases",
  listObjects: "list objects",
  listTypes: "list types",
  listAlgebras: "list algebras",
  listAlgebra: "list algebra NAME",
  listConstructors: "list type constructors",
  listOperators: "list operators",
  listCounters: "list counters",
  set: "set STRING = BOOL",
} as const;

export type CommandKind = keyof typeof FORMS;

export const COMMAND_FORMS = Object.entries(FORMS).map(([kind, form]) => ({
  kind: kind as CommandKind,
  words: form.split(" "),
}));

/** SQL's word for the commands that it has too. */
const TITLES: Partial<Record<CommandKind, string>> = {
  query: "SELECT",
  querynt: "SELECT",
  explain: "EXPLAIN",
  explainAnalyze: "EXPLAIN",
  begin: "BEGIN",
  commit: "COMMIT",
  abort: "ROLLBACK",
};

/** What the command is called in its completion. */
export const titleOf = (kind: CommandKind): string => TITLES[kind] ?? FORMS[kind].replace(/ [A-Z].*/, "").toUpperCase();

/** The words that a command's text can begin with. */
export const COMMAND_WORDS = [...new Set(COMMAND_FORMS.map(({ words }) => words[0]))].filter(
  (word) => !word.startsWith("beginseq"),
);

export const SLOTS: Readonly<Record<string, { readonly meaning: string; fits(list: NestedList): boolean }>> = {
  NAME: { meaning: "a name", fits: (list) => typeof list === "string" },
  FILE: {
    meaning: "a file name such as 'dump.txt'",
    fits: (list) => typeof list === "string" || list instanceof TextAtom,
  },
  INT: { meaning: "a number", fits: (list) => typeof list === "number" && list >= 0 },
  STRING: { meaning: "a string", fits: (list) => list instanceof StringAtom },
  BOOL: { meaning: "TRUE or FALSE", fits: (list) => typeof list === "boolean" },
  EXPRESSION: { meaning: "an expression", fits: () => true },
  TYPE: { meaning: "a type", fits: () => true },
  COMMAND: { meaning: "a command", fits: isList },
  COMMANDS: { meaning: "a list of commands", fits: isList },
};

/** What fills a slot. */
export interface Part {
  readonly list: NestedList;
  readonly span: Span | undefined;
}

export interface Command {
  readonly kind: CommandKind;
  readonly parts: readonly Part[];
}

/** Tells which command a list is. */
export function recognize({ list, span }: Part): Command {
  const items = isList(list) ? list : [];
  const related = COMMAND_FORMS.filter(({ words }) => words[0] === items[0]);
  const form = related.find(
    ({ words }) =>
      words.length === items.length && words.every((word, i) => SLOTS[word]?.fits(items[i]) ?? word === items[i]),
  );
  if (!form) {
    const forms = related.map(({ words }) => `(${words.join(" ")})`).join(" or ");
    const hint = forms ? `write ${forms}` : suggestion(String(items[0]), COMMAND_WORDS);
    throw new UserError(`${abbreviate(writeList(list))} is not a command`, { span, hint });
  }
  const parts = items.map((item, i) => ({
    // A loop's condition may parse differently in each round.
    get list() {
      return resolved(item);
    },
    span: spanOfItem(items, i),
  }));
  return { kind: form.kind, parts: parts.filter((_, i) => form.words[i] in SLOTS) };
}
