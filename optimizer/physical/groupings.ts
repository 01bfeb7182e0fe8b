import type { NestedList } from "../../core/index.ts";
import { type Column, type Expression, isVolatile, split } from "../logical/expressions.ts";
import { inTwoSteps } from "../logical/partial-aggregates.ts";
import { type Aggregate, expressionsOf, extend, type Grouping, type Relation } from "../logical/relations.ts";
import { bytesOf, described, type Flow, partitionedBy, piped } from "./flow.ts";
import type { Planner } from "./planner.ts";
import type { Writer } from "./writer.ts";

/** Up to this many bytes, partial results are combined on the master rather than by another job. */
const MAX_GATHERED_BYTES = 2 ** 18;
/** Grouping before a shuffle pays if it leaves at most this part of the rows. */
const WORTHWHILE_REDUCTION = 0.6;

/** Arguments of aggregates that are computed in the loop that folds them, so that no column is made of them. */
type Formulas = ReadonlyMap<Column, Expression>;

export function withoutArguments({ input, keys }: Grouping): { input: Relation; formulas: Formulas } {
  if (input.kind !== "extend") return { input, formulas: new Map() };
  const [columns, formulas] = split(
    [...input.definitions],
    ([column, value]) => keys.includes(column) || isVolatile(value),
  );
  return { input: extend(input.input, columns), formulas: new Map(formulas) };
}

function functionFor(
  { column, operator, argument, distinct }: Aggregate,
  flow: Flow,
  formulas: Formulas,
  writer: Writer,
): NestedList {
  const { names } = writer;
  const group = names.parameter("g");
  const named = (body: NestedList) => [names.of(column), ["fun", [group, "GROUP"], body]];
  if (!argument) return named([operator, group]);
  const own = new Map([...formulas].filter(([defined]) => defined === argument));
  const rows = writer.extend({ ...flow, list: ["feed", group] }, own).list;
  return named([operator, distinct ? ["krduph", rows, names.of(argument)] : rows, names.of(argument)]);
}

interface Task {
  readonly keys: readonly Column[];
  readonly aggregates: readonly Aggregate[];
  readonly formulas?: Formulas;
  readonly rows: number;
  readonly stage?: string;
}

/** Of the rows that are in one place. */
function group(flow: Flow, { keys, aggregates, formulas = new Map(), rows, stage = "" }: Task, writer: Writer): Flow {
  const names = keys.map(writer.names.of);
  const functions = aggregates.map((aggregate) => functionFor(aggregate, flow, formulas, writer));
  const columns = [...keys, ...aggregates.map(({ column }) => column)];
  const result = (grouped: Flow, label: string, ascending: readonly Column[] = []) => {
    const partition = flow.job?.partition.filter((column) => keys.includes(column)) ?? [];
    return described(partitionedBy({ ...grouped, columns, ascending }, partition), stage + label, rows);
  };
  if (keys.length === 0) return result(piped(flow, "summarize", functions), "aggregate");
  if (aggregates.length === 0) return result(piped(piped(flow, "project", names), "rduph"), "distinct");
  if (keys.length === 1 && flow.ascending.includes(keys[0])) {
    return result(piped(writer.relyingOnOrder(flow, keys[0]), "groupby", names, functions), "ordered grouping", keys);
  }
  return result(piped(flow, "hashgroupby", names, functions), "hash grouping");
}

export function planGrouping(relation: Grouping, input: Flow, formulas: Formulas, planner: Planner): Flow {
  const { writer, exchange, estimator } = planner;
  const { keys, aggregates } = relation;
  const whole = { keys, aggregates, rows: estimator.rows(relation) };
  if (exchange.keepsTogether(input, keys)) return group(input, { ...whole, formulas }, writer);

  const lookup = estimator.lookup(relation.input);
  const [widest] = keys.toSorted((a, b) => lookup(b).domain - lookup(a).domain);
  const regrouped = (flow: Flow): Flow =>
    !widest || bytesOf(flow) <= Math.min(MAX_GATHERED_BYTES, planner.broadcastBytes)
      ? exchange.gathered(flow)
      : exchange.repartitioned(flow, widest);
  const steps = inTwoSteps(aggregates);
  const rows = Math.min(input.step.rows, whole.rows * exchange.servers);
  if (!steps || (widest && rows > input.step.rows * WORTHWHILE_REDUCTION)) {
    const needed = new Set(expressionsOf(relation) as Column[]);
    return group(regrouped(writer.project(writer.extend(input, formulas), needed)), whole, writer);
  }
  const partial = group(input, { keys, aggregates: steps.partial, formulas, rows, stage: "partial " }, writer);
  return writer.extend(group(regrouped(partial), { ...whole, aggregates: steps.final }, writer), steps.results);
}
