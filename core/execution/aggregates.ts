import type { AggregateRequest, GroupStates } from "../algebra/call.ts";
import type { Accumulator } from "../algebra/operator.ts";
import type { Column } from "../columns/column.ts";
import { composeRows } from "../columns/gather.ts";
import { ABSENT_VECTOR } from "../columns/vector.ts";
import type { FunctionPlan, Plan } from "../types/plan.ts";
import { PlanBuilder } from "../types/plan-builder.ts";
import type { Type } from "../types/type.ts";
import { compileFunction } from "./compiled-function.ts";
import type { Compiler } from "./compiler.ts";
import { EVERYTHING } from "./demand.ts";
import { Kernel } from "./kernel.ts";
import { Tallies } from "./tallies.ts";

/** Gives a function that starts the states of all the aggregates: the tallies share one loop, the others run singly. */
export function compileAggregates(
  tuple: Type,
  requests: readonly AggregateRequest[],
  compiler: Compiler,
): () => GroupStates {
  const plans = new PlanBuilder(compiler.context);
  const identity = plans.function([tuple], (row) => row);
  const body = (fn: FunctionPlan | undefined): Plan | undefined => fn && plans.inline(fn, identity.body);
  const tallied = requests.flatMap(({ aggregation, condition, value }) =>
    "tally" in aggregation ? [{ tally: aggregation.tally, condition: body(condition), value: body(value) }] : [],
  );
  const tallies = new Tallies(tallied);
  const kernel = new Kernel(plans.list(tallies.plans), identity.parameters, compiler);
  const others = requests.flatMap(({ aggregation, ...functions }) =>
    "start" in aggregation ? [accumulating(aggregation.start, functions, compiler)] : [],
  );

  return () => {
    const parts = [...(tallied.length > 0 ? [tallies.start(kernel)] : []), ...others.map((start) => start())];
    return {
      add(batch, groups, groupCount) {
        for (const part of parts) part.add(batch, groups, groupCount);
      },
      finish(groupCount) {
        const ofTallies = parts.flatMap((part) => part.finish(groupCount));
        const ofOthers = ofTallies.splice(tallied.length);
        return requests.map(({ aggregation }) => ("tally" in aggregation ? ofTallies : ofOthers).shift() as Column);
      },
    };
  };
}

function accumulating(
  start: () => Accumulator,
  functions: Pick<AggregateRequest, "condition" | "value">,
  compiler: Compiler,
): () => GroupStates {
  const [condition, value] = [functions.condition, functions.value].map(
    (fn) => fn && compileFunction(fn, () => compiler, EVERYTHING),
  );
  return () => {
    const accumulator = start();
    return {
      add(batch, groups, groupCount) {
        const passed = condition?.select(batch);
        if (passed?.length === 0) return;
        const values = value ? value.vector(passed ? batch.select(passed) : batch) : ABSENT_VECTOR;
        accumulator.add(values, passed ? composeRows(groups, passed) : groups, groupCount);
      },
      finish: (groupCount) => [accumulator.finish(groupCount)],
    };
  };
}
