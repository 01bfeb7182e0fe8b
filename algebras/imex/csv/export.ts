import { type DataType, dataToText, operator, type Schema } from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { bool, real, string, text } from "../../standard/index.ts";
import { exported, type FieldFormat, lineWriter } from "../io/exporting.ts";
import { OutputFile, required } from "../io/files.ts";
import { separatorsIn } from "./import.ts";

/** Keeps a spreadsheet from taking a string for a formula. */
export const guardFormula = (value: string): string => (/^[=+\-@\t\r]/.test(value) ? `'${value}` : value);

/** Gives a function that puts a field in quotes where RFC 4180 asks for them. */
export function csvQuoter(separators: string): (field: string) => string {
  const escaped = [...separators].map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  const special = new RegExp(`["\\r\\n${escaped.join("")}]`, "u");
  return (field) => (special.test(field) ? `"${field.replaceAll('"', '""')}"` : field);
}

/** A value as a field, with all that it takes to read it back. */
export function csvFormat(dataType: DataType): (value: never) => string {
  if (dataType === real) return (value: number) => (Object.is(value, -0) ? "-0" : String(value));
  return (value) => dataToText(dataType, value);
}

function fieldsOf(schema: Schema, separator: string, quote: (field: string) => string, guard: boolean): FieldFormat[] {
  return schema.attributes.map(({ dataType, index }) => {
    const plain = csvFormat(dataType);
    const format = guard && dataType.layout === "string" ? (value: never) => guardFormula(plain(value)) : plain;
    return {
      before: index > 0 ? separator : "",
      missing: quote(dataType === instant ? "undefined" : ""),
      format: (value) => quote(format(value)),
    };
  });
}

export const csvexport = operator({
  name: "csvexport",
  endings: [".csv", ".tsv", ".txt"],
  syntax: "_ op[_, _]",
  signature: [
    "stream(T) x text x bool [x bool [x string [x bool]]] -> stream(T)",
    "stream(DATA) x text x bool -> stream(DATA)",
  ],
  help: "Writes the stream to a file and passes it on, given whether to append, a header, a separator, a formula guard.",
  example: ["intstream(1, 3) csvexport['/dev/null', TRUE] count", "3"],
  effects: true,
  pulls: "onDemand",
  bind(call) {
    const input = call.arity(3, 6)[0].stream();
    const [, file, append, header, separator, guard] = call.arity(3, input.ofTuples ? 6 : 3);
    const pathOf = file.value(text);
    const [appends, hasHeader, guards] = [append, header, guard].map((flag) => flag?.value(bool) ?? (() => false));
    const separatorOf = separator?.value(string) ?? (() => "");
    const { schema } = input;
    const open = () => new OutputFile(required(pathOf(), "the file name"), required(appends(), "the choice to append"));
    return {
      type: input.type,
      run: () =>
        exported(input.open(), open, (output) => {
          const between = separatorsIn(separatorOf());
          const quoted = csvQuoter(between);
          // An empty line would be no record.
          const quote = schema.attributes.length > 1 ? quoted : (field: string) => quoted(field) || '""';
          const fields = fieldsOf(schema, between, input.ofTuples ? quote : String, guards() ?? false);
          if (hasHeader()) output.write(`${schema.names.map(quote).join(between)}\n`);
          return lineWriter(output, fields, "\n");
        }),
    };
  },
});
