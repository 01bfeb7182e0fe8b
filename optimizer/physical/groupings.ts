import { type Type, tupleWithin } from "../../core/index.ts";
import type { Column } from "../logical/expressions.ts";
import { inTwoSteps } from "../logical/partial-aggregates.ts";
import { type Aggregate, argumentsOfAggregate, expressionsOf, type Grouping } from "../logical/relations.ts";
import { bytesOf, described, type Flow } from "./flow.ts";
import type { Planner } from "./planner.ts";
import type { Operand, Writer } from "./writer.ts";

/** Up to this many bytes, partial results are combined on the master rather than by another job. */
const MAX_GATHERED_BYTES = 2 ** 18;
/** Grouping before a shuffle pays if it leaves at most this part of the rows. */
const WORTHWHILE_REDUCTION = 0.6;

/** `Name: function of a group of the flow's tuples` */
function functionFor(aggregate: Aggregate, flow: Flow, writer: Writer): Operand {
  const { column, operator, distinct } = aggregate;
  const args = argumentsOfAggregate(aggregate);
  const fn = writer.plans.function([["rel", tupleWithin(flow.plan.type) as Type]], (group) => {
    if (args.length === 0) return writer.call(operator, group);
    const rows = writer.call("feed", group);
    return writer.call(operator, distinct ? writer.call("krduph", rows, ...args) : rows, ...args);
  });
  return [column, fn];
}

interface Task {
  readonly keys: readonly Column[];
  readonly aggregates: readonly Aggregate[];
  readonly rows: number;
  readonly stage?: string;
}

/** Of the rows that are in one place. */
function group(flow: Flow, { keys, aggregates, rows, stage = "" }: Task, writer: Writer): Flow {
  const functions = aggregates.map((aggregate) => functionFor(aggregate, flow, writer));
  const result = (grouped: Flow, label: string) => described(grouped, stage + label, rows);
  if (keys.length === 0) return result(writer.piped(flow, "summarize", functions), "aggregate");
  if (aggregates.length === 0) return result(writer.piped(writer.piped(flow, "project", keys), "rduph"), "distinct");
  if (keys.length === 1 && writer.ascending(flow).includes(keys[0]))
    return result(writer.piped(flow, "groupby", keys, functions), "ordered grouping");
  return result(writer.piped(flow, "hashgroupby", keys, functions), "hash grouping");
}

export function planGrouping(relation: Grouping, input: Flow, planner: Planner): Flow {
  const { writer, exchange, estimator } = planner;
  const { keys, aggregates } = relation;
  const whole = { keys, aggregates, rows: estimator.rows(relation) };
  if (exchange.keepsTogether(input, keys)) return group(input, whole, writer);

  const lookup = estimator.lookup(relation.input);
  const [widest] = keys.toSorted((a, b) => lookup(b).domain - lookup(a).domain);
  const regrouped = (flow: Flow): Flow =>
    !widest || bytesOf(flow) <= Math.min(MAX_GATHERED_BYTES, planner.broadcastBytes)
      ? exchange.gathered(flow)
      : exchange.repartitioned(flow, widest);
  const steps = inTwoSteps(aggregates, relation.input, planner);
  const rows = Math.min(input.step.rows, whole.rows * exchange.servers);
  if (!steps || (widest && rows > input.step.rows * WORTHWHILE_REDUCTION)) {
    const needed = new Set(expressionsOf(relation) as Column[]);
    return group(regrouped(writer.project(input, needed)), whole, writer);
  }
  const partial = group(input, { keys, aggregates: steps.partial, rows, stage: "partial " }, writer);
  return writer.extend(group(regrouped(partial), { ...whole, aggregates: steps.final }, writer), steps.results);
}
