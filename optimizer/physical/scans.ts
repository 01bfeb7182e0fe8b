import type { NestedList } from "../../core/index.ts";
import { fetchCost, SCAN_ROW, searchCost } from "../costs/costs.ts";
import { type Search, searchesFor } from "../costs/index-choice.ts";
import { type Column, type Expression, isFixed, newColumn, storedType } from "../logical/expressions.ts";
import type { Scan, Values } from "../logical/relations.ts";
import { balanced, ExpressionWriter, valueList } from "./expressions.ts";
import type { Flow } from "./flow.ts";
import type { Planner } from "./planner.ts";
import { costPerRow } from "./predicate-order.ts";
import type { Writer } from "./writer.ts";

/** A stream needs an attribute, even if only its tuples are counted. */
export function columnsToRead({ source, columns }: Scan): readonly Column[] {
  const [{ name, dataType }] = source.schema.attributes;
  return columns.length > 0 ? columns : [newColumn(name, dataType.name)];
}

/** The columns of the scan, from a stream of the relation's whole tuples. */
export function picked(writer: Writer, tuples: NestedList, { source }: Scan, columns: readonly Column[]): NestedList {
  const attributes = columns.map(({ name }) => name);
  return writer.reshaped(tuples, source.schema.names, attributes, columns.map(writer.names.of));
}

export function planScan(scan: Scan, { writer }: Planner): Flow {
  const { name, rows, spread } = scan.source;
  const columns = columnsToRead(scan);
  const input = spread ? writer.names.parameter("part") : name;
  const list = picked(writer, spread?.ofObjects === false ? input : ["feed", input], scan, columns);
  const step = { label: `scan ${name}`, rows, inputs: [] };
  const ascending = columns.filter((column) => scan.source.is("ascending", column.name));
  for (const column of ascending)
    writer.storedOrders.set(column, { object: name, attribute: column.name, property: "ascending" });
  if (!spread) return { list, columns, ascending, step };
  if (spread.key && spread.servers > 1)
    writer.assumptions.push({ object: name, attribute: spread.key, property: "partitioned" });
  if (spread.servers === 1) writer.assumptions.push({ object: name, attribute: "", property: "on one server" });
  const job = {
    inputs: [{ flist: name, parameter: input }],
    partition: columns.filter((column) => column.name === spread.key),
    aligned: spread.key !== undefined || spread.servers === 1,
    everywhere: spread.onEveryServer ? name : undefined,
    portable: spread.ofObjects && spread.onEveryServer,
  };
  return { list, columns, ascending, job, step };
}

export function relyOnIndex({ source }: Scan, { index }: Search, { assumptions }: Writer): void {
  assumptions.push({ object: source.name, attribute: index.attribute, property: { index: index.name } });
}

export const idsOf = ({ index, how, keys }: Search, write: ExpressionWriter): NestedList =>
  balanced(
    "concat",
    keys.map((each) => ["transformstream", how.ids(index.name, ...each.map(write.value))]),
  );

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
  const write = new ExpressionWriter(context, () => []);
  const [first, more] = searches.map((search) => idsOf(search, write));
  const id = writer.names.attribute("TupleId");
  const asTuples = (ids: NestedList) => ["namedtransformstream", ids, id];
  const always = () => writer.predicate(["TUPLE", "TUPLE2"], [], []);
  const ids = more ? ["semijoin", asTuples(more), asTuples(first), [id], [id], always()] : first;
  const columns = columnsToRead(scan);
  const label = `${more ? "index intersection" : "index search"} ${searches.map(({ index }) => index.name).join(", ")}`;
  const list = picked(writer, ["gettuples", ids, name], scan, columns);
  return { list, columns, ascending: [], step: { label, rows: foundBy(searches), inputs: [] } };
}

export function planValues(values: Values, { writer, context }: Planner): Flow {
  const isBare = values.columns.length === 0;
  const columns = isBare ? [newColumn("Unit", "int")] : values.columns;
  const type = ["rel", ["tuple", columns.map((column) => [writer.names.of(column), storedType(column.type)])]];
  const rows = values.rows.map((row) =>
    isBare ? [0] : row.map((value, i) => valueList(columns[i].type, value, context)),
  );
  return {
    list: ["feed", [type, rows]],
    columns,
    ascending: [],
    step: { label: "values", rows: rows.length, inputs: [] },
  };
}
