import type { CopyStmt, DefElem, Node } from "libpg-query";
import { UserError } from "../../core/index.ts";
import type { Scope } from "../binding/scope.ts";
import { itemsIn, namesIn } from "../syntax.ts";

const BOTH_WAYS = "format header delimiter null quote escape encoding";
const KNOWN = {
  from: `${BOTH_WAYS} force_null force_not_null freeze`.split(" "),
  to: `${BOTH_WAYS} force_quote`.split(" "),
};
const SPELLINGS: Record<string, string> = { delim: "delimiter", sep: "delimiter", nullstr: "null" };
const CSV_ONLY = /^(quote|escape|force_)/;

function textOf(node: Node | undefined): string {
  if (!node) return "true";
  if ("Boolean" in node) return String(node.Boolean.boolval ?? false);
  return "Integer" in node ? String(node.Integer.ival ?? 0) : namesIn([node])[0];
}

/** What a `copy` says of its file. */
export class CopyOptions {
  readonly path: string;
  readonly #given = new Map<string, DefElem>();

  constructor(
    { filename, is_from, is_program, options = [] }: CopyStmt,
    private readonly scope: Scope,
  ) {
    const { text } = scope;
    const direction = is_from ? "from" : "to";
    if (is_program) text.refuse(undefined, `copy ${direction} a program`);
    this.path = filename ?? text.refuse(undefined, is_from ? "copy from stdin" : "copy to stdout", "name a file");
    for (const node of options) {
      const option = "DefElem" in node ? node.DefElem : {};
      const name = SPELLINGS[option.defname ?? ""] ?? option.defname ?? "";
      if (!KNOWN[direction].includes(name))
        text.refuse(
          option.location,
          `the option ${name} of copy ${direction}`,
          `there are ${KNOWN[direction].join(", ")}`,
        );
      if (this.#given.has(name)) text.fail(option.location, `the option ${name} is given twice`);
      this.#given.set(name, option);
    }
  }

  get(name: string): string | undefined {
    const option = this.#given.get(name);
    return option && textOf(option.arg);
  }

  /** Whether the option lists that column, or has a star. */
  lists(name: string, column: string): boolean {
    const { arg } = this.#given.get(name) ?? {};
    return arg !== undefined && ("A_Star" in arg || this.columnsOf(name).includes(column.toLowerCase()));
  }

  columnsOf(name: string): string[] {
    return namesIn(itemsIn(this.#given.get(name)?.arg)).map((column) => column.toLowerCase());
  }

  /** The first option that is none of these. */
  otherThan(...names: string[]): string | undefined {
    return [...this.#given.keys()].find((name) => !names.includes(name));
  }

  get header(): "yes" | "no" | "match" | undefined {
    const value = this.get("header")?.toLowerCase();
    if (value === undefined || value === "match") return value;
    if (/^(true|on|1|false|off|0)$/.test(value)) return /^(true|on|1)$/.test(value) ? "yes" : "no";
    return this.scope.text.fail(this.#given.get("header")?.location, "header is true, false or match");
  }

  /** The option `format`, or else the file's ending where an operator declares it, or else PostgreSQL's `text`. */
  format(endings: readonly string[]): string {
    const name = this.path.toLowerCase().replace(/\.gz$/, "");
    const ending = endings.filter((each) => name.endsWith(each)).sort((a, b) => b.length - a.length)[0] ?? ".txt";
    const format = this.get("format")?.toLowerCase() ?? { ".txt": "text", ".tsv": "csv" }[ending] ?? ending.slice(1);
    if (format === "csv" || format === "text") return format;
    if (!endings.includes(`.${format}`)) {
      const others = endings.filter((each) => !/^\.(csv|tsv|txt)$/.test(each)).map((each) => each.slice(1));
      throw new UserError(`the format ${format} is not supported`, {
        hint: `there are csv, text, ${others.join(", ")}`,
      });
    }
    const other = this.otherThan("format");
    if (other) throw new UserError(`the option ${other} does not apply to the format ${format}`);
    return format;
  }

  /** The format, the delimiter and the text for NULL, as the operators take them. */
  layout(format: string, columns: readonly string[]): string[] {
    const isCsv = format === "csv";
    for (const [name, { location }] of this.#given) {
      const { text } = this.scope;
      if (!isCsv && CSV_ONLY.test(name)) text.fail(location, `the option ${name} needs the format csv`);
      if (/^(quote|escape)$/.test(name) && this.get(name) !== '"')
        text.refuse(location, `a ${name} character other than "`);
      const unknown = this.columnsOf(name).find((listed) => !columns.some((column) => column.toLowerCase() === listed));
      if (unknown) text.fail(location, `${name} names ${unknown}, which is not a column that is copied`);
    }
    const hasTabs = !isCsv || (!this.get("format") && /\.tsv(\.gz)?$/i.test(this.path));
    const delimiter = this.get("delimiter")?.replace("\\t", "\t") ?? (hasTabs ? "\t" : ",");
    return [format, delimiter, this.get("null") ?? (isCsv ? "" : "\\N")];
  }

  /** PostgreSQL's name as a label of the web's. Empty for the session's. */
  get encoding(): string {
    return (
      this.get("encoding")
        ?.toLowerCase()
        .replace(/^win(?=\d)/, "windows-") ?? ""
    );
  }
}
