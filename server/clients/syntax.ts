// PostgreSQL's parser, for the few statements that the main thread carries out itself.

import type { Node } from "libpg-query";

/** Parsing holds up all connections, and a longer statement is a cursor or a copy of a very long query. */
const MOST_CHARACTERS = 1 << 20;
const MOST_REMEMBERED = 100;
const LONGEST_REMEMBERED = 100;

/** Such as `begin` and `commit`, which come all the time. */
const remembered = new Map<string, Node | undefined>();

/** Undefined if it is no statement of PostgreSQL's. */
export async function parseStatement(text: string): Promise<Node | undefined> {
  if (remembered.has(text) || text.length > MOST_CHARACTERS) return remembered.get(text);
  const { parse } = await import("libpg-query");
  const parsed = await parse(text).catch(() => undefined);
  const node = parsed?.stmts?.[0]?.stmt;
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  if (text.length <= LONGEST_REMEMBERED) remembered.set(structuredClone(text), node);
  return node;
}

/** As text. The items of a list are separated by the character 0, which no statement holds. */
export function constantOf(node: Node | undefined): string {
  if (!node) return "true";
  if ("List" in node) return (node.List.items ?? []).map(constantOf).join("\0");
  if ("TypeCast" in node) return constantOf(node.TypeCast.arg);
  if ("A_Star" in node) return "*";
  const { sval, ival, fval, boolval } =
    "A_Const" in node
      ? node.A_Const
      : {
          sval: "String" in node ? node.String : undefined,
          ival: "Integer" in node ? node.Integer : undefined,
          fval: "Float" in node ? node.Float : undefined,
          boolval: "Boolean" in node ? node.Boolean : undefined,
        };
  // The parser leaves out zero, false and the empty string.
  if (ival) return String(ival.ival ?? 0);
  return boolval ? String(boolval.boolval ?? false) : (sval?.sval ?? fval?.fval ?? "");
}

export const optionsOf = (nodes: readonly Node[] = []): Map<string, string> =>
  new Map(
    nodes.flatMap((node) => ("DefElem" in node ? [[node.DefElem.defname ?? "", constantOf(node.DefElem.arg)]] : [])),
  );

const LEXEME =
  /--.*|\/\*[\s\S]*?\*\/|[eE]'(?:[^'\\]|\\[\s\S])*'|'[^']*'|"[^"]*"|(\$\w*\$)[\s\S]*?\1|[\w$\u0080-\uffff]+|\S/g;

/** The words, and the brackets, that stand outside all brackets, quotes and comments. Words are in lower case. */
export function* outerWords(text: string): Generator<{ word: string; start: number; end: number }> {
  let depth = 0;
  for (const { 0: lexeme, index: start } of text.matchAll(LEXEME)) {
    if (lexeme === ")") depth--;
    if (depth === 0 && !/^(--|\/\*)/.test(lexeme))
      yield { word: lexeme.toLowerCase(), start, end: start + lexeme.length };
    if (lexeme === "(") depth++;
  }
}

/** The part of the text, with blanks in place of what comes before, so that places in it stay right. */
export const inPlace = (text: string, start: number, end?: number): string =>
  " ".repeat(start) + text.slice(start, end);
