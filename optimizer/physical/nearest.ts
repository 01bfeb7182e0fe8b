// The first rows by distance for each row of another input, as a lateral subquery with `order by` and `limit` asks for.

import {
  type Column,
  columnsOf,
  type Expression,
  isFixed,
  isVolatile,
  keyOf,
  newColumn,
  substitute,
} from "../logical/expressions.ts";
import { asMeasure, asNearTest, type Measure, sideOf } from "../logical/nearness.ts";
import { asKeyPair } from "../logical/predicates.ts";
import { type Extend, type Join, type Limit, outputsOf, type Relation } from "../logical/relations.ts";
import { whyUnique } from "../logical/uniqueness.ts";
import { type Distributed, isDistributed } from "./exchange.ts";
import { bytesOf, described, type Flow } from "./flow.ts";
import { planLimit, sorted } from "./limits.ts";
import {
  fixedOperands,
  hasSharpKeys,
  type Nearness,
  sidesOf,
  type Vicinity,
  vicinityOf,
  withPlace,
} from "./near-joins.ts";
import type { Planner } from "./planner.ts";
import { inBestOrder } from "./predicate-order.ts";
import { partitionedBySpace } from "./space-partitions.ts";

type FlowOf = (relation: Relation, needed: ReadonlySet<Column>) => Flow;

/** For each row of the join's left input, the `count` partners with the least `measure`. */
interface Search {
  readonly join: Join;
  readonly measure: Expression;
  readonly count: number;
  readonly vicinity: Vicinity;
  /** Set if no partner is further away than some distance. */
  readonly within: Nearness | undefined;
}

/** The inner join below some extensions, with the input that has the limit's partition on the left. */
function joinBelow({ input, partition }: Limit): { join: Join; extensions: Extend[] } | undefined {
  const extensions: Extend[] = [];
  let below = input;
  for (; below.kind === "extend"; below = below.input) extensions.push(below);
  if (below.kind !== "join" || below.type !== "inner" || below.predicates.some(isVolatile)) return undefined;
  const join = [below, { ...below, left: below.right, right: below.left }].find(({ left }) =>
    partition.every((column) => outputsOf(left).has(column)),
  );
  return join && { join, extensions };
}

/** What a predicate says of the distance, if that is the same for all rows or comes from the left input. */
function limitOn(measure: Measure, join: Join, vicinity: Vicinity): Nearness | undefined {
  const key = ({ operands, geoid }: Measure) => [...operands.map(keyOf).sort(), geoid && keyOf(geoid)].join();
  return join.predicates
    .flatMap((predicate) => asNearTest(predicate) ?? [])
    .filter((test) => key(test) === key(measure))
    .map(({ distance }) => ({ ...vicinity, distance, distanceSide: sideOf(distance, sidesOf(join)) }))
    .find(({ distance, distanceSide }) => distanceSide === 0 || isFixed(distance));
}

function searched(
  operator: string,
  inputs: readonly Flow[],
  search: Search,
  planner: Planner,
  ...more: Column[]
): Flow {
  const { writer, estimator } = planner;
  const { join, measure, count, vicinity, within } = search;
  const [[probe, a, radius], [built, b]] = inputs.map((flow, side) =>
    within ? withPlace(flow, side, within, writer) : writer.withColumns(flow, vicinity.places[side]),
  );
  return writer.piped(
    probe,
    operator,
    built,
    a,
    b,
    radius ? [count, radius] : [count],
    fixedOperands(vicinity.options, writer),
    writer.function([probe, built], (write) => write.value(measure)),
    writer.predicate([probe, built], inBestOrder(join.predicates, estimator.lookup(join.left, join.right))),
    ...more,
  );
}

/**
 * For two large inputs. The neighbours that a row has on its own server bound the distance of its true ones, and it then
 * goes to the parts of space within that bound.
 */
function bySpace(flows: readonly Distributed[], search: Search, planner: Planner): [Flow[], Search] {
  const { exchange } = planner;
  const others = exchange.stored(flows[1], "others");
  const bound = newColumn("Bound", "real");
  const beside = exchange.together(flows[0], others() as Distributed, "first");
  const bounded = described(
    searched("nearestbound", beside, search, planner, bound),
    "distance bound",
    flows[0].step.rows,
    beside,
  );
  const within = { ...search.vicinity, distance: bound, distanceSide: 0 };
  const inputs = [exchange.stored(bounded, "bounded")(), others()];
  const { left, right, tests } = partitionedBySpace(search.join, inputs, within, planner, true);
  const join = { ...search.join, predicates: [...search.join.predicates, ...tests] };
  return [exchange.together(left, right, "both"), { ...search, join, within }];
}

/** The inputs where they can be joined, and whether a row of the left one may get neighbours on several servers. */
function broughtTogether([left, right]: readonly Flow[], search: Search, planner: Planner) {
  const { exchange, broadcastBytes } = planner;
  const sendsLeft = right.job && (!left.job || left.step.rows * search.count * exchange.servers < right.step.rows);
  if (
    isDistributed(left) &&
    isDistributed(right) &&
    exchange.servers > 1 &&
    bytesOf(sendsLeft ? left : right) > broadcastBytes
  ) {
    const [inputs, narrowed] = bySpace([left, right], search, planner);
    return { inputs, search: narrowed, isScattered: true, strategy: "space-partitioned " };
  }
  const inputs = sendsLeft ? [exchange.everywhere(left), right] : [left, left.job ? exchange.everywhere(right) : right];
  return { inputs, search, isScattered: Boolean(sendsLeft), strategy: "" };
}

/** Undefined unless the limit is of that form. The first rows of a partition are among the first of each of its rows. */
export function planNearest(
  limit: Limit,
  needed: ReadonlySet<Column>,
  flowOf: FlowOf,
  planner: Planner,
): Flow | undefined {
  const { writer, estimator } = planner;
  const [first, ...ties] = limit.order.filter(({ column }) => !limit.partition.includes(column));
  const count = limit.offset + limit.count;
  const found = limit.partition.length > 0 && Number.isSafeInteger(count) && first && joinBelow(limit);
  if (!found || first.descending || first.nullsFirst) return undefined;
  const { join, extensions } = found;
  const spelledOut = (column: Column) =>
    extensions.reduce<Expression>((value, { definitions }) => substitute(value, definitions), column);
  const distance = spelledOut(first.column);
  const measure = asMeasure(distance);
  const vicinity = measure && vicinityOf(join, measure);
  const [own, others] = [outputsOf(join.left), outputsOf(join.right)];
  const tieValues = ties.map(({ column }) => spelledOut(column));
  const isOneSided = (value: Expression) =>
    !isVolatile(value) && new Set(columnsOf(value).map((each) => own.has(each))).size < 2;
  const keys = join.predicates.filter((predicate) => asKeyPair(predicate, own, others));
  if (!vicinity || !tieValues.every(isOneSided) || hasSharpKeys(join, keys, planner)) return undefined;

  const definitions = extensions.flatMap((extension) => [...extension.definitions.values()]);
  const below = new Set([...needed, ...[...definitions, ...join.predicates].flatMap(columnsOf)]);
  const flows = [join.left, join.right].map((input) => writer.project(flowOf(input, below), below));
  const asked = { join, measure: distance, count, vicinity, within: limitOn(measure, join, vicinity) };
  const { inputs, search, isScattered, strategy } = broughtTogether(flows, asked, planner);

  // The operator breaks ties by the order of its second input.
  const breaking = [...ties.keys()].filter((i) => columnsOf(tieValues[i]).some((column) => others.has(column)));
  const [keyed, tieColumns] = writer.withColumns(
    inputs[1],
    breaking.map((i) => tieValues[i]),
  );
  const order = breaking.map((i, at) => ({ ...ties[i], column: tieColumns[at] }));
  const pairs = searched("nearestjoin", [inputs[0], sorted(keyed, { partition: [], order }, writer)], search, planner);
  const job = inputs[0].job ?? inputs[1].job;
  const joined = described(
    { ...pairs, job },
    `${strategy}nearest-neighbour join`,
    estimator.rows(join.left) * count,
    inputs,
  );
  const flow = extensions.reduceRight((input, extension) => writer.extend(input, extension.definitions), joined);
  const isDone = !isScattered && limit.offset === 0 && whyUnique(join.left, new Set(limit.partition))?.length === 0;
  return isDone ? flow : planLimit(limit, flow, needed, planner);
}
