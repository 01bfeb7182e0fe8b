// Finds a file's separator and header from its first records.
import { type Context, UserError } from "../../../core/index.ts";
import { textChunks, wholeFile } from "../io/chunks.ts";
import { errorIn } from "../io/files.ts";
import type { CsvOptions } from "./options.ts";
import { type Dialect, scanRecords } from "./scanner.ts";

const SEPARATORS = [",", "\t", ";", "|"];
const MAX_COLUMNS = 4096;

interface Row {
  readonly line: number;
  readonly fields: readonly string[];
  /** How many fields are not blank, and how many there are up to the last such. */
  readonly filled: number;
  readonly used: number;
}

export interface TableStart {
  /** It skips the lines before the header, or before the first row if there is no header. */
  readonly dialect: Dialect;
  /** One for each field of a record; empty where there is none. */
  readonly headings: readonly string[];
  /** The first line above the table that holds something. */
  readonly title: string | undefined;
}

function firstRows(path: string, dialect: Dialect, context: Context): Row[] {
  const rows: Row[] = [];
  for (const records of scanRecords(textChunks(wholeFile(path), context), path, dialect, MAX_COLUMNS + 1)) {
    for (let row = 0; row < records.count; row++) {
      const fields = records.texts(row);
      const blank = fields.map((field) => field.trim() === "");
      const used = records.fieldCounts[row] > fields.length ? fields.length : blank.lastIndexOf(false) + 1;
      if (used > 0) rows.push({ line: records.lines[row], fields, used, filled: blank.filter((is) => !is).length });
    }
    if (rows.length > 0) break;
  }
  return rows;
}

/** The rows that have the most frequent number of fields; the larger number, where two are as frequent. */
function typicalRows(rows: readonly Row[]): readonly Row[] {
  // Rows may end in any number of empty fields, and then agree only in those that they use.
  const [byFields, byUsed] = [alikeIn(rows, (row) => row.fields.length), alikeIn(rows, (row) => row.used)];
  return byUsed.length > byFields.length && byUsed[0].used > 1 ? byUsed : byFields;
}

function alikeIn(rows: readonly Row[], widthOf: (row: Row) => number): readonly Row[] {
  const byWidth: Row[][] = [];
  for (const row of rows) byWidth[widthOf(row)] = [...(byWidth[widthOf(row)] ?? []), row];
  return byWidth.reduce((best, alike) => (alike.length >= best.length ? alike : best), []);
}

/** The one that cuts most records into the same number of fields. */
function likeliestSeparator(sample: (separator: string) => Row[]): string {
  const scores = SEPARATORS.map((separator) => {
    try {
      const rows = typicalRows(sample(separator));
      const width = rows[0]?.fields.length ?? 0;
      // In a header, a comma among tabs or semicolons is likelier to be text than the reverse.
      return width > 1 ? rows.length * 2 * MAX_COLUMNS + width + (separator === "," ? 0 : 0.5) : 0;
    } catch (error) {
      // A fault that is not this separator's shows again when the file is read with the chosen one.
      if (error instanceof UserError) return 0;
      throw error;
    }
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))];
}

const holdsNumber = (row: Row): boolean => row.fields.some((field) => /^\s*[-+]?\d[\d\s.,:/-]*$/.test(field));

/** Passes over titles, notes on the export and a row of group names. */
function headerAmong(rows: readonly Row[]): Row {
  const width = Math.max(...typicalRows(rows).map(({ used }) => used));
  // The first column may be an index without a name.
  const complete = ({ fields, filled }: Row) => filled + Number(fields[0].trim() === "") >= width;
  const wide = (row: Row) => row.fields.length >= width && (2 * row.filled > width || complete(row));
  const first = rows.find(wide) ?? rows[0];
  const full = rows.find(complete) ?? first;
  const named = !holdsNumber(full) && rows.some((row) => row.line > full.line && holdsNumber(row));
  const header = named && rows.indexOf(full) < rows.length / 2 + 1 ? full : first;
  // A line that lacks just one field is a header with a fault, which reading will report.
  const above = rows[rows.indexOf(header) - 1];
  const short = above?.line === header.line - 1 && above.filled > 1 && above.fields.length === width - 1;
  return short && !named ? above : header;
}

export function sniff(path: string, options: CsvOptions, context: Context): TableStart {
  const dialectOf = (separators: string[], skip = options.skip ?? 0): Dialect => ({
    separators,
    skip,
    comments: [],
    quotes: "fieldStart",
  });
  const sample = (separator: string) => firstRows(path, dialectOf([separator]), context);
  const separator = options.separator ?? likeliestSeparator(sample);
  const rows = sample(separator);
  if (rows.length === 0) throw new UserError(`${path} is empty${options.skip ? " after the skipped lines" : ""}`);
  const header = options.header && options.skip === undefined ? headerAmong(rows) : rows[0];
  const { line, used } = header;
  const fields = header.fields.slice(0, MAX_COLUMNS);
  if (used > MAX_COLUMNS) throw errorIn(path, `line ${line}`, `there are more than ${MAX_COLUMNS} columns`);
  if (fields.some((field) => field.includes("\0"))) {
    throw errorIn(path, `line ${line}`, "it holds NUL bytes", "for UTF-16 text, give --encoding utf-16le");
  }
  const spaced = fields.length > 1 && fields.slice(1).every((field) => field.startsWith(" "));
  return {
    dialect: dialectOf(spaced ? [`${separator} `, separator] : [separator], line - 1),
    headings: fields.map((field) => (options.header ? field.trim() : "")),
    title: header === rows[0] ? undefined : rows[0].fields.slice(0, rows[0].used).join(separator),
  };
}
