import { statSync } from "node:fs";
import {
  type Argument,
  assumptions,
  type Call,
  type Context,
  type DataType,
  type Operator,
  operator,
  type ScanRange,
  type Stream,
  service,
  streamType,
  UserError,
  userFile,
} from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";
import { fileVersion, required } from "../io/files.ts";
import { filesNamed } from "../io/patterns.ts";
import { attributeNames } from "./names.ts";

export interface FileColumn {
  /** As in the file. */
  readonly heading: string;
  readonly dataType: DataType;
}

/** What a look at some files has found. It holds none of the data, and no open file. */
export interface FileTable {
  readonly columns: readonly FileColumn[];
  /** What was left out or left undecided; shown whenever the files are read. */
  readonly warnings: readonly string[];
  /** Columns that are not needed may be absent, and rows outside one of the ranges may be left out. */
  read(needed: readonly boolean[], context: Context, ranges: readonly ScanRange[]): Stream;
  /** Set if only the first rows were looked at. Reading then looks at the others, and fails if they say otherwise. */
  readonly outcome?: (() => "confirmed" | "refuted" | "open") | undefined;
}

export interface Inspection {
  readonly paths: readonly string[];
  readonly options: string;
  readonly mayGuess: boolean;
}

export interface FileFormat extends Pick<Operator, "name" | "help" | "example" | "endings"> {
  readonly takesOptions?: boolean;
  /** The other files that `inspect` looks at. */
  companions?(path: string): string[];
  inspect(inspection: Inspection, context: Context): FileTable;
}

const TYPICAL_FIELD_BYTES = 6;
const REMEMBERED_TABLES = 64;
/** An operator is bound several times for one query, and a look may read whole files. */
const inspected = service("imex.inspected-files", () => new Map<string, FileTable>());
const guessed = service("imex.guessed-files", () => new Map<string, FileTable>(), { scope: "query" });

const typesOf = ({ columns }: FileTable) => JSON.stringify(columns.map((each) => [each.heading, each.dataType.name]));

function tableIn(format: FileFormat, name: string, options: string, context: Context): FileTable {
  const [known, assumed] = [context.use(inspected), context.use(assumptions)];
  const paths = filesNamed(name);
  const versions = paths.flatMap((path) => [path, ...(format.companions?.(path) ?? [])].map(fileVersion));
  const key = JSON.stringify([format.name, paths, options, context.encoding, versions]);
  const look = (mayGuess: boolean) => format.inspect({ paths, options, mayGuess }, context);
  const remember = (table: FileTable): FileTable => {
    if (table.columns.length === 0) throw new UserError(`${name} holds no table: no column was found in it`);
    known.set(key, table);
    if (known.size > REMEMBERED_TABLES) known.delete(known.keys().next().value as string);
    return table;
  };
  const guesses = assumed.areAllowed ? context.use(guessed) : undefined;
  const table = known.get(key) ?? guesses?.get(key) ?? look(guesses !== undefined);
  if (!guesses || !table.outcome) return remember(table);
  if (guesses.has(key)) return table;
  guesses.set(key, table);
  assumed.add(() => {
    const outcome = table.outcome?.();
    if (outcome === "refuted") return false;
    const whole = remember(outcome === "confirmed" ? { ...table, outcome: undefined } : look(false));
    return typesOf(whole) === typesOf(table) && whole.warnings.join() === table.warnings.join();
  });
  return table;
}

const characters = (argument: Argument) => argument.constant(argument.is(string) ? string : text);

/** The schema of the files that the arguments name, and the way to their rows. */
export function bindFiles(format: FileFormat, call: Call, [file, settings]: readonly Argument[]) {
  const { context } = call;
  const name = required(characters(file), "the file name");
  const options = settings ? required(characters(settings), "the options") : "";
  const checked = tableIn(format, name, options, context);
  const names = attributeNames(
    checked.columns.map(({ heading }) => heading),
    context,
  );
  const schema = call.schema(checked.columns.map(({ dataType }, index) => ({ name: names[index], dataType })));
  const warnings = [...checked.warnings];
  function read(ranges: readonly ScanRange[] = []): Stream {
    // The query itself may have written a file since.
    const table = tableIn(format, name, options, context);
    if (typesOf(table) !== typesOf(checked)) throw new UserError(`${name} has changed since its types were inferred`);
    for (const warning of warnings.splice(0)) context.console.warn(`${name}: ${warning}`);
    const needed = names.map((attribute) => call.needs(attribute));
    return table.read(needed, context, ranges);
  }
  const bytes = filesNamed(name).reduce((sum, path) => sum + statSync(userFile(path)).size, 0);
  return { schema, read, estimatedRows: bytes / (TYPICAL_FIELD_BYTES * names.length) };
}

/** An operator that takes its result type from the files that it reads. */
export function fileReader(format: FileFormat): Operator {
  const { name, help, example, endings, takesOptions } = format;
  return operator({
    name,
    help,
    example,
    endings,
    syntax: "op(_)",
    signature: `text${takesOptions ? " [x text]" : ""} -> stream(tuple)`,
    // Another thread that bound it would look at the files again.
    touches: { session: true },
    bind(call) {
      const { schema, read, estimatedRows } = bindFiles(format, call, call.arity(1, takesOptions ? 2 : 1));
      return { type: streamType(schema.type), estimatedRows, run: () => read() };
    },
  });
}
