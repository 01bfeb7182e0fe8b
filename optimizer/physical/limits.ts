import { type Column, type Expression, isNull } from "../logical/expressions.ts";
import type { Limit } from "../logical/relations.ts";
import { described, type Flow } from "./flow.ts";
import type { Planner } from "./planner.ts";
import type { Writer } from "./writer.ts";

/** `sortby` takes undefined for the least value. Where NULLs belong at the other end, a key before it sees to that. */
export function sortingOf(flow: Flow, { partition, order }: Pick<Limit, "partition" | "order">, writer: Writer) {
  const directions = new Map<Expression, string>(partition.map((column) => [column, "asc"]));
  for (const { column, descending, nullsFirst } of order) {
    if (directions.has(column)) continue;
    if (nullsFirst === descending) directions.set(isNull(column), descending ? "desc" : "asc");
    directions.set(column, descending ? "desc" : "asc");
  }
  const [extended, columns] = writer.withColumns(flow, [...directions.keys()]);
  const keys = [...directions.values()].map((direction, i) => [columns[i], direction]);
  return { flow: extended, keys };
}

export function sorted(input: Flow, sorting: Pick<Limit, "partition" | "order">, writer: Writer): Flow {
  const { flow, keys } = sortingOf(input, sorting, writer);
  return keys.length === 0 ? input : writer.piped(flow, "sortby", keys);
}

export function planLimit(relation: Limit, input: Flow, needed: ReadonlySet<Column>, planner: Planner): Flow {
  const { writer, exchange, estimator } = planner;
  const { partition, order, offset, count } = relation;
  const last = Math.min(offset + count, Number.MAX_SAFE_INTEGER);
  const label = count === Infinity ? "sort" : order.length > 0 ? "top-k" : "limit";
  const inOrder = (flow: Flow) => sorted(flow, relation, writer);
  const top = (flow: Flow) => (count === Infinity ? inOrder(flow) : writer.piped(inOrder(flow), "head", last));
  const sliced = (flow: Flow) => writer.piped(flow, "sqlslice", partition, offset, last - offset);
  if (partition.length > 0) {
    const together = exchange.keepsTogether(input, partition)
      ? input
      : exchange.repartitioned(writer.project(input, needed), partition);
    return described(sliced(inOrder(together)), `${label} per key`, estimator.rows(relation));
  }
  const candidates =
    input.job && count < Infinity
      ? described(top(input), `${label} per server`, Math.min(input.step.rows, last * exchange.servers))
      : input;
  const first = top(input.job ? exchange.gathered(writer.project(candidates, needed)) : input);
  return described(offset > 0 ? sliced(first) : first, label, estimator.rows(relation));
}
