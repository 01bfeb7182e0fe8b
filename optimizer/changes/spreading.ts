import { fieldsOf, isStream, type Plan, type Type, tupleWithin, unwrap } from "../../core/index.ts";
import type { Bound } from "../binding/scope.ts";
import { newColumn } from "../logical/expressions.ts";
import { type Distributed, isDistributed } from "../physical/exchange.ts";
import { described } from "../physical/flow.ts";
import { columnsOfFields, type Stages } from "../planning.ts";

/** A new flist of that type with the rows of all parts, each on the server for its key. */
export function spreadTable(parts: readonly Bound[], type: Type, key: string, stages: Stages): Plan {
  const { writer, exchange } = stages.planner;
  const attributes = fieldsOf(tupleWithin(type)) ?? [];
  const names = attributes.map(([name]) => name);
  const like = columnsOfFields(parts[0]);
  const columns = names.map((name, i) => newColumn(name, like[i].type));
  const keyColumn = columns[names.indexOf(key)];
  const flows = parts.map((part): Distributed => {
    const flow = writer.renamed(stages.flow(part), columnsOfFields(part), columns);
    const isInPlace = exchange.layoutsOf(flow).some((layout) => !layout.isMixed && layout.columns[0] === keyColumn);
    return isDistributed(flow) && flow.job.aligned && isInPlace ? flow : exchange.placedAsBySpread(flow, keyColumn);
  });
  const all = flows.reduce((a, b) => {
    const [first, second] = exchange.together(a, b, "neither");
    return writer.piped(first, "concat", second);
  });
  const rows = flows.reduce((sum, { step }) => sum + step.rows, 0);
  stages.note(described(all, "store on the servers", rows, flows));
  const tuples = writer.reshaped(all.plan, columns.map(writer.names.of), names);
  return exchange.flistOf({
    ...all,
    plan: isStream(unwrap(type, "flist") as Type) ? tuples : writer.call("consume", tuples),
  });
}
