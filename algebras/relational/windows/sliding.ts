// Tallies over ranges of pieces, in a time that does not depend on the ranges' lengths. Nothing is ever subtracted,
// so it serves max as it does sum, and a large value leaves no error behind.

import { allocate, type RecordTally, type Tally } from "../../../core/index.ts";
import type { Ranges } from "./stretch.ts";

export type AnyTally = Tally | RecordTally;

/** The counts, and then the numbers of the states. */
export type TallyColumns = readonly Float64Array[];

type Loop = (pieces: TallyColumns, ranges: Ranges, results: TallyColumns, records: Float64Array) => void;

const isRecord = (tally: AnyTally): tally is RecordTally => Array.isArray(tally.start);

export const initialNumbers = (tally: AnyTally): readonly number[] =>
  isRecord(tally) ? tally.start : tally.step ? [tally.start ?? 0] : [];

export const finishTally = (tally: AnyTally, [counts, ...numbers]: TallyColumns) =>
  isRecord(tally) ? tally.finish(numbers, counts) : tally.finish(numbers[0] ?? counts, counts);

const loops = new WeakMap<object, Loop>();
let written = 0;

/**
 * A range is the pieces up to a pivot, for which the state from each piece on is at hand, and those after it, whose
 * state grows. Once a range starts after the pivot, its end becomes the pivot. So each piece is merged twice.
 */
function writeLoop(isInPlace: boolean, width: number, merge: unknown): Loop {
  const fields = Array.from({ length: width }, (_, field) => field);
  const each = (line: (field: number) => string) => fields.map(line).join("\n");
  const piece = (at: string) => (field: number) => `piece${field}[${at}]`;
  const record = (at: string) => (field: number) => `records[${at} + ${field}]`;
  const copy = (to: string, from: (field: number) => string) =>
    each((field) => `${record(to)(field)} = ${from(field)};`);
  const clear = (to: string) => `records[${to}] = 0;`;
  const append = (to: string, from: (field: number) => string) => {
    const numbers = fields.slice(1).map(from).join(", ");
    const merging = isInPlace
      ? `merge(records, ${to} + 1, records[${to}], ${from(0)}, ${numbers});`
      : `records[${to} + 1] = merge(records[${to} + 1], ${numbers});`;
    return `if (records[${to}] === 0) { ${copy(to, from)} }
      else if (${from(0)} > 0) { records[${to}] += ${from(0)}; ${width > 1 ? merging : ""} }`;
  };
  // The number gives each loop machine code of its own, in which V8 inlines the one function that it calls.
  const source = `"use strict"; // ${written++}
    return function slide(pieces, { starts, ends }, results, records) {
      ${each((field) => `const piece${field} = pieces[${field}], result${field} = results[${field}];`)}
      const after = 0, whole = ${width};
      let pivot = 0, reached = 0;
      ${clear("after")}
      for (let row = 0; row < starts.length; row++) {
        const start = starts[row], end = ends[row];
        if (start === end) continue;
        if (start > pivot) {
          pivot = reached = end;
          ${clear("after")}
          for (let at = end - 1; at >= start; at--) {
            const own = (at + 2) * ${width};
            ${copy("own", piece("at"))}
            if (at + 1 < end) { ${append("own", record(`own + ${width}`))} }
          }
        }
        for (; reached < end; reached++) { ${append("after", piece("reached"))} }
        if (start < pivot) { ${copy("whole", record(`(start + 2) * ${width}`))} } else ${clear("whole")}
        ${append("whole", record("after"))}
        if (records[whole] > 0) { ${each((field) => `result${field}[row] = records[whole + ${field}];`)} }
      }
    };`;
  return new Function("merge", source)(merge);
}

/** The states of the ranges. */
export function slide(tally: AnyTally, pieces: TallyColumns, ranges: Ranges): TallyColumns {
  const initial = [0, ...initialNumbers(tally)];
  const key = tally.merge ?? tally;
  const loop = loops.get(key) ?? writeLoop(isRecord(tally), initial.length, tally.merge);
  loops.set(key, loop);
  const results = initial.map((number) => {
    const numbers = allocate.doubles(ranges.starts.length);
    return number === 0 ? numbers : numbers.fill(number);
  });
  loop(pieces, ranges, results, new Float64Array((pieces[0].length + 2) * initial.length));
  return results;
}
