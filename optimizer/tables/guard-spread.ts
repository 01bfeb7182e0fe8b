import { attributeIndexedBy } from "../../algebras/hadoop/index.ts";
import { int } from "../../algebras/standard/index.ts";
import { PlanBuilder, sessionEditor } from "../../core/host.ts";
import { type Batch, type Context, isStream, type Plan, type Table, type Type, unwrap } from "../../core/index.ts";
import { integer, isNull, newColumn, not, test } from "../logical/expressions.ts";
import { filter, grouping, rowCount } from "../logical/relations.ts";
import { planBound, scopeFor } from "../planning.ts";
import { QueryText } from "../syntax.ts";
import type { IndexDefinition, TableDefinition } from "./definition.ts";
import { duplicateKey, indexPlan, storeIndex } from "./indexes.ts";
import { rowRulesOf } from "./row-rules.ts";
import { scanOf } from "./scanning.ts";

function firstRows(plan: Plan, context: Context): Batch | undefined {
  const [first] = (context.use(sessionEditor).evaluate(plan).value as Table).scan();
  return first;
}

function repeatedKey(name: string, { keys }: IndexDefinition, context: Context): readonly unknown[] | undefined {
  const scope = scopeFor(new QueryText(""), context);
  const source = scope.catalog.source(name);
  const { relation, fields } = scanOf(source, scope);
  const key = keys.map(({ attribute }) => fields[source.schema.names.indexOf(attribute)]);
  const [columns, rows] = [key.map(({ column }) => column), newColumn("Rows", "int")];
  const groups = grouping(
    filter(
      relation,
      columns.map((column) => not(isNull(column))),
    ),
    columns,
    [rowCount(rows)],
  );
  const input = filter(groups, [test(">", rows, integer(1))]);
  const first = { kind: "limit", input, partition: [], order: [], offset: 0, count: 1 } as const;
  return firstRows(planBound({ relation: first, fields: key }, scope).plan, context)?.values(0);
}

/** An flist changes as a whole, so jobs check all of it, and build its indexes anew. A key needs no index there. */
export function guardSpread(name: string, definition: TableDefinition, isChanged: boolean, context: Context): void {
  const { objects } = context;
  const plans = new PlanBuilder(context);
  const flist = plans.object(name);
  const content = unwrap(flist.type, "flist") as Type;
  const job = (kind: string, body: (part: Plan) => Plan) =>
    plans.call("hadoopMap", flist, plans.list([plans.identifier(kind)]), plans.function([content], body));

  const rules = rowRulesOf(name, definition, context.registry.schemaOf(content[1]), context);
  const { isBroken } = rules;
  if (isChanged && isBroken) {
    const broken = job("DLF", (part) => {
      const tuples = isStream(content) ? part : plans.call("feed", part);
      return plans.call("head", plans.call("filter", tuples, isBroken), plans.constant(int, 1));
    });
    const tuples = firstRows(plans.call("consume", plans.call("collect", broken, plans.list([]))), context);
    if (tuples) rules.verify(tuples);
  }
  for (const index of definition.indexes) {
    const repeated = isChanged && index.unique && repeatedKey(name, index, context);
    if (repeated) throw duplicateKey(name, definition, index, repeated, context);
    if (index.constraint || isStream(content)) continue;
    const indexed =
      objects.hasValue(index.object) && attributeIndexedBy(objects.valueOf(index.object), objects.valueOf(name));
    if (indexed !== index.keys[0].attribute)
      storeIndex(
        index,
        job("DLO", (part) => indexPlan(index, part, plans)),
        context,
      );
  }
}
