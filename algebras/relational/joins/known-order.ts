import { type Context, type Plan, PlanProperties, Table } from "../../../core/index.ts";

/** Whether the stream ascends by the attribute, going by its operators and by how its stored relations lie now. */
export function isKnownToAscend(stream: Plan, attribute: string, context: Context): boolean {
  const { objects, registry } = context;
  const properties = new PlanProperties(context);
  const assume = (plan: Plan): void => {
    if (plan.kind === "call") for (const argument of plan.args) assume(argument);
    if (plan.kind !== "object" || !registry.hasKind(plan.type, "REL") || !objects.hasValue(plan.name)) return;
    const table = objects.valueOf(plan.name);
    if (!(table instanceof Table)) return;
    const { attributes } = table.statistics();
    const ascending = table.schema.names.filter((_, at) => attributes[at].ascending);
    properties.assume(plan, { orders: ascending.map((name) => ({ keys: [{ attribute: name }] })) });
  };
  assume(stream);
  return properties.orderBy(stream, [{ attribute }]) !== undefined;
}
