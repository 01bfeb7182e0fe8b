import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import type { Vocabulary } from "../../server/console/protocol.ts";
import { catalog } from "../state.ts";
import { commandAt, isSql } from "./commands.ts";
import { SCRIPT_WORDS, SQL_WORDS } from "./language.ts";

const SQL_AGGREGATES = ["count", "sum", "avg", "min", "max", "median", "coalesce"];

const keywords = (words: readonly string[]): Completion[] => words.map((label) => ({ label, detail: "keyword" }));

/** Those of the objects that the command mentions, also as `{suffix}` renames them. */
function attributesIn(command: string): Completion[] {
  const words = new Set(command.toLowerCase().match(/\w+/g));
  const suffixes = ["", ...Array.from(command.matchAll(/\{\s*(\w+)\s*\}/g), ([, suffix]) => `_${suffix}`)];
  return (catalog.value?.objects ?? [])
    .filter(({ name }) => words.has(name.toLowerCase()))
    .flatMap(({ attributes }) => attributes)
    .flatMap(([name, detail]) => suffixes.map((suffix) => ({ label: name + suffix, detail, boost: 3 })));
}

/** From what the page has already, so it works while a query runs. */
export function completions({ entries, commandWords }: Vocabulary): CompletionSource {
  const byName = new Map(entries.toReversed().map((entry) => [entry.name, entry]));
  const named = [...byName.values()].filter(({ name }) => /^[a-z]/i.test(name));
  const optionsOf = (wanted: typeof named): Completion[] =>
    wanted.map(({ name, kind, meaning }) => ({ label: name, detail: kind, info: meaning }));
  const inScripts = [...optionsOf(named), ...keywords([...SCRIPT_WORDS, ...commandWords, "select"])];
  const inSql = [
    ...keywords(SQL_WORDS).map((option) => ({ ...option, boost: 1 })),
    ...SQL_AGGREGATES.map((label) => ({ label, detail: "function" })),
    ...optionsOf(named.filter(({ kind, signatures }) => kind === "type" || !/^stream/.test(signatures[0]))),
  ];
  return ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const lineStart = line.text.slice(0, pos - line.from);
    const isText = /^#|--/.test(lineStart) || /['"]/.test(lineStart.replace(/'[^']*'|"[^"]*"/g, ""));
    const word = /\w*$/.exec(lineStart.slice(-100))?.[0] ?? "";
    const before = lineStart.slice(0, lineStart.length - word.length);
    const followsDot = /(^|\D)\.$/.test(before);
    if (isText || /^\d/.test(word) || !(word || explicit || followsDot)) return null;
    const range = commandAt(state, pos);
    const command = range ? state.sliceDoc(range.from, range.to) : "";
    const { objects = [], databases = [] } = catalog.value ?? {};
    const options = /\b(open|delete) database\s+$/.test(before)
      ? databases.map((name) => ({ label: name.toLowerCase(), detail: "database" }))
      : [
          ...attributesIn(command),
          ...(followsDot ? [] : objects.map(({ name, kind }) => ({ label: name, detail: kind, boost: 2 }))),
          ...(followsDot ? [] : isSql(command) ? inSql : inScripts),
        ];
    const distinct = new Map(options.toReversed().map((option) => [option.label, option]));
    return { from: pos - word.length, options: [...distinct.values()], validFor: /^\w*$/ };
  };
}
