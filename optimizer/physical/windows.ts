import { type Plan, type Type, tupleWithin } from "../../core/index.ts";
import type { Column, Expression } from "../logical/expressions.ts";
import { startsWith } from "../logical/relations.ts";
import type { Frame, Window, WindowFunction } from "../logical/windows.ts";
import { fixedPlans } from "./expressions.ts";
import { described, type Flow } from "./flow.ts";
import type { Planner } from "./planner.ts";
import type { Operand, Writer } from "./writer.ts";

const operandOf = (expression: Expression, { context }: Writer): Operand =>
  expression.kind === "column" ? expression : fixedPlans([expression], context)[0];

const frameOf = ({ unit, bounds, exclusion }: Frame, writer: Writer): Operand => [
  unit,
  ...bounds.map(({ kind, value }) => (value ? [kind, operandOf(value, writer)] : kind)),
  ...(exclusion ? [exclusion] : []),
];

function bodyOf({ operator, isAggregate, distinct, args }: WindowFunction, group: Plan, writer: Writer): Plan {
  const operands = args.map((argument) => operandOf(argument, writer));
  if (!isAggregate) return writer.call(operator, group, ...operands);
  if (args.length === 0) return writer.callNamed(operator, group);
  const all = writer.call("feed", group);
  const columns = args.filter((argument) => argument.kind === "column");
  return writer.callNamed(operator, distinct ? writer.call("krduph", all, ...columns) : all, ...operands);
}

/** Whether the window below has left the rows in an order that serves this one. */
function isSortedAlready({ input, partition, order }: Window): boolean {
  if (input.kind !== "window" || input.partition.length !== partition.length) return false;
  return input.partition.every((column, i) => column === partition[i]) && startsWith(input.order, order);
}

export function planWindow(relation: Window, input: Flow, needed: ReadonlySet<Column>, planner: Planner): Flow {
  const { writer, exchange } = planner;
  const { partition, order, functions } = relation;
  let flow = input;
  if (!exchange.keepsTogether(input, partition)) {
    const narrow = writer.project(input, needed);
    flow = partition.length > 0 ? exchange.repartitioned(narrow, partition) : exchange.gathered(narrow);
  }
  const sorts = (partition.length > 0 || order.length > 0) && (flow !== input || !isSortedAlready(relation));
  const group: Type = ["rel", tupleWithin(flow.plan.type) as Type];
  const list = functions.map((each) => [
    each.column,
    writer.plans.function([group], (rows) => bodyOf(each, rows, writer)),
    ...(each.frame ? [frameOf(each.frame, writer)] : []),
  ]);
  const keys = order.map(({ column, descending, nullsFirst }) => {
    const nulls = nullsFirst === descending ? [nullsFirst ? "nullsfirst" : "nullslast"] : [];
    return [column, descending ? "desc" : "asc", ...nulls];
  });
  const windowed = writer.piped(flow, sorts ? "hashwindow" : "window", partition, keys, list);
  return described(windowed, sorts ? "sort and window" : "window");
}
