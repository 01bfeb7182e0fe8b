import { type Context, type DataType, UserError } from "../../../core/index.ts";
import type { Convention } from "./spellings.ts";

/** What the user says of a file, so that it need not be inferred. */
export interface CsvOptions {
  separator?: string;
  skip?: number;
  header: boolean;
  readonly conventions: Convention[];
  readonly types: (readonly [column: string, dataType: DataType])[];
}

const NAMED_SEPARATORS: Record<string, string> = { tab: "\t", "\\t": "\t", space: " " };

function columnType(entry: string, { registry }: Context): [string, DataType] {
  const [, column, name] = /^(.+):(\w+)$/.exec(entry) ?? [];
  if (!column) throw new UserError(`"${entry}" in the option types is not of the form Name:type`);
  const dataType = registry.dataType(name) ?? registry.dataType(name.toLowerCase());
  if (dataType?.fromText) return [column, dataType];
  throw new UserError(`${name} in the option types ${dataType ? "cannot be read from text" : "is no attribute type"}`, {
    hint: "the usual types are string, text, int, longint, real, bool and instant",
  });
}

/** Reads settings such as `separator=; decimal=,`. */
export function parseOptions(settings: string, context: Context): CsvOptions {
  const options: CsvOptions = { header: true, conventions: [], types: [] };
  for (const setting of settings.match(/types=(?:[,:]\s+(?!\w+=)|\S)*|[^ ]+/g) ?? []) {
    const value = setting.slice(setting.indexOf("=") + 1);
    if (/^separator=([^"\r\n]|tab|\\t|space)$/u.test(setting)) options.separator = NAMED_SEPARATORS[value] ?? value;
    else if (/^skip=\d+$/.test(setting)) options.skip = Number(value);
    else if (/^header=(yes|no)$/.test(setting)) options.header = value === "yes";
    else if (/^(decimal=[.,]|dates=(dmy|mdy))$/.test(setting)) options.conventions.push(setting as Convention);
    else if (setting.startsWith("types=")) {
      for (const entry of value.replace(/\s/g, "").split(",")) options.types.push(columnType(entry, context));
    } else {
      const hint =
        "the options are separator=C|tab|space skip=N header=yes|no decimal=.|, dates=dmy|mdy types=Name:type,...";
      throw new UserError(`${setting} is no option of readcsv`, { hint });
    }
  }
  return options;
}

/** The type given for each column, if any. A column goes by its attribute's name, or else by its heading. */
export function givenTypes({ types }: CsvOptions, names: readonly string[], headings: readonly string[]) {
  const given: (DataType | undefined)[] = [];
  for (const [column, dataType] of types) {
    const inAnyCase = names.findIndex((name) => name.toLowerCase() === column.toLowerCase());
    const field = [names.indexOf(column), headings.indexOf(column), inAnyCase].find((index) => index >= 0);
    if (field === undefined) {
      const hint = `the columns are ${names.slice(0, 40).join(", ")}${names.length > 40 ? ", ..." : ""}`;
      throw new UserError(`the option types names ${column}, but the file has no such column`, { hint });
    }
    if (given[field]) throw new UserError(`the option types names ${names[field]} twice`);
    given[field] = dataType;
  }
  return given;
}
