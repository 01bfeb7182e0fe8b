// Some of DuckDB's syntax. Where the parser stops at it, it gets PostgreSQL's in as many bytes, so that places stay right.

import { scanSql } from "../core/host.ts";

export const STRING = /'((?:[^']|'')*)'/y;
export const LEXEME =
  /--.*|\/\*[\s\S]*?\*\/|[eE]'(?:[^'\\]|\\[\s\S])*'|'[^']*'|"(?:[^"]|"")*"|[\w$\u{80}-\u{10ffff}]+|\S/gu;

/** Where the word before the innermost open bracket stands. */
function callAround(before: string): number | undefined {
  const open: number[] = [];
  let previous = 0;
  for (const { 0: lexeme, index } of before.matchAll(new RegExp(LEXEME))) {
    if (lexeme === "(") open.push(previous);
    else if (lexeme === ")") open.pop();
    previous = index;
  }
  return open.at(-1);
}

/** The text that the parser should get instead, if it has stopped at `stop` for a reason that is known here. */
export function respelled(text: string, stop: number): string | undefined {
  const [before, rest] = [text.slice(0, stop), text.slice(stop)];
  const code = scanSql(before).code.trimEnd();
  const over = (at: number, word: string) => text.slice(0, at) + word + text.slice(at + word.length);
  STRING.lastIndex = stop;
  const path = /(\bfrom|\bjoin|\busing|[,(])$/i.test(code.slice(-8)) ? STRING.exec(text)?.[1] : undefined;
  if (path) return over(stop, `"${path.replaceAll('"', "_")}"`);
  if (/\bby\s+all$/i.test(code.slice(-80))) return over(code.length - "all".length, "() ");
  const [, amount] = (/\binterval $/i.test(before.slice(-10)) && /^([\d.]+) /.exec(rest)) || [];
  if (amount) return over(stop - 1, `'${amount}'`);
  const call = /^as\b/i.test(rest) ? callAround(before) : undefined;
  return call !== undefined && /^try_cast\b/i.test(text.slice(call)) ? over(call, "cast    ") : undefined;
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/\bqualify\s*(\S+\s*)?§/i, "qualify is not supported; filter the window's column in an enclosing query"],
  [/\*\s*§(exclude|replace|rename|except)\b/i, "only a plain * is supported; list the columns"],
  [/\breplace\s+§table\b/i, "create or replace table is not supported; write drop table if exists first"],
  [
    /\b§?(un)?pivot\b[^§]{0,8}§|§(un)?pivot\b/i,
    "pivot is not supported; write an aggregate with filter for each column",
  ],
  [/(\bas|\()\s*§from\b/i, "a query begins with select; write select * from"],
];

export function adviceAt(text: string, stop: number): string | undefined {
  const around = `${text.slice(Math.max(stop - 40, 0), stop)}§${text.slice(stop, stop + 20)}`;
  return ADVICE.find(([pattern]) => pattern.test(around))?.[1];
}
