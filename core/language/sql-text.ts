// As much of SQL as it takes to see where a query or another statement begins and ends.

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

const SPACE = String.raw`(?:\s|${COMMENT})`;
const NAME = String.raw`(?:"(?:[^"]|"")*"|[\w$\u0080-\uffff]+(?![\w$]))`;
const anyOf = (words: string): string => `(?:${words.split(/\s+/).join("|")})\\b`;

/** No command of the executable language begins with one of these. */
const OWN_WORDS = anyOf(`insert drop alter truncate copy describe desc show table start rollback end merge savepoint
  release prepare execute deallocate grant revoke comment vacuum analyze reindex refresh lock reset discard declare fetch
  call listen notify checkpoint`);
const CREATED = anyOf(`table view index unique or temp temporary unlogged global local materialized recursive schema
  sequence function procedure trigger type domain extension role user rule policy aggregate foreign statistics`);

/** Where both languages have the first word, what follows cannot be the executable language's. */
const STATEMENTS = [
  OWN_WORDS,
  `create${SPACE}+${CREATED}(?!\\s*:)`,
  `delete${SPACE}+from\\b${SPACE}*[^\\s;]`,
  `update${SPACE}+(?:${NAME}(?:${SPACE}|[.*])*){1,5}\\bset\\b`,
  `set${SPACE}+[a-z]`,
  anyOf("begin commit abort"),
];
const STATEMENT_START = new RegExp(
  String.raw`^(?=(${GAP}))\1((?:explain\s+(?:analyze\s+|(?!analyze)))?)(?=${STATEMENTS.join("|")})`,
  "i",
);
const TRANSACTION_COMMAND = /^\s*(begin|commit|abort)\s+transaction\s*(;\s*)?$/;

/** For a statement that is no query: the leading comments, and `explain` if that comes first. */
export function statementStart(text: string): { gap: string; prefix: string } | undefined {
  const [matched, gap, prefix] = STATEMENT_START.exec(text) ?? [];
  return matched === undefined || TRANSACTION_COMMAND.test(text) ? undefined : { gap, prefix };
}

export const looksLikeSql = (text: string): boolean =>
  /^\s*(--|\/\*)/.test(text) || SQL_START.test(text) || statementStart(text) !== undefined;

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
    else if (depth === 0 && /^(with|select|values|insert|update|delete)$/.test(token))
      lacksQuery = token === "with" && /^(|=|explain|analyze)$/.test(last);
    inQuote = token === "'" || token === '"';
    last = token;
  }
  const isOpen = depth > 0 || inQuote || lacksQuery || last === ",";
  return { code: code + text.slice(code.length), endsInComment, isOpen };
}
