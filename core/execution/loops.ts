import { allocate } from "../columns/allocator.ts";
import type { Plan } from "../types/plan.ts";
import type { CodeWriter } from "./code-writer.ts";

/**
 * A loop over the rows of a batch, as JavaScript. It can use `count`, `out` and `groups`,
 * and `row` can use the row's number `i`.
 */
export interface Loop {
  /** Tells the loops of one kernel apart. */
  readonly name: string;
  /** Only the first `count` rows in `out` are visited. */
  readonly refines?: boolean;
  write(writer: CodeWriter, root: Plan): LoopText;
}

export interface LoopText {
  readonly before?: string;
  readonly row: string;
  readonly after?: string;
}

/** Fills the array `out`. */
export const MAP_VALUES: Loop = {
  name: "values",
  write: (writer, root) => ({ row: `out[i] = ${writer.write(root).text};` }),
};

/** Fills `out.values` until they weigh more than `out.room`, and returns their number. A repeated one counts once. */
export const MAP_WEIGHED: Loop = {
  name: "weighed",
  write: (writer, root) => ({
    before: "const { values, weigh } = out; let { room } = out, heavy;",
    row: `const result = ${writer.write(root).text}; values[i] = result;
      const weight = typeof result === "string" ? result.length : weigh(result);
      if (weight < 256 || result !== heavy) {
        if (weight >= 256) heavy = result;
        if ((room -= weight) < 0) return i + 1;
      }`,
    after: "return count;",
  }),
};

/** Fills the typed array `out`, and returns its validity. */
export const MAP_NUMBERS: Loop = {
  name: "numbers",
  write: (writer, root) => ({
    before: "let valid;",
    row: `const result = ${writer.write(root).text};
      if (result === undefined) (valid ??= ${writer.bind(allocate.bytes)}(count).fill(1))[i] = 0; else out[i] = result;`,
    after: "return valid;",
  }),
};

/** Puts the rows that pass into `out`, without a branch, and returns their number. */
export const SELECT: Loop = {
  name: "select",
  write: (writer, root) => ({
    before: "let kept = 0;",
    row: `const result = ${writer.write(root).text}; out[kept] = i; kept += +(result === true);`,
    after: "return kept;",
  }),
};

export const REFINE: Loop = { ...SELECT, name: "refine", refines: true };

/** Beyond this many characters, a row's work outweighs the loop's, and copies would use up V8's inlining budget. */
const MAX_UNROLLED_LENGTH = 700;

/** V8 reloads every array's address and length on each turn of a loop, so short rows are done four to a turn. */
export function loopSource({ refines }: Loop, { before = "", row, after = "" }: LoopText, rowStart: string): string {
  const block = `{ const i = ${refines ? "out[j]" : "j"}; ${rowStart} ${row} }`;
  const copies = Array.from({ length: row.length <= MAX_UNROLLED_LENGTH ? 4 : 1 }, () => block);
  return `${before}
    for (let j = 0; j < count; j++) { ${copies.join("\nif (++j >= count) break;\n")} }
    ${after}`;
}
