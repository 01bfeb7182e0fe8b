import { allocate, type Context, StringColumn, UserError } from "../../../core/index.ts";
import { bool, string } from "../../standard/index.ts";
import { type FileTable, fileReader } from "../inference/file-reader.ts";
import { attributeNames } from "../inference/names.ts";
import { textChunks } from "../io/chunks.ts";
import { excerpt } from "../io/files.ts";
import { CollisionSearch } from "./collisions.ts";
import { batchesOf, type FieldReader, isText, wrongFieldCount } from "./columns.ts";
import { ColumnGuess } from "./guess.ts";
import { givenTypes, parseOptions } from "./options.ts";
import type { Records } from "./records.ts";
import { scanRecords } from "./scanner.ts";
import { sniff, type TableStart } from "./sniff.ts";
import { allSpellings, type Convention, OPPOSITE, type Spelling, spellingsOf } from "./spellings.ts";
import { stringReader } from "./strings.ts";

/** So many fields in an unusual spelling are compared with all others, shared among the columns. */
const COMPARED_FIELDS = 1 << 19;
const TOTAL = /^\s*(grand )?(totals?|sum|summe|gesamt):?\s*$/i;

function isBlank(records: Records, row: number, from: number): boolean {
  const { offsets, bytes, width } = records;
  for (let field = from, at = row * (width + 1) + from; field < width; field++, at++) {
    for (let byte = offsets[at]; byte < offsets[at + 1] - 1; byte++) if (bytes[byte] > 32) return false;
  }
  return true;
}

/** The rows of the table: no header, none that are blank, and each with a field for every named column. */
function* rowsOf(path: string, { dialect, headings }: TableStart, hasHeader: boolean, context: Context) {
  const least = headings.findLastIndex(Boolean) + 1 || headings.length;
  let headerAhead = hasHeader;
  for (const records of scanRecords(textChunks(path, context), path, dialect, headings.length)) {
    records.retain((row) => {
      const count = records.fieldCounts[row];
      if (headerAhead && row === 0) return false;
      if (headings.length > 1 && count <= records.width && isBlank(records, row, 0)) return false;
      if (count >= least && count <= records.width) return true;
      const hint = `taken for the table's first line: ${dialect.skip + 1}; for its separator: ${excerpt(dialect.separators[0])}. The options 'skip=N separator=C' say otherwise`;
      throw wrongFieldCount(path, records, row, String(headings.length), hint);
    });
    headerAhead = false;
    if (records.count > 0) yield records;
  }
}

/** An empty field is undefined. */
function optionalStrings(): FieldReader {
  const read = stringReader();
  return (records, field) => {
    const { codes, dictionary } = read(records, field);
    const { offsets } = dictionary;
    let valid: Uint8Array | undefined;
    for (let row = 0; row < codes.length; row++) {
      if (offsets[codes[row]] < offsets[codes[row] + 1]) continue;
      valid ??= allocate.bytes(codes.length).fill(1);
      valid[row] = codes[row] = 0;
    }
    return new StringColumn(codes, dictionary, valid);
  };
}

/** Reads the rows once more, but only if some column is written in several styles, and only until that is settled. */
function findCollisions(rows: Iterable<Records>, columns: readonly (readonly [CollisionSearch, Spelling])[]): void {
  const open = () => columns.filter(([search]) => search.isOpen);
  if (open().length === 0) return;
  for (const records of rows) {
    for (const [search, spelling] of open()) search.compare(records, spelling);
    if (open().length === 0) return;
  }
}

/** Every row has its say in the types, so none can contradict them later. */
function inspect(path: string, context: Context, settings: string): FileTable {
  const options = parseOptions(settings, context);
  const start = sniff(path, options, context);
  const { dialect, headings, title } = start;
  const warnings = title
    ? [`left out what stands above line ${dialect.skip + 1}, starting with ${excerpt(title)}`]
    : [];
  const excluded = new Set<Convention | undefined>(options.conventions.map((convention) => OPPOSITE[convention]));
  const names = attributeNames(headings, context);
  const given = givenTypes(options, names, headings);
  const inferable = allSpellings();
  const guesses = headings.map((_, field) => {
    const dataType = given[field];
    const spellings = isText(dataType) ? [] : dataType ? spellingsOf(dataType) : inferable;
    const allowed = spellings.filter(({ convention }) => !excluded.has(convention));
    return new ColumnGuess(field, allowed, dataType);
  });
  const searches = headings.map((_, field) => new CollisionSearch(field, COMPARED_FIELDS / headings.length));

  // Columns at the end without a name or a value come from trailing separators.
  let width = Math.max(1, given.length, headings.findLastIndex(Boolean) + 1);
  let total: number | undefined;
  for (const records of rowsOf(path, start, options.header, context)) {
    for (const [field, guess] of guesses.entries()) {
      guess.add(records);
      if (guess.mayHaveType && !given[field]) searches[field].add(records);
    }
    for (let row = 0; row < records.count; row++) while (!isBlank(records, row, width)) width++;
    total = records.texts(records.count - 1).some((field) => TOTAL.test(field))
      ? records.lines[records.count - 1]
      : undefined;
  }
  if (total) warnings.push(`line ${total} looks like a total, and is read like any other row`);

  const followed = new Set(guesses.map((guess) => guess.evidence));
  // Semicolons separate fields where the comma is the decimal mark.
  const usual = dialect.separators.includes(";") ? undefined : "decimal=.";
  const verdicts = guesses.slice(0, width).map((guess) => guess.verdict(followed, usual));
  const label = (field: number) => (headings[field] ? excerpt(headings[field]) : String(field + 1));
  for (const [field, { doubt }] of verdicts.entries()) {
    if (doubt && given[field]) throw new UserError(`${path}, column ${label(field)}: ${doubt}`);
    if (doubt) warnings.push(`column ${label(field)} is read as strings, since ${doubt}`);
  }
  findCollisions(
    rowsOf(path, start, options.header, context),
    verdicts.flatMap(({ spelling }, field) =>
      spelling && spelling.dataType !== bool ? [[searches[field], spelling] as const] : [],
    ),
  );
  for (const [field, { found }] of searches.entries()) {
    if (!found) continue;
    const remedy = `the option 'types=${names[field]}:string' keeps them apart`;
    warnings.push(`in column ${label(field)}, ${found} become the same value; ${remedy}`);
  }
  const asData = verdicts.flatMap(({ spelling }, field) => (spelling ? [spelling.parse(headings[field]) ?? null] : []));
  if (asData.length > 0 && !asData.includes(null)) {
    warnings.push(
      `line ${dialect.skip + 1} is taken for the header, but looks like data; if it is, give the option 'header=no'`,
    );
  }

  return {
    columns: verdicts.map(({ spelling }, field) => ({
      heading: headings[field],
      dataType: given[field] ?? spelling?.dataType ?? string,
    })),
    warnings,
    read(needed, context) {
      const fields = verdicts.map(({ spelling }, field) => ({
        name: label(field),
        expected: `a value of type ${spelling?.dataType.name}`,
        hint: "the file has changed since its types were inferred",
        read: needed[field] ? (spelling?.read ?? optionalStrings()) : undefined,
      }));
      return batchesOf(rowsOf(path, start, options.header, context), { path, fields });
    },
  };
}

export const readcsv = fileReader({
  name: "readcsv",
  help: "Reads a CSV or TSV file with a header, inferring separator, attribute names and types.",
  example: ["readcsv('examples/files/towns.csv') max[Population]", "1084831"],
  takesOptions: true,
  inspect,
});
