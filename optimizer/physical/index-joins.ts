import { attributeNamesOf, type Type, tupleWithin } from "../../core/index.ts";
import { boxJoinCost, hashJoinCost, nestedLoopCost } from "../costs/costs.ts";
import { asFilteredScan, type IndexLookup, indexLookup } from "../costs/index-choice.ts";
import { asNearTest } from "../logical/nearness.ts";
import type { Join, Relation, Scan } from "../logical/relations.ts";
import { described, type Flow } from "./flow.ts";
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
    { rows: outer.step.rows, ascending: writer.ascending(outer) },
    lookup,
    context,
  );
  const [a, b, rows] = [outer.step.rows, estimator.rows(inner), estimator.rows(relation)];
  const keyless = relation.predicates.some(asNearTest) ? boxJoinCost(a, b) : nestedLoopCost(a, b);
  const scanning = conditionOf(relation).keys.length > 0 ? hashJoinCost(a, b, rows) : keyless;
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
  const partners = writer.function([outer], (write) => {
    const tuples = writer.call("gettuples", idsOf(search, write, writer), writer.plans.object(scan.source.name));
    return picked(writer, tuples, columnsToRead(scan));
  });
  return writer.piped(outer, "loopjoin", partners);
}

/** These operators append all attributes of the relation, so the outer ones may have to make way. */
function searchByOperator(
  given: Flow,
  { source, columns }: Scan,
  { search, method }: IndexLookup,
  { writer }: Planner,
): Flow {
  const { plans, names } = writer;
  const { name: index, access } = search.index;
  const [outer, [key]] = writer.withColumns(given, search.keys[0]);
  let stream = outer.plan;
  while (attributeNamesOf(stream).some((name) => source.schema.find(name))) stream = writer.call("rename", stream, "o");
  const own = attributeNamesOf(stream);
  const keyName = own[outer.columns.indexOf(key)];
  const [operator, sought] =
    method === "merge"
      ? [access.orderedJoin, plans.identifier(keyName)]
      : [access.join, plans.function([tupleWithin(stream.type) as Type], (tuple) => plans.attribute(tuple, keyName))];
  const joined = writer.callNamed(operator as string, stream, plans.object(index), plans.object(source.name), sought);
  const all = [...outer.columns, ...columns].map(names.of);
  return writer.continued(outer, writer.reshaped(joined, [...own, ...columns.map(({ name }) => name)], all));
}
