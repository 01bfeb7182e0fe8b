// As much of SQL as it takes to see where a query begins and ends.

const COMMENT = String.raw`--.*\n|/\*(?:[^*]|\*(?!/))*\*/`;
const GAP = String.raw`(?:\s|${COMMENT})*`;
const PREFIX = String.raw`(?:explain\s+(?:analyze\s+)?|(?:let_?|derive)\s+\w+\s*=\s*|update\s+\w+\s*:=\s*)?`;

/**
 * Its groups are the leading comments, the words of the command, and the query's first keyword.
 * The lookahead keeps a long run of blanks from being tried at every length.
 */
export const SQL_START = new RegExp(
  String.raw`^(?=(${GAP}))\1(${PREFIX})(?=(?:\s|\(|${COMMENT})*(select|with|values)\b)`,
  "i",
);

export const looksLikeSql = (text: string): boolean => /^\s*(--|\/\*)/.test(text) || SQL_START.test(text);

export interface SqlText {
  /** The text with blanks in place of its comments. */
  readonly code: string;
  readonly endsInComment: boolean;
  /** More must follow: a bracket or quote is open, a comma comes last, or `with` still lacks its query. */
  readonly isOpen: boolean;
}

const TOKEN = /--.*|\/\*|[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|(\$[A-Za-z_]*\$)[\s\S]*?\1|\w+|\S/g;

/** Where the block comment that begins at `start` ends; such comments nest. */
function endOfComment(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: mark, index } of text.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === "/*" ? 1 : -1;
    if (depth === 0) return start + index + 2;
  }
  return undefined;
}

export function scanSql(text: string): SqlText {
  let [code, last, depth] = ["", "", 0];
  let [endsInComment, inQuote, lacksQuery] = [false, false, false];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match && !inQuote; match = TOKEN.exec(text)) {
    const token = match[0].toLowerCase();
    if (token === "/*" || token.startsWith("--")) {
      const end = token === "/*" ? endOfComment(text, match.index) : TOKEN.lastIndex;
      endsInComment = end === undefined;
      TOKEN.lastIndex = end ?? text.length;
      code += text.slice(code.length, match.index).padEnd(TOKEN.lastIndex - code.length);
      continue;
    }
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (depth === 0 && /^(with|select|values)$/.test(token))
      lacksQuery = token === "with" && /^(|=|explain|analyze)$/.test(last);
    inQuote = token === "'" || token === '"';
    last = token;
  }
  const isOpen = depth > 0 || inQuote || lacksQuery || last === ",";
  return { code: code + text.slice(code.length), endsInComment, isOpen };
}
