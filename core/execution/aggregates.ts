import { type Accumulator, stateTypesOf } from "../algebra/aggregation.ts";
import type { AggregateRequest, MergeableStates } from "../algebra/call.ts";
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
import { type StatesOfSeveral, Tallies } from "./tallies.ts";

/** Some of the requests, by position, and how their states start. */
interface Part {
  readonly positions: readonly number[];
  start(): StatesOfSeveral & Pick<Accumulator, "heldBytes">;
}

const valuesOf = ({ value, moreValues = [] }: AggregateRequest): FunctionPlan[] =>
  value ? [value, ...moreValues] : [];

/** Gives a function that starts the states of all the aggregates: the tallies share one loop, the others run singly. */
export function compileAggregates(
  tuple: Type,
  requests: readonly AggregateRequest[],
  compiler: Compiler,
): () => MergeableStates {
  const parts = [
    tallying(tuple, requests, compiler),
    ...requests.map((request, position) => accumulating(request, position, compiler)),
  ].filter((part) => part !== undefined);
  const widths = requests.map(({ aggregation }) => stateTypesOf(aggregation, compiler.context.registry)?.length);

  function checkMergeable(): void {
    if (widths.includes(undefined)) throw new TypeError("an aggregate does not say how its state is stored");
  }

  return () => {
    const states = parts.map((part) => part.start());
    function inRequestOrder<T>(itemsOf: (part: StatesOfSeveral) => T[]): T[] {
      const all = new Array<T>(requests.length);
      for (const [p, part] of states.entries()) {
        for (const [k, item] of itemsOf(part).entries()) all[parts[p].positions[k]] = item;
      }
      return all;
    }
    return {
      add(batch, groups, groupCount) {
        for (const part of states) part.add(batch, groups, groupCount);
      },
      heldBytes: () => states.reduce((sum, part) => sum + (part.heldBytes?.() ?? 0), 0),
      merge(stored, groups, groupCount) {
        checkMergeable();
        const remaining = [...stored.vectors];
        const columns = widths.map((width) => remaining.splice(0, width));
        for (const [p, part] of states.entries()) {
          const own = parts[p].positions.map((position) => columns[position]);
          part.merge(own, groups, groupCount);
        }
      },
      stored(groupCount) {
        checkMergeable();
        return inRequestOrder((part) => part.stored(groupCount)).flat();
      },
      finish: (groupCount) => inRequestOrder((part) => part.finish(groupCount)),
    };
  };
}

function tallying(tuple: Type, requests: readonly AggregateRequest[], compiler: Compiler): Part | undefined {
  const plans = new PlanBuilder(compiler.context);
  const identity = plans.function([tuple], (row) => row);
  const body = (fn: FunctionPlan): Plan => plans.inline(fn, identity.body);
  const tallied = requests.flatMap((request, position) => {
    const { aggregation, condition } = request;
    const tally = "tally" in aggregation ? aggregation.tally : "start" in aggregation ? undefined : aggregation.record;
    return tally
      ? [{ position, tally, condition: condition && body(condition), values: valuesOf(request).map(body) }]
      : [];
  });
  if (tallied.length === 0) return undefined;
  const tallies = new Tallies(tallied);
  const kernel = new Kernel(plans.list(tallies.plans), identity.parameters, compiler);
  return { positions: tallied.map(({ position }) => position), start: () => tallies.start(kernel) };
}

function accumulating(request: AggregateRequest, position: number, compiler: Compiler): Part | undefined {
  const { aggregation } = request;
  if ("tally" in aggregation || !("start" in aggregation)) return undefined;
  const compile = (fn: FunctionPlan) => compileFunction(fn, () => compiler, EVERYTHING);
  const condition = request.condition && compile(request.condition);
  const values = valuesOf(request).map(compile);
  return {
    positions: [position],
    start() {
      const accumulator = aggregation.start(compiler.context) as Required<Accumulator>;
      return {
        add(batch, groups, groupCount) {
          const passed = condition?.select(batch);
          if (passed?.length === 0) return;
          const rows = passed ? batch.select(passed) : batch;
          const [first = ABSENT_VECTOR, ...more] = values.map((value) => value.vector(rows));
          accumulator.add(first, passed ? composeRows(groups, passed) : groups, groupCount, ...more);
        },
        heldBytes: () => accumulator.heldBytes?.() ?? 0,
        merge: ([columns], groups, groupCount) => accumulator.merge(columns, groups, groupCount),
        stored: (groupCount): Column[][] => [accumulator.stored(groupCount)],
        finish: (groupCount) => [accumulator.finish(groupCount)],
      };
    },
  };
}
