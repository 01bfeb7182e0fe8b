import type { NestedList } from "../../core/index.ts";
import { type Column, type Expression, integer, isNull, newColumn, test } from "../logical/expressions.ts";
import type { Limit } from "../logical/relations.ts";
import { balanced } from "./expressions.ts";
import { described, type Flow, piped } from "./flow.ts";
import type { Planner } from "./planner.ts";
import type { Writer } from "./writer.ts";

/** `sortby` takes undefined for the least value. Where NULLs belong at the other end, a key before it sees to that. */
function sorted(flow: Flow, { partition, order }: Limit, writer: Writer): Flow {
  const keys = [
    ...partition.map((column): [Expression, boolean] => [column, false]),
    ...order.flatMap(({ column, descending, nullsFirst }): [Expression, boolean][] => {
      const own: [Expression, boolean] = [column, descending];
      return nullsFirst === descending ? [[isNull(column), descending], own] : [own];
    }),
  ];
  if (keys.length === 0) return flow;
  const [extended, columns] = writer.withColumns(
    flow,
    keys.map(([key]) => key),
  );
  const list = columns.flatMap((column, i) =>
    columns.indexOf(column) < i ? [] : [[writer.names.of(column), keys[i][1] ? "desc" : "asc"]],
  );
  return { ...piped(extended, "sortby", list), ascending: [] };
}

/** Numbers the sorted rows from 1, anew for each value of the partition. */
function numbered(flow: Flow, partition: readonly Column[], writer: Writer): [Flow, Column] {
  const { names } = writer;
  const number = newColumn("RowNumber", "int");
  const adding = (input: Flow, column: Column, operator: string, ...args: NestedList[]): Flow => ({
    ...piped(input, operator, ...args),
    columns: [...input.columns, column],
  });
  if (partition.length === 0) return [adding(flow, number, "addcounter", names.of(number), 1), number];
  const [row, previous, isFirst] = [names.parameter("t"), names.parameter("t"), newColumn("IsFirst", "bool")];
  const changes = partition
    .map(names.of)
    .map((name) => ["#", ["compare", ["attr", row, name], ["attr", previous, name]], 0]);
  const differs = ["fun", [row, "TUPLE"], [previous, "TUPLE"], balanced("or", changes)];
  const marked = adding(flow, isFirst, "extend_last", [[names.of(isFirst), differs, true]]);
  const [restarts, from] = [isFirst, integer(1)].map((value) =>
    writer.function(["TUPLE", "int"], [marked], (write) => write.value(value)),
  );
  return [adding(marked, number, "addModCounter", names.of(number), 1, restarts, from), number];
}

export function planLimit(relation: Limit, input: Flow, needed: ReadonlySet<Column>, planner: Planner): Flow {
  const { writer, exchange, estimator } = planner;
  const { partition, order, offset, count } = relation;
  const last = Math.min(offset + count, Number.MAX_SAFE_INTEGER);
  const top = (flow: Flow) =>
    count === Infinity ? sorted(flow, relation, writer) : piped(sorted(flow, relation, writer), "head", last);
  const label = count === Infinity ? "sort" : order.length > 0 ? "top-k" : "limit";
  const between = (flow: Flow, most: Expression[]) => {
    const [counted, number] = numbered(flow, partition, writer);
    return writer.filter(counted, [
      test(">", number, integer(offset)),
      ...most.map((limit) => test("<=", number, limit)),
    ]);
  };
  if (partition.length > 0) {
    const together = exchange.keepsTogether(input, partition)
      ? input
      : exchange.repartitioned(writer.project(input, needed), partition[0]);
    return described(
      between(sorted(together, relation, writer), [integer(last)]),
      `${label} per key`,
      estimator.rows(relation),
    );
  }
  const candidates =
    input.job && count < Infinity
      ? described(top(input), `${label} per server`, Math.min(input.step.rows, last * exchange.servers))
      : input;
  const first = top(input.job ? exchange.gathered(writer.project(candidates, needed)) : input);
  return described(offset > 0 ? between(first, []) : first, label, estimator.rows(relation));
}
