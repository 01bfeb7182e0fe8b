import { operator } from "../../../core/index.ts";
import { bool } from "../../standard/index.ts";
import { csvFormat, csvQuoter } from "../csv/export.ts";
import { fileName } from "../io/arguments.ts";
import { exported, lineWriter } from "../io/exporting.ts";
import { OutputFile } from "../io/files.ts";
import { constantString, escaper, formatIn } from "./format.ts";

const inQuotes = (field: string): string => `"${field.replaceAll('"', '""')}"`;

export const copyOut = operator({
  name: "sqlcopyout",
  syntax: "_ op[_, _, _, _, _, _]",
  signature: "stream(T) x text x string x string x string x bool x string -> stream(T)",
  help: "Writes as SQL's copy does, given the file, csv or text, the delimiter, NULL's text, a header, the attributes to quote.",
  example: [`intstream(1, 3) transformstream sqlcopyout['/dev/null', "csv", ",", "", TRUE, ""] count`, "3"],
  effects: true,
  pulls: "onDemand",
  bind(call) {
    const [source, file, ...options] = call.arity(7);
    const [input, pathOf] = [source.tuples(), fileName(file)];
    const { isCsv, separator, missing } = formatIn(options.slice(0, 3));
    const [hasHeader, quoted] = [options[3].constant(bool), constantString(options[4]).split(" ")];
    const quote = csvQuoter(separator);
    const write = isCsv
      ? (field: string) => (field === missing || field === "\\." ? inQuotes(field) : quote(field))
      : escaper(separator);
    const fields = input.schema.attributes.map(({ name, dataType, index }) => {
      const [text, protect] = [csvFormat(dataType), quoted.includes(name) ? inQuotes : write];
      return { before: index > 0 ? separator : "", missing, format: (value: never) => protect(text(value)) };
    });
    function start(output: OutputFile) {
      if (hasHeader) output.write(`${input.schema.names.map(write).join(separator)}\n`);
      return lineWriter(output, fields, "\n");
    }
    return { type: input.type, run: () => exported(input.open(), () => new OutputFile(pathOf()), start) };
  },
});
