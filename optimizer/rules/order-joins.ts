import { JoinGraph, type Subplan } from "../costs/join-graph.ts";
import { isVolatile } from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { expressionsOf, inputsOf, mapInputs, type Relation } from "../logical/relations.ts";
import type { Planning } from "./rule.ts";

/** Beyond this many inputs, trying all connected sets would take too long. */
const MAX_EXHAUSTIVE = 10;

/** Whether the joins, in the order written, pair all rows of two inputs. That order is too slow to keep. */
function hasProduct(relation: Relation): boolean {
  if (relation.kind === "filter") return hasProduct(relation.input);
  if (relation.kind !== "join") return false;
  return (relation.type === "inner" && relation.predicates.length === 0) || inputsOf(relation).some(hasProduct);
}

/** A predicate that may fail stays after the joins that come before it. */
const isReorderable = (relation: Relation): boolean =>
  !expressionsOf(relation).some(isVolatile) &&
  (!expressionsOf(relation).some(mayFail) || (relation.kind === "join" && hasProduct(relation))) &&
  (relation.kind === "filter" ? isReorderable(relation.input) : relation.kind === "join" && relation.type !== "full");

/** The best plan for each set of inputs that predicates connect, the larger sets first. */
function dynamicProgramming(graph: JoinGraph): Subplan[] {
  const bySize: Subplan[][] = [[], graph.inputs];
  for (let size = 2; size <= graph.inputs.length; size++) {
    const best = new Map<bigint, Subplan>();
    for (let small = 1; 2 * small <= size; small++) {
      for (const a of bySize[size - small]) {
        for (const b of bySize[small]) {
          if ((a.members & b.members) !== 0n || (2 * small === size && a.members > b.members)) continue;
          const plan = graph.combine(a, b, false);
          if (plan && plan.cost < (best.get(plan.members)?.cost ?? Infinity)) best.set(plan.members, plan);
        }
      }
    }
    bySize.push([...best.values()]);
  }
  return bySize.flat().reverse();
}

/** Joins the pair with the smallest result again and again; a product only where nothing else is left. */
function greedy(graph: JoinGraph, parts: readonly Subplan[], { context }: Planning): Subplan {
  let open = parts;
  while (open.length > 1) {
    const candidates = (products: boolean) =>
      open.flatMap((a, i) => {
        context.checkCancelled();
        return open.slice(i + 1).flatMap((b) => graph.combine(a, b, products) ?? []);
      });
    const joins = candidates(false);
    const best = (joins.length > 0 ? joins : candidates(true)).reduce((a, b) => (b.rows < a.rows ? b : a));
    open = [...open.filter(({ members }) => (members & best.members) === 0n), best];
  }
  return open[0];
}

/** Chooses the order of each cluster of inner, left, semi, anti and mark joins by their estimated cost. */
export function orderJoins(relation: Relation, planning: Planning): Relation {
  const orderBelow = (part: Relation) => orderJoins(part, planning);
  planning.context.checkCancelled();
  if (!isReorderable(relation)) return mapInputs(relation, orderBelow);
  const graph = new JoinGraph(relation, isReorderable, orderBelow, planning.estimator, planning.context);
  const isSmall = graph.inputs.length <= MAX_EXHAUSTIVE;
  if (graph.inputs.length > 2) planning.applied.add(isSmall ? "order-joins" : "order-joins-greedily");
  const parts: Subplan[] = [];
  for (const plan of isSmall ? dynamicProgramming(graph) : graph.inputs) {
    if (parts.every(({ members }) => (members & plan.members) === 0n)) parts.push(plan);
  }
  return greedy(graph, parts, planning).build();
}
