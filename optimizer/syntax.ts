import {
  type FuncCall,
  hasSqlDetails,
  loadModule,
  type Node,
  parseSync,
  type RawStmt,
  type SelectStmt,
} from "libpg-query";
import { Cancelled, MAX_DEPTH, tooDeep } from "../core/host.ts";
import { UserError } from "../core/index.ts";
import { adviceAt, LEXEME, respelled, STRING } from "./dialect.ts";
import { partDeeperThan } from "./nesting.ts";

export const parserLoaded: Promise<void> = loadModule();

const SYNTAX_ERROR = "42601";
const TOKEN = /"(?:[^"]|"")*"|'(?:[^']|'')*'|\$\d+|[\p{L}\p{N}_.]+|[-+*/<>=~!@#%^&|]+|./suy;

/** As the parser reports a name. */
const folded = (lexeme: string): string =>
  lexeme[0] === '"' ? unquoted(lexeme) : lexeme.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
const unquoted = (lexeme: string): string => (lexeme[0] === '"' ? lexeme.slice(1, -1).replaceAll('""', '"') : lexeme);

/** Which occurrence of a name is wanted: the first, the one after a table's name, or an alias in the select list. */
type Role = "name" | "qualified" | "alias";

/** The text of a query. The parser counts places in bytes, and folds names to lower case. */
export class QueryText {
  readonly #bytes: Buffer;

  constructor(readonly text: string) {
    this.#bytes = Buffer.from(text);
  }

  parse(): SelectStmt {
    return selectIn(this.statement()) ?? this.refuse(undefined, "a statement other than select");
  }

  statement(): Node {
    const zero = this.text.indexOf("\0");
    if (zero >= 0) throw this.#errorAt(zero, "SQL cannot hold the character 0");
    const [first, second] = this.#statements();
    if (second) this.fail(second.stmt_location, "a command holds one SQL statement", "end the line after the ;");
    const node = first?.stmt ?? this.fail(undefined, "the command is empty", undefined, SYNTAX_ERROR);
    const deepest = partDeeperThan(MAX_DEPTH, Object.values(node)[0]);
    if (!deepest) return node;
    const { message, hint } = tooDeep();
    return this.fail((deepest as { location?: number }).location, message, hint);
  }

  fail(location: number | undefined, message: string, hint?: string, code?: string): never {
    throw location === undefined || location < 0
      ? new UserError(message, { hint, code })
      : this.#errorAt(this.#offsetOf(location), message, hint, code);
  }

  refuse(location: number | undefined, what: string, hint?: string): never {
    return this.fail(location, `${what} is not supported`, hint, "0A000");
  }

  /** The name as it is written from that place on. */
  spelling(name: string, location = 0, role: Role = "name"): string {
    if (/[A-Z]/.test(name)) return name;
    LEXEME.lastIndex = this.#offsetOf(Math.max(location, 0));
    let [previous, depth] = ["(", 0];
    for (let found = LEXEME.exec(this.text); found; found = LEXEME.exec(this.text)) {
      const [lexeme] = found;
      if (/^(--|\/\*)/.test(lexeme)) continue;
      const fits = {
        name: true,
        qualified: previous === ".",
        alias: depth === 0 && !/^[-+*/%^|<>=.(:]$/.test(previous),
      };
      if (fits[role] && folded(lexeme) === name) return unquoted(lexeme);
      depth += Number(lexeme === "(") - Number(lexeme === ")");
      previous = lexeme;
    }
    return name;
  }

  /** The value of the string literal at that place, if there is one. */
  stringAt(location: number | undefined): string | undefined {
    STRING.lastIndex = this.#offsetOf(location ?? 0);
    return STRING.exec(this.text)?.[1].replaceAll("''", "'");
  }

  /** For what the parser has got in another spelling. */
  hasWordAt(location: number | undefined, word: string): boolean {
    const start = this.#offsetOf(location ?? 0);
    return this.text.slice(start, start + word.length).toLowerCase() === word;
  }

  /** Gives the errors of the work this place, unless they have one. */
  at<T>(location: number | undefined, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof Cancelled || error.span) throw error;
      return this.fail(location, error.message, error.hint, error.code);
    }
  }

  #statements(text = this.text): RawStmt[] {
    try {
      return parseSync(text).stmts ?? [];
    } catch (error) {
      if (!hasSqlDetails(error)) throw error;
      if (error.message === "stack depth limit exceeded") throw tooDeep();
      const before = [...text].slice(0, Math.max(0, error.sqlDetails?.cursorPosition ?? 0)).join("");
      const other = respelled(text, before.length);
      if (other) return this.#statements(other);
      throw this.#errorAt(before.length, error.message, adviceAt(text, before.length), SYNTAX_ERROR);
    }
  }

  #offsetOf(location: number): number {
    return this.#bytes.length === this.text.length ? location : this.#bytes.toString("utf8", 0, location).length;
  }

  #errorAt(start: number, message: string, hint?: string, code?: string): UserError {
    TOKEN.lastIndex = start;
    return new UserError(message, {
      span: { start, end: start + (TOKEN.exec(this.text)?.[0].length ?? 0) },
      hint,
      code,
    });
  }
}

export const selectIn = (node: Node | undefined): SelectStmt | undefined =>
  node && "SelectStmt" in node ? node.SelectStmt : undefined;

export const itemsIn = (node: Node | undefined): Node[] => (node && "List" in node ? (node.List.items ?? []) : []);

export const namesIn = (nodes: readonly Node[] = []): string[] =>
  nodes.map((node) => ("String" in node ? (node.String.sval ?? "") : "*"));

/** The name of a type, function or operator. `isStandard` if it is in PostgreSQL's own schema, as SQL's keywords are. */
export function unqualified(nodes: readonly Node[] | undefined): { name: string; isStandard: boolean } {
  const [name, ...schema] = namesIn(nodes).toReversed();
  if (schema.length > 0 && schema.join() !== "pg_catalog") throw new UserError("a schema name is not supported");
  return { name, isStandard: schema.length > 0 };
}

/** For a function that `takesNames`, `name => value` and DuckDB's `name = value` are set apart. */
export function argumentsIn({ args = [] }: FuncCall, takesNames: boolean) {
  const pairs = args.map((node): [string, Node | undefined] | undefined => {
    if (!takesNames) return undefined;
    if ("NamedArgExpr" in node) return [node.NamedArgExpr.name ?? "", node.NamedArgExpr.arg];
    const { lexpr, name, rexpr } = "A_Expr" in node ? node.A_Expr : {};
    const isNamed = lexpr && "ColumnRef" in lexpr && namesIn(name).join() === "=";
    return isNamed ? [namesIn(lexpr.ColumnRef.fields).join("."), rexpr] : undefined;
  });
  return { positional: args.filter((_, i) => !pairs[i]), named: pairs.filter((pair) => pair !== undefined) };
}

/** The place of the node, or of the first part of it that has one. */
export function locationOf(node: unknown): number | undefined {
  if (typeof node !== "object" || node === null) return undefined;
  if ("location" in node && typeof node.location === "number" && node.location >= 0) return node.location;
  for (const part of Object.values(node)) {
    const location = locationOf(part);
    if (location !== undefined) return location;
  }
  return undefined;
}

const DESCRIPTIONS: Record<string, string> = {
  CollateClause: "collate",
  NamedArgExpr: "a named argument",
  SetToDefault: "default",
  RowExpr: "a row as a value",
};

/** What to call a construct when refusing it. */
export function describeNode(node: Node): string {
  const [kind] = Object.keys(node);
  return DESCRIPTIONS[kind] ?? kind.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
}
