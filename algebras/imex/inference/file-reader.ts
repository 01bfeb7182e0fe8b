import {
  type Argument,
  type Context,
  type DataType,
  type Operator,
  operator,
  type Stream,
  service,
  streamType,
  UserError,
} from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";
import { fileVersion, required } from "../io/files.ts";
import { attributeNames } from "./names.ts";

export interface FileColumn {
  /** As in the file. */
  readonly heading: string;
  readonly dataType: DataType;
}

/** What a look at a file has found. It holds none of the data, and no open file. */
export interface FileTable {
  readonly columns: readonly FileColumn[];
  /** What was left out or left undecided; shown whenever the file is read. */
  readonly warnings: readonly string[];
  /** Columns that are not needed may be absent. */
  read(needed: readonly boolean[], context: Context): Stream;
}

interface FileFormat extends Pick<Operator, "name" | "help" | "example"> {
  readonly takesOptions?: boolean;
  /** The other files that `inspect` looks at. */
  companions?(path: string): string[];
  inspect(path: string, context: Context, options: string): FileTable;
}

const REMEMBERED_FILES = 64;
/** An operator is bound several times for one query, and a look may read the whole file. */
const inspected = service("imex.inspected-files", () => new Map<string, FileTable>());

function tableIn(format: FileFormat, path: string, options: string, context: Context): FileTable {
  const known = context.use(inspected);
  const versions = [path, ...(format.companions?.(path) ?? [])].map(fileVersion);
  const key = JSON.stringify([format.name, path, options, context.encoding, versions]);
  const table = known.get(key) ?? format.inspect(path, context, options);
  if (table.columns.length === 0) throw new UserError(`${path} holds no table: no column was found in it`);
  known.set(key, table);
  if (known.size > REMEMBERED_FILES) known.delete(known.keys().next().value as string);
  return table;
}

const characters = (argument: Argument) => argument.constant(argument.is(string) ? string : text);

/** An operator that takes its result type from the file that it reads. */
export function fileReader(format: FileFormat): Operator {
  const { name, help, example, takesOptions } = format;
  return operator({
    name,
    help,
    example,
    syntax: "op(_)",
    signature: `text${takesOptions ? " [x text]" : ""} -> stream(tuple)`,
    bind(call) {
      const [file, settings] = call.arity(1, takesOptions ? 2 : 1);
      const { context } = call;
      const path = required(characters(file), "the file name");
      const table = tableIn(format, path, settings ? required(characters(settings), "the options") : "", context);
      const names = attributeNames(
        table.columns.map(({ heading }) => heading),
        context,
      );
      const schema = call.schema(table.columns.map(({ dataType }, index) => ({ name: names[index], dataType })));
      const warnings = [...table.warnings];
      return {
        type: streamType(schema.type),
        run() {
          for (const warning of warnings.splice(0)) context.console.warn(`${path}: ${warning}`);
          return table.read(
            names.map((attribute) => call.needs(attribute)),
            context,
          );
        },
      };
    },
  });
}
