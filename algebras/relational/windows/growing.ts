// A running value of an aggregate that cannot merge: one state takes in row after row, and is looked at in between.

import {
  ABSENT_VECTOR,
  type Accumulator,
  type Batch,
  type Call,
  type Column,
  concatVectors,
  type FunctionPlan,
  oneGroup,
  type Type,
  Vector,
} from "../../../core/index.ts";
import type { GroupAggregate } from "../grouping/group-functions.ts";
import type { Section } from "./sections.ts";
import type { Ranges } from "./stretch.ts";

/** For frames of one range. The function gives undefined once a state cannot be looked at. */
export function growing(call: Call, tuple: Type, aggregate: GroupAggregate) {
  const { aggregation } = aggregate;
  if ("tally" in aggregation || !("start" in aggregation)) return undefined;
  const compile = (fn: FunctionPlan) => call.argumentFor(fn).function([tuple]);
  const condition = aggregate.condition && compile(aggregate.condition);
  const inputs = (aggregate.value ? [aggregate.value, ...aggregate.moreValues] : []).map(compile);

  function add(accumulator: Accumulator, batch: Batch): void {
    const rows = condition ? batch.select(condition.select(batch)) : batch;
    if (rows.length === 0) return;
    const [first = ABSENT_VECTOR, ...more] = inputs.map((input) => input.vector(rows));
    accumulator.add(first, oneGroup(rows.length), 1, ...more);
  }

  const { context } = call;
  return (section: Section) => {
    let state: { readonly accumulator: Accumulator; readonly start: number; end: number } | undefined;
    let isOpaque = false;
    return ([{ starts, ends }]: readonly Ranges[]): Column | undefined => {
      const results: Vector[] = [];
      for (const [at, start] of starts.entries()) {
        context.checkCancelled();
        if (isOpaque) return undefined;
        if (state?.start !== start) state = { accumulator: aggregation.start(context), start, end: start };
        if (!state.accumulator.finishCopy) return undefined;
        for (const rows of section.between(state.end, ends[at])) add(state.accumulator, rows);
        state.end = ends[at];
        const result = state.accumulator.finishCopy(1);
        if (result) results.push(new Vector(result));
        else isOpaque = true;
      }
      return isOpaque ? undefined : concatVectors(results, results.length);
    };
  };
}
