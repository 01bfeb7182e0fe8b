import { placedBy } from "../../algebras/hadoop/index.ts";
import { attributeNamesOf, type Plan, streamOfRows, Table, type Type, tupleWithin, unwrap } from "../../core/index.ts";
import { fetchCost, SCAN_ROW, searchCost } from "../costs/costs.ts";
import { type Search, searchesFor } from "../costs/index-choice.ts";
import { type Column, type Expression, isFixed, newColumn, storedType } from "../logical/expressions.ts";
import { ROW_ID, type Scan, type Values } from "../logical/relations.ts";
import { balanced, ExpressionWriter } from "./expressions.ts";
import { described, type Flow } from "./flow.ts";
import type { Planner } from "./planner.ts";
import { costPerRow } from "./predicate-order.ts";
import type { Writer } from "./writer.ts";

/** A stream needs an attribute, even if only its tuples are counted. */
export function columnsToRead({ source, columns }: Scan): readonly Column[] {
  const [{ name, dataType }] = source.schema.attributes;
  return columns.length > 0 ? columns : [newColumn(name, dataType.name)];
}

/** The columns of a scan, from a stream of the relation's whole tuples. */
export function picked(writer: Writer, tuples: Plan, columns: readonly Column[]): Plan {
  const [attributes, to] = [columns.map(({ name }) => name), columns.map(writer.names.of)];
  if (!attributes.includes(ROW_ID)) return writer.reshaped(tuples, attributes, to);
  let id = "Id";
  while (attributeNamesOf(tuples).includes(id)) id += "_";
  const idOf = writer.plans.function([tupleWithin(tuples.type) as Type], (tuple) => writer.call("tupleid", tuple));
  return writer.reshaped(
    writer.call("extend", tuples, [[id, idOf]]),
    attributes.with(attributes.indexOf(ROW_ID), id),
    to,
  );
}

export function planScan(scan: Scan, { writer }: Planner): Flow {
  const { source } = scan;
  const { name, rows, spread } = source;
  const columns = columnsToRead(scan);
  if (source.read) return described(source.read(columns), `read ${name}`, rows, []);
  const object = writer.plans.object(name);
  const parameter = spread && writer.plans.parameter("part", unwrap(object.type, "flist") as Type);
  const input = parameter ?? object;
  writer.properties.assume(input, {
    orders: columns.flatMap(({ name: attribute }) =>
      source.is("ascending", attribute)
        ? { keys: [{ attribute }], basis: { object: name, attribute, property: "ascending" as const } }
        : [],
    ),
    partitionings: spread?.key ? [placedBy(spread.key, spread.servers)] : [],
  });
  const plan = picked(writer, spread?.ofObjects === false ? input : writer.call("feed", input), columns);
  const step = { label: `scan ${name}`, rows, inputs: [] };
  if (!spread || !parameter) return { plan, columns, step };
  if (spread.key && spread.servers > 1)
    writer.assumptions.push({ object: name, attribute: spread.key, property: "partitioned" });
  if (spread.servers === 1) writer.assumptions.push({ object: name, attribute: "", property: "on one server" });
  const job = {
    inputs: [{ flist: object, parameter }],
    aligned: spread.key !== undefined || spread.servers === 1,
    everywhere: spread.onEveryServer ? name : undefined,
    portable: spread.ofObjects && spread.onEveryServer,
  };
  return { plan, columns, job, step };
}

export function relyOnIndex({ source }: Scan, { index }: Search, { assumptions }: Writer): void {
  assumptions.push({ object: source.name, attribute: index.attribute, property: { index: index.name } });
}

export function idsOf({ ids, keys }: Search, write: ExpressionWriter, { plans }: Writer): Plan {
  const searches = keys.map((each) => plans.call("transformstream", plans.inline(ids, ...each.map(write.value))));
  const all = balanced("concat", searches, plans);
  const mayRepeat = keys.length > 1 && keys.flat().some(({ kind }) => kind === "parameter");
  return mayRepeat ? plans.call("transformstream", plans.call("rduph", plans.call("transformstream", all))) : all;
}

/** At least the rows that pass, through one index or the intersection of two; undefined if a scan is cheaper. */
export function planIndexScan(scan: Scan, predicates: readonly Expression[], planner: Planner): Flow | undefined {
  const { writer, estimator, context } = planner;
  const { name, rows } = scan.source;
  const [best, ...others] = searchesFor(scan, predicates, isFixed, estimator.lookup(scan), context);
  if (!best) return undefined;
  const second = others.find(({ index }) => index.attribute !== best.index.attribute);
  const foundBy = (searches: readonly Search[]) => searches.reduce((found, { share }) => found * share, rows);
  const costOf = (searches: readonly Search[]) =>
    searches.reduce(
      (cost, { keys, share }) => cost + searchCost(keys.length, rows * share),
      fetchCost(foundBy(searches)),
    );
  const searches = second && costOf([best, second]) < costOf([best]) ? [best, second] : [best];
  if (
    costOf(searches) >=
    rows * SCAN_ROW * Math.min(...predicates.map((each) => costPerRow(each, estimator.lookup(scan))))
  )
    return undefined;

  for (const search of searches) relyOnIndex(scan, search, writer);
  const [first, more] = searches.map((search) => idsOf(search, new ExpressionWriter(context), writer));
  const intersection = (...inputs: Plan[]) => {
    const id = writer.names.attribute("TupleId");
    const tuples = inputs.map((ids) => writer.call("namedtransformstream", ids, id));
    return writer.call("semijoin", ...tuples, [id], [id], writer.always(...tuples));
  };
  const columns = columnsToRead(scan);
  const label = `${more ? "index intersection" : "index search"} ${searches.map(({ index }) => index.name).join(", ")}`;
  const job = scan.source.spread && planScan(scan, planner).job;
  const relation = job ? job.inputs[0].parameter : writer.plans.object(name);
  const tuples = writer.call("gettuples", more ? intersection(more, first) : first, relation);
  writer.properties.assume(tuples, { partitionings: writer.properties.partitionings(relation) });
  return { plan: picked(writer, tuples, columns), columns, job, step: { label, rows: foundBy(searches), inputs: [] } };
}

export function planValues(values: Values, { writer, context }: Planner): Flow {
  const isBare = values.columns.length === 0;
  const columns = isBare ? [newColumn("Unit", "int")] : values.columns;
  const tuple = ["tuple", columns.map((column) => [writer.names.of(column), storedType(column.type)])];
  const schema = context.registry.schemaOf(tuple);
  const rows = values.rows.map((row) => (isBare ? [0] : [...row]));
  const value = Table.inMemory(schema, [...streamOfRows(schema, rows)]);
  const plan = writer.call("feed", { kind: "constant", type: ["rel", tuple], value });
  return { plan, columns, step: { label: "values", rows: rows.length, inputs: [] } };
}
