import { hasSqlDetails, loadModule, type Node, parseSync, type SelectStmt } from "libpg-query";
import { UserError } from "../core/index.ts";

export const parserLoaded: Promise<void> = loadModule();

const TOKEN = /"(?:[^"]|"")*"|'(?:[^']|'')*'|[\p{L}\p{N}_.]+|[-+*/<>=~!@#%^&|]+|./suy;

/** The text of a query. The parser counts places in bytes, and folds names to lower case. */
export class QueryText {
  readonly #bytes: Buffer;

  constructor(readonly text: string) {
    this.#bytes = Buffer.from(text);
  }

  parse(): SelectStmt {
    const zero = this.text.indexOf("\0");
    if (zero >= 0) throw this.#errorAt(zero, "SQL cannot hold the character 0");
    const [first, second] = this.#statements();
    if (second) this.fail(second.stmt_location, "a command holds one SQL statement", "end the line after the ;");
    return selectIn(first?.stmt) ?? this.refuse(first?.stmt_location, "a statement other than select");
  }

  fail(location: number | undefined, message: string, hint?: string): never {
    throw location === undefined || location < 0
      ? new UserError(message, { hint })
      : this.#errorAt(this.#offsetOf(location), message, hint);
  }

  refuse(location: number | undefined, what: string, hint?: string): never {
    return this.fail(location, `${what} is not supported`, hint);
  }

  /** The name as it is first written from that place on; with `as` before it, if it ever is. */
  spelling(name: string, location = 0, isAlias = false): string {
    if (!/^[a-z_][a-z\d_]*$/.test(name)) return name;
    const rest = this.text.slice(this.#offsetOf(Math.max(location, 0)));
    const after = (prefix: string) => new RegExp(`(?<=${prefix})${name}\\b`, "i").exec(rest)?.[0];
    return (isAlias ? after('\\bas\\s+"?') : undefined) ?? after("\\b") ?? name;
  }

  #statements() {
    try {
      return parseSync(this.text).stmts ?? [];
    } catch (error) {
      if (!hasSqlDetails(error)) throw error;
      const before = [...this.text].slice(0, Math.max(0, error.sqlDetails?.cursorPosition ?? 0));
      throw this.#errorAt(before.join("").length, error.message);
    }
  }

  #offsetOf(location: number): number {
    return this.#bytes.length === this.text.length ? location : this.#bytes.toString("utf8", 0, location).length;
  }

  #errorAt(start: number, message: string, hint?: string): UserError {
    TOKEN.lastIndex = start;
    return new UserError(message, { span: { start, end: start + (TOKEN.exec(this.text)?.[0].length ?? 0) }, hint });
  }
}

export const selectIn = (node: Node | undefined): SelectStmt | undefined =>
  node && "SelectStmt" in node ? node.SelectStmt : undefined;

export const itemsIn = (node: Node | undefined): Node[] => (node && "List" in node ? (node.List.items ?? []) : []);

export const namesIn = (nodes: readonly Node[] = []): string[] =>
  nodes.map((node) => ("String" in node ? (node.String.sval ?? "") : "*"));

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
  A_ArrayExpr: "an array",
  A_Indirection: "a subscript or field selection",
  CollateClause: "collate",
  GroupingFunc: "grouping()",
  GroupingSet: "grouping by rollup, cube or grouping sets",
  NamedArgExpr: "a named argument",
  ParamRef: "a parameter",
  RangeFunction: "a function in from",
  RangeTableSample: "tablesample",
  RowExpr: "a row as a value",
};

/** What to call a construct when refusing it. */
export function describeNode(node: Node): string {
  const [kind] = Object.keys(node);
  return DESCRIPTIONS[kind] ?? kind.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
}
