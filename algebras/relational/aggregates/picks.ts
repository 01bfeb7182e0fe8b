// Aggregates that give the value of one of their rows.

import {
  type Accumulator,
  type Aggregation,
  aggregationOf,
  bytesOfStates,
  columnOf,
  type DataType,
  weigherOf,
} from "../../../core/index.ts";
import type { AttributeFold } from "./attribute-fold.ts";
import { kept } from "./sorted-values.ts";

/** A state is the best row so far, so merging states is like adding rows. `sign` is 1 for the greatest key. */
function bestRow(valueType: DataType, keyType: DataType, sign: 1 | -1): Accumulator {
  const [values, keys]: unknown[][] = [[], []];
  const reach = (groupCount: number): void => {
    while (values.length < groupCount) for (const list of [values, keys]) list.push(undefined);
  };
  const add: Accumulator["add"] = (valueVector, groups, groupCount, keyVector) => {
    reach(groupCount);
    for (let row = 0; row < groups.length; row++) {
      const group = groups[row];
      const key = keyVector.get(row);
      if (key === undefined || (keys[group] !== undefined && sign * keyType.compare(key, keys[group]) <= 0)) continue;
      const value = valueVector.get(row);
      if (value === undefined) continue;
      values[group] = kept(value);
      keys[group] = kept(key);
    }
  };
  const column = (type: DataType, list: unknown[], groupCount: number) => {
    reach(groupCount);
    return columnOf(type, list.slice(0, groupCount));
  };
  return {
    add,
    merge: ([value, key], groups, groupCount) => add(value, groups, groupCount, key),
    heldBytes: () => bytesOfStates(values, weigherOf(valueType)) + bytesOfStates(keys, weigherOf(keyType)),
    stored: (groupCount) => [column(valueType, values, groupCount), column(keyType, keys, groupCount)],
    finish: (groupCount) => column(valueType, values, groupCount),
  };
}

const atExtreme = (name: string, which: string, sign: 1 | -1, result: string): AttributeFold => ({
  name,
  help: `The first attribute of the first tuple in which the second is ${which}, among those in which both are defined.`,
  example: [`intstream(1, 3) ts[A: ., B: 0 - .] ${name}[A, B]`, result],
  arity: 2,
  of: (value, key): Aggregation => ({ start: () => bestRow(value, key, sign), storedAs: [value, key] }),
});

function atEnd(name: string, which: "first" | "last", result: string): AttributeFold {
  const pick = (earlier: unknown, later: unknown) => (which === "first" ? (earlier ?? later) : (later ?? earlier));
  return {
    name,
    help: `The ${which} defined value.`,
    example: [`intstream(1, 3) ts[A: .] ${name}[A]`, result],
    of: (type) =>
      aggregationOf({
        result: type,
        start: (): unknown => undefined,
        step: pick,
        merge: pick,
        finish: (value) => value,
        storedAs: type,
      }),
  };
}

export const PICKS: AttributeFold[] = [
  atExtreme("arg_min", "least", -1, "3"),
  atExtreme("arg_max", "greatest", 1, "1"),
  atEnd("firstdefined", "first", "1"),
  atEnd("lastdefined", "last", "3"),
];
