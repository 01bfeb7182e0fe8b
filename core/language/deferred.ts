// Within a sequence, loop or condition, an earlier command may give an object the name of an operator. How such a name
// parses is known only when its expression is reached.

import { atomAt, type Located, listAt } from "./located.ts";
import { type NestedList, TextAtom } from "./nested-list.ts";
import type { Tokens } from "./tokenizer.ts";

const ENDS = new Set(["|", "then", "do", "else", "endif", "endwhile"]);
const DEPTH_CHANGES = new Map(Object.entries({ "(": 1, "[": 1, "{": 1, "{{": 2, ")": -1, "]": -1, "}": -1, "}}": -2 }));

const parsers = new WeakMap<object, () => NestedList>();

/** Steps over an expression without parsing it, and gives its words. */
export function skipExpression(tokens: Tokens): string[] {
  const words: string[] = [];
  let inConstant = false;
  for (let depth = 0; tokens.peek().kind !== "end"; ) {
    const { text, kind } = tokens.peek();
    depth += DEPTH_CHANGES.get(text) ?? 0;
    if (depth < 0 || (depth === 0 && ENDS.has(text))) break;
    tokens.next();
    if (kind === "word") words.push(text);
    if (text === "[") inConstant ||= tokens.at("const");
    if (inConstant && text === "value") inConstant = false;
    else if (!(inConstant && text === "const" && tokens.at("("))) continue;
    tokens.nestedList();
  }
  return words;
}

/** Stands for the text from `start` to the last token taken. */
export function defer(tokens: Tokens, start: number, parse: () => NestedList): Located {
  const span = { start, end: tokens.end };
  const located = listAt([atomAt("parse", span), atomAt(new TextAtom(tokens.text.slice(start, span.end)), span)], span);
  parsers.set(located.list as object, parse);
  return located;
}

/** The list itself, or what a deferred expression means at this moment. */
export const resolved = (list: NestedList): NestedList => parsers.get(list as object)?.() ?? list;
