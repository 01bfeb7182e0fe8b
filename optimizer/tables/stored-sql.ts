// The SQL that definitions hold as text: defaults, checks, and the queries of views.

import { type Node, type ScanToken, scanSync } from "libpg-query";
import { Cancelled } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import { ExpressionBinder } from "../binding/expressions.ts";
import type { Field, Scope } from "../binding/scope.ts";
import type { Expression } from "../logical/expressions.ts";
import { locationOf, QueryText } from "../syntax.ts";

const tokensOf = ({ text }: QueryText) =>
  scanSync(text).tokens.filter(({ tokenName }) => !tokenName.endsWith("COMMENT"));

/** Up to the end of the statement, or of the list's item if it `isItem`, and at most to `limit`. */
function textOf(tokens: readonly ScanToken[], { text }: QueryText, isItem: boolean, limit = Infinity): string {
  let [depth, end] = [0, 0];
  for (const token of tokens) {
    if (token.start >= limit || token.text === ";") break;
    if (isItem && depth === 0 && (token.text === "," || token.text === ")")) break;
    depth += Number(token.text === "(" || token.text === "[") - Number(token.text === ")" || token.text === "]");
    end = token.end;
  }
  return Buffer.from(text).toString("utf8", tokens[0].start, end);
}

/** The parser tells only where some part of an expression is, so its text is taken from the keyword before that on. */
export function expressionText(text: QueryText, keyword: string, node: Node, limit?: number): string {
  const [tokens, within] = [tokensOf(text), locationOf(node) ?? 0];
  const before = tokens.findLastIndex((token) => token.start < within && token.text.toLowerCase() === keyword);
  return textOf(tokens.slice(before + 1), text, true, limit);
}

/** What follows the first `as` after that place. */
export function queryText(text: QueryText, from: number): string {
  const tokens = tokensOf(text);
  const before = tokens.findIndex((token) => token.start > from && token.text.toLowerCase() === "as");
  return textOf(tokens.slice(before + 1), text, false);
}

/** Binds in a scope of its own. Its errors say what the text belongs to, since their places are not in the command. */
export function inStored<T>(sql: string, owner: string, scope: Scope, bind: (scope: Scope) => T): T {
  try {
    return bind({ ...scope, text: new QueryText(sql), levels: [], withTables: new Map() });
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
    throw new UserError(`in ${owner}: ${error.message}`, { hint: error.hint, code: error.code });
  }
}

/** A binder for an expression that may use the fields, and no subquery. */
export const rowBinder = (scope: Scope, fields: readonly Field[], name: string): ExpressionBinder =>
  new ExpressionBinder({ ...scope, levels: [fields] }, { name }, () => {
    throw new UserError(`a subquery is not allowed in ${name}`);
  });

export function storedExpression(sql: string, owner: string, scope: Scope, fields: readonly Field[] = []): Expression {
  return inStored(`select ${sql}`, owner, scope, (inner) => {
    const [item] = inner.text.parse().targetList ?? [];
    return rowBinder(inner, fields, owner).bind((item as Extract<Node, { ResTarget: unknown }>).ResTarget.val);
  });
}
