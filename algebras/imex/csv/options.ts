import { UserError } from "../../../core/index.ts";
import type { Convention } from "./spellings.ts";

/** What the user says of a file, so that it need not be inferred. */
export interface CsvOptions {
  separator?: string;
  skip?: number;
  header: boolean;
  readonly conventions: Convention[];
}

const NAMED_SEPARATORS: Record<string, string> = { tab: "\t", "\\t": "\t", space: " " };

/** Reads settings such as `separator=; decimal=,`. */
export function parseOptions(settings: string): CsvOptions {
  const options: CsvOptions = { header: true, conventions: [] };
  for (const setting of settings.split(" ").filter(Boolean)) {
    const value = setting.slice(setting.indexOf("=") + 1);
    if (/^separator=([^"\r\n]|tab|\\t|space)$/u.test(setting)) options.separator = NAMED_SEPARATORS[value] ?? value;
    else if (/^skip=\d+$/.test(setting)) options.skip = Number(value);
    else if (/^header=(yes|no)$/.test(setting)) options.header = value === "yes";
    else if (/^(decimal=[.,]|dates=(dmy|mdy))$/.test(setting)) options.conventions.push(setting as Convention);
    else {
      const hint = "the options are separator=C|tab|space skip=N header=yes|no decimal=.|, dates=dmy|mdy";
      throw new UserError(`${setting} is no option of readcsv`, { hint });
    }
  }
  return options;
}
