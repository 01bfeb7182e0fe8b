import type { Column } from "../columns/column.ts";
import type { Vector } from "../columns/vector.ts";

export interface Code {
  readonly text: string;
  readonly mayBeUndefined: boolean;
}

/** How a loop reads its inputs in row `i`. This depends on how their columns happen to lie. */
export interface InputReader {
  readonly setUp: readonly string[];
  read(input: number): Code;
  /** For a string with a small dictionary: an index for the row's value, and a bound on all such indexes. */
  dictionaryIndex(input: number): { index: string; bound: string } | undefined;
}

/** Remembering an outcome per dictionary entry pays once entries repeat. */
const repeatsOften = (column: Column, count: number): boolean =>
  column.kind === "string" && column.dictionary.size * 2 <= count;

/** A letter for all that the code to read this vector depends on. A missing vector stands for the state of a fold. */
export function shapeOf(vector: Vector | undefined, count: number): string {
  if (!vector) return "-";
  const column = vector.source;
  let shape = vector.rows ? 1 : 0;
  if (column.kind === "number" || column.kind === "string") {
    if (column.valid) shape += 2;
    if (column.kind === "number" ? column.data instanceof Int32Array : repeatsOften(column, count)) shape += 4;
  } else if (column.kind === "absent") shape += 8;
  return String.fromCharCode(65 + shape);
}

export function columnReader(vectors: readonly (Vector | undefined)[], count: number): InputReader {
  const row = (n: number): string => (vectors[n]?.rows ? `r${n}[i]` : "i");
  const isMissing = (n: number): string => `v${n}[${row(n)}] === 0`;
  return {
    setUp: vectors.flatMap((vector, n) => (vector ? [declare(vector, n)] : [])),

    read(n) {
      const column = vectors[n]?.source;
      if (!column) return { text: "state", mayBeUndefined: true };
      if (column.kind === "absent") throw new Error("a function reads an attribute that its operator does not declare");
      const stored = `d${n}[${row(n)}]`;
      if (column.kind === "object") return { text: stored, mayBeUndefined: true };
      const text =
        column.kind === "string" ? `s${n}.get(${stored})` : column.layout === "bool" ? `(${stored} !== 0)` : stored;
      return column.valid
        ? { text: `(${isMissing(n)} ? nothing() : ${text})`, mayBeUndefined: true }
        : { text, mayBeUndefined: false };
    },

    dictionaryIndex(n) {
      const column = vectors[n]?.source;
      if (column?.kind !== "string" || !repeatsOften(column, count)) return undefined;
      const code = `d${n}[${row(n)}]`;
      return { index: column.valid ? `${isMissing(n)} ? s${n}.size : ${code}` : code, bound: `s${n}.size + 1` };
    },
  };
}

function declare({ source: column, rows }: Vector, n: number): string {
  const parts = [`c${n} = vectors[${n}].source`];
  if (rows) parts.push(`r${n} = vectors[${n}].rows`);
  if (column.kind === "object") parts.push(`d${n} = c${n}.values`);
  if (column.kind === "string") parts.push(`d${n} = c${n}.codes, s${n} = c${n}.dictionary`);
  // Naming the array type keeps loops over different ones apart, so that each stays monomorphic.
  if (column.kind === "number") parts.push(`d${n} = c${n}.data /* ${column.data instanceof Int32Array ? 32 : 64} */`);
  if ("valid" in column && column.valid) parts.push(`v${n} = c${n}.valid`);
  return `const ${parts.join(", ")};`;
}
