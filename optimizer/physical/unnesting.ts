import type { Plan } from "../../core/index.ts";
import { type Call, type Column, newColumn } from "../logical/expressions.ts";
import { isOneBareRow, type Unnest } from "../logical/relations.ts";
import { ExpressionWriter } from "./expressions.ts";
import { described, type Flow } from "./flow.ts";
import type { Planner } from "./planner.ts";

/** `input` is asked for only if the call is made for each row of a relation. */
export function planUnnest(relation: Unnest, input: () => Flow, { writer, estimator, context }: Planner): Flow {
  const { ordinal, keepsEmpty } = relation;
  const { name, stream: shape } = relation.call as Required<Call>;
  const [first] = shape.attributes;
  // A stream needs an attribute, even if only its tuples are counted.
  const attributes: ReadonlyMap<Column, string> =
    relation.attributes.size > 0 ? relation.attributes : new Map([[newColumn(first.name, first.type), first.name]]);
  const columns = [...attributes.keys()];

  function tuples(write: ExpressionWriter): Plan {
    const given = write.value(relation.call);
    const stream = context.registry.hasKind(given.type, "REL") ? writer.call("feed", given) : given;
    const named = shape.ofTuples
      ? writer.reshaped(stream, [...attributes.values()], columns.map(writer.names.of))
      : writer.call("namedtransformstream", stream, columns[0]);
    const counted = ordinal ? writer.call("addcounter", named, ordinal, 1) : named;
    return keepsEmpty ? writer.call("sqlornull", counted) : counted;
  }

  const [label, rows] = [`call ${name.replace(/^sql/, "")}`, estimator.rows(relation)];
  if (isOneBareRow(relation.input)) {
    const flow = { plan: tuples(new ExpressionWriter(context)), columns, step: { label, rows, inputs: [] } };
    return writer.continued(flow, flow.plan);
  }
  const outer = input();
  const extended =
    shape.ofTuples || ordinal || keepsEmpty
      ? writer.piped(outer, "loopjoin", writer.function([outer], tuples))
      : writer.piped(outer, "extendstream", [
          [columns[0], writer.function([outer], (write) => write.value(relation.call))],
        ]);
  return described(extended, `${label} for each row`, rows);
}
