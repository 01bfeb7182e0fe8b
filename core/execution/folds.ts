import type { GroupStates } from "../algebra/call.ts";
import type { DataType } from "../algebra/data-type.ts";
import { bytesOfStates } from "../algebra/state-size.ts";
import { type Column, columnOf, NumberColumn } from "../columns/column.ts";
import { detached } from "../columns/dictionary.ts";
import { weigherOf } from "../columns/weights.ts";
import type { ListPlan } from "../types/plan.ts";
import { GroupNumbers } from "./group-numbers.ts";
import type { Kernel } from "./kernel.ts";
import type { Loop } from "./loops.ts";

const isNumeric = ({ layout }: DataType): boolean => layout === "int" || layout === "real";

/**
 * Runs several folds in one loop. The kernel's expression is the list of their next states.
 * Number states lie unboxed; they are looked up in `missing` only once one has been undefined.
 */
export function foldStates(kernel: Kernel, types: readonly DataType[], initial: readonly unknown[]): GroupStates {
  const numbers = new GroupNumbers(types.map((type, k) => (isNumeric(type) ? ((initial[k] as number) ?? 0) : 0)));
  const missing = new GroupNumbers(initial.map((value) => Number(value === undefined)));
  const objects: unknown[][] = types.map(() => []);
  let groupsSoFar = 0;
  const states = {
    numbers: numbers.data,
    objects,
    detached,
    missing: undefined as Float64Array | undefined,
    startMarking: () => missing.reach(groupsSoFar),
  };
  const loop = foldLoop(types);

  function reach(groupCount: number): void {
    groupsSoFar = groupCount;
    states.numbers = numbers.reach(groupCount);
    if (states.missing || initial.includes(undefined)) states.missing = missing.reach(groupCount);
    types.forEach((type, k) => {
      if (!isNumeric(type)) while (objects[k].length < groupCount) objects[k].push(initial[k]);
    });
  }

  function column(type: DataType, k: number): Column {
    if (!isNumeric(type)) return columnOf(type, objects[k].slice(0, groupsSoFar));
    const valid = states.missing && Uint8Array.from(missing.field(k, groupsSoFar), (mark) => 1 - mark);
    return new NumberColumn(type.layout as "int" | "real", numbers.field(k, groupsSoFar), valid);
  }

  return {
    add(batch, groups, groupCount) {
      reach(groupCount);
      kernel.run(loop, [batch], batch.length, states, groups);
    },
    heldBytes: () => types.reduce((sum, type, k) => sum + bytesOfStates(objects[k], weigherOf(type)), 0),
    finish(groupCount) {
      reach(groupCount);
      return types.map(column);
    },
  };
}

function foldLoop(types: readonly DataType[]): Loop {
  const each = (numeric: (k: number) => string, other: (k: number) => string): string =>
    types.map((type, k) => (isNumeric(type) ? numeric(k) : other(k))).join("\n");
  return {
    name: "fold",
    write: (writer, root) => ({
      before: "const { numbers, objects } = out; let { missing } = out;",
      row: `const group = groups[i], at = group * ${types.length};
        ${each(
          (k) =>
            `const state${k} = missing !== undefined && missing[at + ${k}] === 1 ? nothing() : numbers[at + ${k}];`,
          (k) => `const state${k} = objects[${k}][group];`,
        )}
        ${(root as ListPlan).items.map((next, k) => `const next${k} = ${writer.write(next).text};`).join("\n")}
        ${each(
          (
            k,
          ) => `if (next${k} === undefined) { (missing ??= out.startMarking())[at + ${k}] = 1; numbers[at + ${k}] = 0; }
            else { numbers[at + ${k}] = next${k}; if (missing !== undefined) missing[at + ${k}] = 0; }`,
          (k) =>
            types[k].layout === "string"
              ? `if (next${k} !== state${k}) objects[${k}][group] = next${k} && out.detached(next${k});`
              : `objects[${k}][group] = next${k};`,
        )}`,
      after: "out.missing = missing;",
    }),
  };
}
