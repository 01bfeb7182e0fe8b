import { type Context, operator, Table, UserError } from "../../../core/index.ts";
import { bool, string, text } from "../../standard/index.ts";
import { repairedNames } from "../inference/repaired-names.ts";
import { constantFileName } from "../io/arguments.ts";
import { textChunks, wholeFile } from "../io/chunks.ts";
import { fileVersion, required } from "../io/files.ts";
import { separatorsIn } from "./import.ts";
import { type Dialect, scanRecords } from "./scanner.ts";

const MOST_COLUMNS = 4096;

function headingsIn(path: string, dialect: Dialect, context: Context): string[] {
  // A pipe could not be read again.
  fileVersion(path);
  for (const records of scanRecords(textChunks(wholeFile(path), context), path, dialect, MOST_COLUMNS)) {
    if (records.fieldCounts[0] > MOST_COLUMNS) throw new UserError(`${path} has more than ${MOST_COLUMNS} columns`);
    return records.texts(0);
  }
  throw new UserError(`${path} has no line that names its columns`);
}

export const csvimport2 = operator({
  name: "csvimport2",
  signature: "text x int x string x string x bool x bool -> stream(tuple)",
  help: "Like csvimport, with attributes of type text that the file's first line names. That line counts as one to skip.",
  example: [`csvimport2('examples/files/towns.csv', 1, "", ",", TRUE, FALSE) count`, "4"],
  touches: { session: true },
  bind(call) {
    const { context, plans } = call;
    const [file, ...options] = call.arity(6);
    const path = constantFileName(file);
    const dialect: Dialect = {
      skip: 0,
      comments: [],
      separators: [...separatorsIn(options[2].constant(string))],
      quotes: required(options[3].constant(bool), "the choice of quoting") ? "anywhere" : "nowhere",
    };
    const names = repairedNames(headingsIn(path, dialect, context), context, (name) => name.replace(/_+/g, "_"));
    const schema = call.schema(names.map((name) => ({ name, dataType: text })));
    const reading = plans.call(
      "csvimport",
      { kind: "constant", type: ["rel", schema.type], value: Table.inMemory(schema, []) },
      plans.constant(text, path),
      ...options.map(({ plan }) => plan),
    );
    return { type: reading.type, run: call.argumentFor(reading).any() };
  },
});
