import type { Column } from "../columns/column.ts";
import type { Vector } from "../columns/vector.ts";

export interface Code {
  readonly text: string;
  readonly mayBeUndefined: boolean;
}

/** How a loop reads its inputs in row `i`. This depends on how their columns happen to lie. */
export interface InputReader {
  /** Statements for before the loop, and for the start of each row. */
  readonly setUp: readonly string[];
  readonly rowStart: string;
  read(input: number): Code;
  /** For a string with a small dictionary: an index for the row's value, and a bound on all such indexes. */
  dictionaryIndex(input: number): { index: string; bound: string } | undefined;
  /** For strings that are all defined, and fill a good part of their dictionary: that and the row's code. */
  searchable(input: number): { dictionary: string; code: string } | undefined;
}

/** A missing vector stands for a variable of the loop. */
type Inputs = readonly (Vector | undefined)[];

/** Remembering an outcome per dictionary entry pays once entries repeat. */
const repeatsOften = (column: Column, count: number): boolean =>
  column.kind === "string" && column.dictionary.size * 2 <= count;

const isSearchable = (column: Column | undefined, count: number): boolean =>
  column?.kind === "string" && !column.valid && count >= 64 && column.dictionary.size <= count * 8;

/** The first input with the same row numbers, which then are read once for both; -1 for an input without. */
function rowsOwner(vectors: Inputs, input: number): number {
  const rows = vectors[input]?.rows;
  if (rows === undefined) return -1;
  let owner = 0;
  while (vectors[owner]?.rows !== rows) owner++;
  return owner;
}

/** A letter per input for all that the code to read it depends on. */
export function shapeOf(vectors: Inputs, count: number): string {
  let shapes = "";
  for (let input = 0; input < vectors.length; input++) {
    const column = vectors[input]?.source;
    let shape = 16 * (rowsOwner(vectors, input) + 1) + (isSearchable(column, count) ? 8 : 0);
    if (column?.kind === "number" || column?.kind === "string") {
      if (column.valid) shape += 1;
      if (column.kind === "number" ? column.data instanceof Int32Array : repeatsOften(column, count)) shape += 2;
    } else if (column?.kind === "absent") shape += 4;
    shapes += String.fromCharCode(shape);
  }
  return shapes;
}

export function columnReader(vectors: Inputs, count: number, variableFor: (input: number) => string): InputReader {
  const owners = vectors.map((_, n) => rowsOwner(vectors, n));
  const ownRows = owners.filter((owner, n) => owner === n);
  const row = (n: number): string => (owners[n] < 0 ? "i" : `p${owners[n]}`);
  const isMissing = (n: number): string => `v${n}[${row(n)}] === 0`;
  return {
    setUp: [
      ...vectors.flatMap((vector, n) => (vector ? [declare(vector.source, n)] : [])),
      ...ownRows.map((n) => `const r${n} = vectors[${n}].rows;`),
    ],
    rowStart: ownRows.map((n) => `const p${n} = r${n}[i];`).join(" "),

    read(n) {
      const column = vectors[n]?.source;
      if (!column) return { text: variableFor(n), mayBeUndefined: true };
      if (column.kind === "absent") throw new Error("a function reads an attribute that its operator does not declare");
      const stored = `d${n}[${row(n)}]`;
      if (column.kind === "object") return { text: stored, mayBeUndefined: true };
      const text =
        column.kind === "string" ? `s${n}.get(${stored})` : column.layout === "bool" ? `(${stored} !== 0)` : stored;
      return column.valid
        ? { text: `(${isMissing(n)} ? nothing() : ${text})`, mayBeUndefined: true }
        : { text, mayBeUndefined: false };
    },

    searchable: (n) =>
      isSearchable(vectors[n]?.source, count) ? { dictionary: `s${n}`, code: `d${n}[${row(n)}]` } : undefined,

    dictionaryIndex(n) {
      const column = vectors[n]?.source;
      if (column?.kind !== "string" || !repeatsOften(column, count)) return undefined;
      const code = `d${n}[${row(n)}]`;
      return { index: column.valid ? `${isMissing(n)} ? s${n}.size : ${code}` : code, bound: `s${n}.size + 1` };
    },
  };
}

function declare(column: Column, n: number): string {
  const parts = [`c${n} = vectors[${n}].source`];
  if (column.kind === "object") parts.push(`d${n} = c${n}.values`);
  if (column.kind === "string") parts.push(`d${n} = c${n}.codes, s${n} = c${n}.dictionary`);
  // Naming the array type keeps loops over different ones apart, so that each stays monomorphic.
  if (column.kind === "number") parts.push(`d${n} = c${n}.data /* ${column.data instanceof Int32Array ? 32 : 64} */`);
  if ("valid" in column && column.valid) parts.push(`v${n} = c${n}.valid`);
  return `const ${parts.join(", ")};`;
}
