import { attributeNamesOf, isPure, type Plan, type Type, tupleWithin } from "../../core/index.ts";
import { asFilteredScan } from "../costs/index-choice.ts";
import { type Column, newColumn } from "../logical/expressions.ts";
import { mergingOf } from "../logical/partial-aggregates.ts";
import {
  type Aggregate,
  argumentsOfAggregate,
  expressionsOf,
  type Grouping,
  grouping,
  startsWith,
} from "../logical/relations.ts";
import { fixedPlans } from "./expressions.ts";
import { bytesOf, described, type Flow } from "./flow.ts";
import { sorted, sortingOf } from "./limits.ts";
import type { Planner } from "./planner.ts";
import type { Operand, Writer } from "./writer.ts";

/** Up to this many bytes, partial results are combined on the master rather than by another job. */
const MAX_GATHERED_BYTES = 2 ** 18;

/** The columns that hold the state of each aggregate that merges. */
type States = ReadonlyMap<Aggregate, readonly Column[]>;

/** `Name: function of a group of the flow's tuples` */
const labelled = (column: Column, flow: Flow, writer: Writer, body: (group: Plan) => Plan): Operand => [
  column,
  writer.plans.function([["rel", tupleWithin(flow.plan.type) as Type]], body),
];

/** The aggregate of a group, which is first sorted by the keys if there are any. */
export function foldOf(aggregate: Aggregate, group: Plan, writer: Writer, sortKeys?: Operand): Plan {
  const { operator, distinct, constants = [] } = aggregate;
  const args = argumentsOfAggregate(aggregate);
  if (args.length === 0) return writer.callNamed(operator, group);
  const all = writer.call("feed", group);
  const rows = distinct ? writer.call("krduph", all, ...args) : all;
  const ordered = sortKeys ? writer.call("sortby", rows, sortKeys) : rows;
  return writer.callNamed(operator, ordered, ...args, ...fixedPlans(constants, writer.context));
}

const functionFor = (aggregate: Aggregate, flow: Flow, writer: Writer, sortKeys?: Operand): Operand =>
  labelled(aggregate.column, flow, writer, (group) => foldOf(aggregate, group, writer, sortKeys));

/** One sort of all rows serves the aggregates that want the first of the orders. The others sort each group again. */
function groupInOrder({ keys, aggregates }: Grouping, input: Flow, rows: number, writer: Writer): Flow {
  const { order = [] } = aggregates.find((aggregate) => aggregate.order) ?? {};
  let flow = sorted(input, { partition: keys, order }, writer);
  const sortKeys = aggregates.map((aggregate) => {
    if (!aggregate.order || (startsWith(order, aggregate.order) && !aggregate.distinct)) return undefined;
    const sorting = sortingOf(flow, { partition: [], order: aggregate.order }, writer);
    flow = sorting.flow;
    return sorting.keys;
  });
  const functions = aggregates.map((aggregate, i) => functionFor(aggregate, flow, writer, sortKeys[i]));
  const grouped =
    keys.length > 0 ? writer.piped(flow, "groupby", keys, functions) : writer.piped(flow, "summarize", functions);
  return described(grouped, "sort and aggregate", rows);
}

const labelOf = (keys: readonly Column[], functions: readonly unknown[]): string =>
  keys.length === 0 ? "aggregate" : functions.length === 0 ? "distinct" : "hash grouping";

/** Of the rows that are in one place. */
function group(flow: Flow, keys: readonly Column[], functions: Operand[], rows: number, writer: Writer): Flow {
  const result = (grouped: Flow, label = labelOf(keys, functions)) => described(grouped, label, rows);
  if (keys.length === 0) return result(writer.piped(flow, "summarize", functions));
  if (functions.length === 0) return result(writer.piped(writer.piped(flow, "project", keys), "rduph"));
  if (keys.length === 1 && writer.ascending(flow).includes(keys[0]))
    return result(writer.piped(flow, "groupby", keys, functions), "ordered grouping");
  return result(writer.piped(flow, "hashgroupby", keys, functions));
}

/**
 * Undefined if an aggregate needs all of its rows. One of distinct values needs no state: its arguments join the keys
 * of the partial grouping. That changes the order of the other aggregates' rows.
 */
function statesOf(aggregates: readonly Aggregate[], { context }: Planner): States | undefined {
  const plain = aggregates.filter(({ distinct }) => !distinct);
  const states = new Map<Aggregate, Column[]>();
  for (const aggregate of plain) {
    const merging = mergingOf(aggregate, context);
    if (!merging || (plain.length < aggregates.length && !merging.anyOrder)) return undefined;
    const columns = merging.types.map(({ name }) => newColumn(`${aggregate.column.name}State`, name));
    states.set(aggregate, columns);
  }
  return states;
}

/** On each server. Whether that shrinks the rows shows only while it runs, so the operators decide how hard to try. */
function groupPartly(flow: Flow, keys: readonly Column[], states: States, writer: Writer): Flow {
  if (states.size === 0) return writer.piped(flow, "partialrdup");
  const functions = [...states.keys()].map((aggregate) => functionFor(aggregate, flow, writer));
  const partial = writer.call("partialgroupby", flow, keys, functions);
  const names = [...keys, ...[...states.values()].flat()].map(writer.names.of);
  return writer.continued(flow, writer.reshaped(partial, attributeNamesOf(partial), names));
}

const valuesOf = (aggregate: Aggregate) => (aggregate.distinct ? [...new Set(argumentsOfAggregate(aggregate))] : []);
const kindOf = (aggregate: Aggregate): string => String(valuesOf(aggregate).map(({ id }) => id));
const kindsOf = ({ aggregates }: Grouping): string[] => [...new Set(aggregates.map(kindOf))];

/** The input is needed once, or can simply be read again. */
const isCheapApart = (relation: Grouping, { plan }: Flow): boolean =>
  kindsOf(relation).length === 1 || (asFilteredScan(relation.input) !== undefined && isPure(plan));

/**
 * Without keys, all rows would have to meet in one relation on the master. Instead the distinct values of each argument
 * are found and aggregated by themselves, and the results of one row each are put side by side.
 */
function planDistinctApart(relation: Grouping, input: Flow, planner: Planner): Flow {
  const { writer, exchange } = planner;
  const needed = writer.project(input, new Set(expressionsOf(relation) as Column[]));
  const read = isCheapApart(relation, needed) ? () => needed : exchange.stored(needed, "values");
  const results = kindsOf(relation).map((kind) => {
    const aggregates = relation.aggregates.filter((aggregate) => kindOf(aggregate) === kind);
    const plain = aggregates.map((aggregate) => ({ ...aggregate, distinct: false }));
    if (kind === "") return planGrouping(grouping(relation.input, [], plain), read(), planner);
    const values = grouping(relation.input, valuesOf(aggregates[0]), []);
    return planGrouping(grouping(values, [], plain), planGrouping(values, read(), planner), planner);
  });
  if (results.length === 1) return results[0];
  const beside = results
    .map((flow) => exchange.begunEarly(flow))
    .reduce((all, next) => writer.piped(all, "product", next));
  return described(beside, "side by side", 1, results);
}

export function planGrouping(relation: Grouping, input: Flow, planner: Planner): Flow {
  const { writer, exchange, estimator } = planner;
  const { keys, aggregates } = relation;
  const rows = estimator.rows(relation);
  const functionsOf = (flow: Flow) => aggregates.map((aggregate) => functionFor(aggregate, flow, writer));
  const isOrdered = aggregates.some(({ order }) => order);
  const whole = (flow: Flow) =>
    isOrdered ? groupInOrder(relation, flow, rows, writer) : group(flow, keys, functionsOf(flow), rows, writer);
  const isTogether = exchange.keepsTogether(input, keys);
  const countsDistinct = keys.length === 0 && !isOrdered && aggregates.some(({ distinct }) => distinct);
  if (countsDistinct && (isTogether ? isCheapApart(relation, input) : exchange.servers > 1))
    return planDistinctApart(relation, input, planner);
  if (isTogether) return whole(input);

  const regrouped = (flow: Flow): Flow =>
    keys.length === 0 || bytesOf(flow) <= Math.min(MAX_GATHERED_BYTES, planner.broadcastBytes)
      ? exchange.gathered(flow)
      : exchange.repartitioned(flow, keys);
  const needed = writer.project(input, new Set(expressionsOf(relation) as Column[]));
  const states = isOrdered ? undefined : statesOf(aggregates, planner);
  if (!states) return whole(regrouped(needed));

  const distinct = aggregates.filter((aggregate) => !states.has(aggregate));
  const partialKeys = [...new Set([...keys, ...distinct.flatMap(argumentsOfAggregate)])];
  const partialRows = Math.min(input.step.rows, estimator.groups(relation.input, partialKeys) * exchange.servers);
  const label = `partial ${labelOf(partialKeys, [...states])}`;
  const moved = regrouped(described(groupPartly(needed, partialKeys, states, writer), label, partialRows));
  if (states.size > 0 && distinct.length === 0)
    return described(writer.piped(moved, "mergegroupby", keys, functionsOf(needed)), labelOf(keys, aggregates), rows);

  // Distinct values are found group by group, so states beside them are merged that way too.
  const functions = aggregates.map((aggregate) => {
    const own = states.get(aggregate);
    if (!own) return functionFor(aggregate, moved, writer);
    return labelled(aggregate.column, moved, writer, (group) => {
      const stored = writer.call("project", writer.call("feed", group), own);
      const merged = writer.call("mergegroupby", stored, [], [functionFor(aggregate, needed, writer)]);
      return writer.call("extract", merged, aggregate.column);
    });
  });
  return group(moved, keys, functions, rows, writer);
}
