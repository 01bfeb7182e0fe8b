import {
  allocate,
  type Context,
  type DataType,
  isList,
  operator,
  partReader,
  readList,
  StringColumn,
  streamType,
  type Type,
  UserError,
} from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { conversion, readMoment } from "../../sql/index.ts";
import { int, real, string } from "../../standard/index.ts";
import { batchesOf, type FieldReader, isText, parsingReader, wrongFieldCount } from "../csv/columns.ts";
import { instantReader } from "../csv/instants.ts";
import { type Fallback, readInts, readReals } from "../csv/numbers.ts";
import type { Records } from "../csv/records.ts";
import { type Dialect, scanRecords } from "../csv/scanner.ts";
import { csvStretches } from "../csv/stretches.ts";
import { stringReader } from "../csv/strings.ts";
import { attributeNames } from "../inference/names.ts";
import { fileName } from "../io/arguments.ts";
import { type Stretch, textChunks, wholeFile } from "../io/chunks.ts";
import { errorIn } from "../io/files.ts";
import { filesNamed } from "../io/patterns.ts";
import { type CopyFormat, constantString, formatIn, unescaped } from "./format.ts";

interface Field {
  readonly name: string;
  readonly type: Type;
  /** `local` ignores a time's zone; `force_null` and `force_not_null` are PostgreSQL's options. */
  readonly flags: readonly string[];
}

interface Copy {
  readonly format: CopyFormat;
  readonly fields: readonly Field[];
  readonly dialect: Dialect;
  readonly encoding: string;
}

function dataTypeOf({ name, type }: Field, { registry }: Context): DataType {
  const dataType = registry.dataType(type);
  if (dataType && conversion(string, dataType)) return dataType;
  throw new UserError(`${name} has the type ${dataType?.name ?? type}, which cannot be read from text`);
}

function quotedStrings(missing: string, flags: readonly string[]): FieldReader {
  const [read, length, evenInQuotes] = [stringReader(), Buffer.byteLength(missing), flags.includes("force_null")];
  if (flags.includes("force_not_null")) return read;
  return (records, field) => {
    const { codes, dictionary } = read(records, field);
    const { offsets } = dictionary;
    let valid: Uint8Array | undefined;
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      if (offsets[code + 1] - offsets[code] !== length || (length > 0 && dictionary.get(code) !== missing)) continue;
      if (!evenInQuotes && records.wasQuoted(row, field)) continue;
      valid ??= allocate.bytes(codes.length).fill(1);
      valid[row] = codes[row] = 0;
    }
    return new StringColumn(codes, dictionary, valid);
  };
}

function readerOf(dataType: DataType, flags: readonly string[], { isCsv, missing }: CopyFormat): FieldReader {
  if (isText(dataType) && isCsv) return quotedStrings(missing, flags);
  const kind = flags.includes("local") ? "timestamp" : "timestamptz";
  const convert = dataType === instant ? (text: string) => readMoment(text, kind) : conversion(string, dataType);
  function parse(field: string): unknown {
    if (field === missing && !flags.includes("force_not_null")) return undefined;
    try {
      return convert?.((isCsv || !field.includes("\\") ? field : unescaped(field)) as never);
    } catch (error) {
      if (error instanceof UserError) return null;
      throw error;
    }
  }
  // The quick readers would take a text for NULL such as -999 for a value, and know only the empty one.
  const isQuick = !/\d/.test(missing);
  if (isQuick && dataType === int) return (records, field) => readInts(records, field, parse as Fallback);
  if (isQuick && dataType === real) return (records, field) => readReals(records, field, parse as Fallback);
  return isQuick && dataType === instant ? instantReader(parse as Fallback) : parsingReader(dataType, parse);
}

/** Without the line `\.`, with which psql ends its data. */
function* withoutEndMarks(source: Iterable<Records>): Iterable<Records> {
  for (const records of source) {
    const isMark = (row: number) =>
      records.fieldCounts[row] === 1 && !records.wasQuoted(row, 0) && records.text(row, 0) === "\\.";
    if (isMark(records.count - 1)) records.count--;
    yield records;
  }
}

const copyStretches = partReader<Copy, Stretch>("imex.copy", ({ format, fields, dialect, encoding }, context) => {
  const specs = fields.map((field) => {
    const dataType = dataTypeOf(field, context);
    const expected = `a value of type ${dataType.name}`;
    return { name: field.name, expected, read: readerOf(dataType, field.flags, format) };
  });
  const hint = `the format is ${format.isCsv ? "csv" : "text"}, and the delimiter ${JSON.stringify(format.separator)}`;
  return (stretch) => {
    const { path, line } = stretch;
    const misshapen = (records: Records, row: number) => wrongFieldCount(path, records, row, `${specs.length}`, hint);
    const records = scanRecords(textChunks(stretch, { ...context, encoding }), path, dialect, specs.length, line);
    return batchesOf(withoutEndMarks(records), { path, fields: specs, misshapen });
  };
});

function checkHeader(path: string, { fields, dialect }: Copy, context: Context): void {
  const wanted = fields.map(({ name }) => name);
  for (const records of scanRecords(
    textChunks(wholeFile(path), context),
    path,
    { ...dialect, skip: 0 },
    wanted.length,
  )) {
    const found = attributeNames(records.texts(0), context);
    if (records.fieldCounts[0] === wanted.length && `${found}`.toLowerCase() === `${wanted}`.toLowerCase()) return;
    break;
  }
  throw errorIn(path, "line 1", `the header is not ${wanted.join(", ")}`);
}

export const copyIn = operator({
  name: "sqlcopyin",
  syntax: "op(_)",
  signature: "text x string x string x string x string x string x string -> stream(tuple)",
  help: "Reads as SQL's copy does, given the file, csv or text, the delimiter, NULL's text, yes, no or match for a header, an encoding and the attributes.",
  example: [`sqlcopyin('examples/files/towns.csv', "text", "|", "", "yes", "", "((Line string))") count`, "4"],
  touches: { session: true },
  bind(call) {
    const { context } = call;
    const [file, ...options] = call.arity(7);
    const [pathOf, format] = [fileName(file), formatIn(options.slice(0, 3))];
    const [header, encoding, attributes] = options.slice(3).map(constantString);
    const list = readList(attributes, { files: false });
    const entries =
      isList(list) && list.length > 0 && list.every(isList) ? list : options[5].reject("a list of attributes");
    const fields = entries.map(([name, type, ...flags]) => ({
      name: String(name),
      type: type as Type,
      flags: flags.map(String),
    }));
    const schema = call.schema(fields.map((field) => ({ name: field.name, dataType: dataTypeOf(field, context) })));
    const dialect: Dialect = {
      separators: [format.separator],
      comments: [],
      quotes: format.isCsv ? "anywhere" : "nowhere",
      skip: Number(header !== "no"),
      isExact: true,
      hasBackslashes: !format.isCsv,
    };
    const copy = { format, fields, dialect, encoding: encoding || context.encoding };
    return {
      type: streamType(schema.type),
      run() {
        const [name, own] = [pathOf(), { ...context, encoding: copy.encoding }];
        const paths = filesNamed(name);
        if (header === "match") for (const path of paths) checkHeader(path, copy, own);
        const stretches = paths.flatMap((path) => csvStretches(path, dialect, own));
        return copyStretches(context, copy, stretches, `reading ${name}`);
      },
    };
  },
});
