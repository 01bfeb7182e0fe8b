import type { NestedList } from "../../core/index.ts";
import { hashJoinCost, nestedLoopCost } from "../costs/costs.ts";
import { asFilteredScan, type IndexLookup, indexLookup } from "../costs/index-choice.ts";
import type { Column } from "../logical/expressions.ts";
import type { Join, Relation, Scan } from "../logical/relations.ts";
import { described, type Flow, piped } from "./flow.ts";
import { conditionOf } from "./joins.ts";
import type { Planner } from "./planner.ts";
import { inBestOrder } from "./predicate-order.ts";
import { columnsToRead, idsOf, picked, relyOnIndex } from "./scans.ts";

/** An inner join that never reads `inner` in full; undefined if it has no index that pays. */
export function planIndexJoin(
  relation: Join,
  outer: Flow,
  inner: Relation,
  planner: Planner,
): { cost: number; write(): Flow } | undefined {
  const { estimator, context, writer } = planner;
  const filtered = asFilteredScan(inner);
  if (relation.type !== "inner" || outer.job || !filtered) return undefined;
  const lookup = estimator.lookup(relation.left, relation.right);
  const best = indexLookup(
    inner,
    relation.predicates,
    { rows: outer.step.rows, ascending: outer.ascending },
    lookup,
    context,
  );
  const [a, b, rows] = [outer.step.rows, estimator.rows(inner), estimator.rows(relation)];
  const scanning = conditionOf(relation).keys.length > 0 ? hashJoinCost(a, b, rows) : nestedLoopCost(a, b);
  if (!best || best.cost >= estimator.work(inner) + scanning) return undefined;
  return {
    cost: best.cost,
    write() {
      relyOnIndex(filtered.scan, best.search, writer);
      const candidates = (best.method === "loop" ? searchPerRow : searchByOperator)(
        outer,
        filtered.scan,
        best,
        planner,
      );
      const flow = writer.filter(candidates, inBestOrder([...filtered.predicates, ...relation.predicates], lookup));
      return described(
        flow,
        `${best.method === "merge" ? "hybrid merge" : "index"} join ${best.search.index.name}`,
        rows,
        [outer],
      );
    },
  };
}

function searchPerRow(outer: Flow, scan: Scan, { search }: IndexLookup, { writer }: Planner): Flow {
  const columns = columnsToRead(scan);
  const partners = writer.function(["TUPLE"], [outer], (write) =>
    picked(writer, ["gettuples", idsOf(search, write), scan.source.name], scan, columns),
  );
  return { ...piped(outer, "loopjoin", partners), columns: [...outer.columns, ...columns] };
}

/** These operators append all attributes of the relation, so the outer ones may have to make way. */
function searchByOperator(
  given: Flow,
  { source, columns }: Scan,
  { search, method }: IndexLookup,
  { writer }: Planner,
): Flow {
  const { name: index, access } = search.index;
  const [outer, [key]] = writer.withColumns(given, search.keys[0]);
  const suffix =
    outer.columns.some((column) => source.schema.find(writer.names.of(column))) && writer.names.parameter("o");
  const nameOf = (column: Column) => writer.names.of(column) + (suffix ? `_${suffix}` : "");
  const stream = suffix ? ["rename", outer.list, suffix] : outer.list;
  const tuple = writer.names.parameter("t");
  const joined: NestedList =
    method === "merge"
      ? [access.orderedJoin as string, stream, index, source.name, nameOf(key)]
      : [access.join as string, stream, index, source.name, ["fun", [tuple, "TUPLE"], ["attr", tuple, nameOf(key)]]];
  const own = outer.columns.map(nameOf);
  const all = [...outer.columns, ...columns];
  const list = writer.reshaped(
    joined,
    [...own, ...source.schema.names],
    [...own, ...columns.map(({ name }) => name)],
    all.map(writer.names.of),
  );
  return { ...outer, list, columns: all, ascending: [] };
}
