// The columns of several files, matched by name.
import { Batch, type Context, columnOf, type DataType, type Stream, UserError, Vector } from "../../../core/index.ts";
import { int, longint, real, string, text } from "../../standard/index.ts";
import { about } from "../io/patterns.ts";
import type { FileColumn, FileTable } from "./file-reader.ts";
import { attributeNames } from "./names.ts";

/** For each file, the positions that the first one's columns have in it. */
export function matchHeadings(paths: readonly string[], headings: readonly (readonly string[])[], context: Context) {
  const names = headings.map((ofFile) => attributeNames(ofFile, context));
  return names.map((own, file) => {
    const [missing, extra] = [
      names[0].find((name) => !own.includes(name)),
      own.find((name) => !names[0].includes(name)),
    ];
    if (!missing && !extra) return names[0].map((name) => own.indexOf(name));
    const problem = missing ? `it has no column ${missing}` : `it has a further column, ${extra}`;
    throw new UserError(`${paths[file]} does not fit ${paths[0]}: ${problem}`);
  });
}

/** Each type takes the values of those before it. */
const WIDENINGS: readonly (readonly DataType[])[] = [
  [int, longint, real],
  [string, text],
];

/** For formats in which each file states its types. */
export function matchColumns(paths: readonly string[], files: readonly (readonly FileColumn[])[], context: Context) {
  const headings = files.map((columns) => columns.map(({ heading }) => heading));
  const positions = matchHeadings(paths, headings, context);
  const columns = files[0].map(({ heading, dataType: first }, column): FileColumn => {
    const family = WIDENINGS.find((types) => types.includes(first)) ?? [first];
    const ranks = files.map((own, file) => {
      const { dataType } = own[positions[file][column]];
      if (family.includes(dataType)) return family.indexOf(dataType);
      const problem = `its column ${heading} has the type ${dataType.name}, not ${first.name}`;
      throw new UserError(`${paths[file]} does not fit ${paths[0]}: ${problem}`);
    });
    return { heading, dataType: family[ranks.reduce((a, b) => Math.max(a, b))] };
  });
  return { columns, positions };
}

/** One file's rows, with the types of all files. */
export function* widened(rows: Stream, own: readonly DataType[], common: readonly DataType[]): Stream {
  for (const { length, vectors } of rows) {
    const widen = (vector: Vector, at: number): Vector => {
      if (vector.isAbsent || own[at] === common[at] || common[at] === text) return vector;
      const convert = common[at] === real ? Number : BigInt;
      const values = Array.from({ length }, (_, row) => vector.get(row) as number | bigint | undefined);
      const converted = values.map((value) => (value === undefined ? value : convert(value)));
      return new Vector(columnOf(common[at], converted));
    };
    yield new Batch(length, vectors.map(widen));
  }
}

interface TypedFile<C> {
  readonly path: string;
  readonly columns: readonly C[];
  readonly warnings: readonly string[];
}

/** Of files that state their types, one after the other. `read` gets a file's columns in the order of the first. */
export function tableOfFiles<F extends TypedFile<FileColumn>>(
  files: readonly F[],
  context: Context,
  read: (file: F, columns: F["columns"], needed: readonly boolean[], context: Context) => Stream,
): FileTable {
  const paths = files.map(({ path }) => path);
  const { columns, positions } = matchColumns(
    paths,
    files.map((file) => file.columns),
    context,
  );
  const typesOf = (some: readonly FileColumn[]) => some.map(({ dataType }) => dataType);
  return {
    columns,
    warnings: files.flatMap(({ path, warnings }) => warnings.map((warning) => about(path, paths, warning))),
    *read(needed, context) {
      for (const [at, file] of files.entries()) {
        const own = positions[at].map((position) => file.columns[position]);
        yield* widened(read(file, own, needed, context), typesOf(own), typesOf(columns));
      }
    },
  };
}
