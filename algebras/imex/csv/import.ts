import { type DataType, operator, partReader, streamType, UserError } from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { bool, int, real, string, text } from "../../standard/index.ts";
import { type Stretch, textChunks, wholeFile } from "../io/chunks.ts";
import { required } from "../io/files.ts";
import { filesNamed } from "../io/patterns.ts";
import { batchesOf, type FieldReader, isText, parsedBy, parsingReader, wrongFieldCount } from "./columns.ts";
import { instantReader } from "./instants.ts";
import { type Fallback, readInts, readReals } from "./numbers.ts";
import type { Records } from "./records.ts";
import { type Dialect, scanRecords } from "./scanner.ts";
import { csvStretches } from "./stretches.ts";
import { stringReader } from "./strings.ts";

function readerOf(dataType: DataType): FieldReader {
  if (isText(dataType)) return stringReader();
  const parse = (field: string) => {
    const value = field.trim();
    return value === "" || value === "undefined" ? undefined : parsedBy(dataType, value);
  };
  if (dataType === int) return (records, field) => readInts(records, field, parse as Fallback);
  if (dataType === real) return (records, field) => readReals(records, field, parse as Fallback);
  return dataType === instant ? instantReader(parse as Fallback) : parsingReader(dataType, parse);
}

/** In a script, a tab is written `\t`. */
export const separatorsIn = (written: string | undefined): string =>
  required(written, "the separator").replaceAll("\\t", "\t") || ",";

interface Import {
  readonly dialect: Dialect;
  readonly attributes: readonly { readonly name: string; readonly type: string; readonly isNeeded: boolean }[];
}

const importStretches = partReader<Import, Stretch>("imex.csvimport", ({ dialect, attributes }, context) => {
  const fields = attributes.map(({ name, type, isNeeded }) => {
    const dataType = context.registry.dataType(type);
    if (!dataType) throw new UserError(`the type ${type} is not loaded here`);
    const read = isText(dataType) && !isNeeded ? undefined : readerOf(dataType);
    return { name, expected: `a value of type ${type}`, read };
  });
  return (stretch) => {
    const { path, line } = stretch;
    const misshapen = (records: Records, row: number) => {
      const missing = fields.at(records.fieldCounts[row]);
      const hint = `the separator is ${JSON.stringify(dialect.separators.join(""))}`;
      return missing && wrongFieldCount(path, records, row, `${fields.length}: ${missing.name} is missing`, hint);
    };
    const records = scanRecords(textChunks(stretch, context), path, dialect, fields.length, line);
    return batchesOf(records, { path, fields, misshapen });
  };
});

export const csvimport = operator({
  name: "csvimport",
  syntax: "_ op[_, _, _]",
  signature: "rel(T) x text x int x string [x string [x bool [x bool]]] -> stream(T)",
  help: "Reads a file as tuples of the relation's type, given lines to skip, comment marks, separators and quoting.",
  example: [`[const rel(tuple([Town: string])) value ()] csvimport['examples/files/towns.csv', 1, ""] count`, "4"],
  bind(call) {
    const [relation, file, skip, comments, separators, quotes, multiline] = call.arity(4, 7);
    const { schema } = relation.table();
    const pathOf = file.value(text);
    const skipOf = skip.value(int);
    const commentsOf = comments.value(string);
    const separatorsOf = separators?.value(string) ?? (() => "");
    const quotesOf = quotes?.value(bool) ?? (() => false);
    multiline?.value(bool);
    for (const { name, dataType } of schema.attributes) {
      if (!dataType.fromText) relation.fail(`${name} has the type ${dataType.name}, which cannot be read from text`);
    }
    return {
      type: streamType(schema.type),
      run() {
        const { context } = call;
        const name = required(pathOf(), "the file name");
        const dialect: Dialect = {
          skip: required(skipOf(), "the number of lines to skip"),
          comments: [...required(commentsOf(), "the comment mark")],
          separators: [...separatorsIn(separatorsOf())],
          quotes: required(quotesOf(), "the choice of quoting") ? "anywhere" : "nowhere",
        };
        const attributes = schema.attributes.map(({ name, dataType }) => ({
          name,
          type: dataType.name,
          isNeeded: call.needs(name),
        }));
        // Cutting a file takes a glance at all of it, which a consumer that stops early should not wait for.
        const cut = (path: string) => (call.pace === "full" ? csvStretches(path, dialect, context) : wholeFile(path));
        return importStretches(context, { dialect, attributes }, filesNamed(name).flatMap(cut), `reading ${name}`);
      },
    };
  },
});
