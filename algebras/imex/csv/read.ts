import { fileReader } from "../inference/file-reader.ts";
import { textTables } from "../inference/looks.ts";
import { matchHeadings } from "../inference/matching.ts";
import { CsvLook, type CsvState } from "./look.ts";
import { parseOptions } from "./options.ts";
import { sniff } from "./sniff.ts";
import { csvStretches } from "./stretches.ts";

const tableOf = textTables<CsvState>("imex.csv", (state, context) => new CsvLook(state, context));

export const readcsv = fileReader({
  name: "readcsv",
  endings: [".csv", ".tsv", ".txt"],
  help: "Reads a CSV or TSV file with a header, inferring separator, attribute names and types.",
  example: ["readcsv('examples/files/towns.csv') max[Population]", "1084831"],
  takesOptions: true,
  inspect({ paths, options, mayGuess }, context) {
    const starts = paths.map((path) => sniff(path, parseOptions(options, context), context));
    // Files may differ in their trailing separators.
    const length = starts.reduce((most, { headings }) => Math.max(most, headings.length), 0);
    const headings = starts.map((start) => Array.from({ length }, (_, field) => start.headings[field] ?? ""));
    const fields = matchHeadings(paths, headings, context);
    const files = paths.map((path, at) => ({ ...starts[at], path, headings: headings[at], fields: fields[at] }));
    const stretches = files.flatMap(({ path, dialect }) => csvStretches(path, dialect, context));
    return tableOf(new CsvLook({ files, options }, context), stretches, mayGuess, context);
  },
});
