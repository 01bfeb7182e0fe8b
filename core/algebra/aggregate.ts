import type { Stream } from "../columns/batch.ts";
import { type GroupFold, oneGroup } from "../compute/grouping/group-state.ts";
import { singleGroup } from "../compute/grouping/hash-grouping.ts";
import { type Aggregation, aggregatedAttributes, stateTypesOf } from "./aggregation.ts";
import type { AggregateRequest, Call, GroupStates, StreamInput } from "./call.ts";
import type { DataType } from "./data-type.ts";
import type { Binding, Operator, OperatorHeading } from "./operator.ts";
import { type AnyFold, aggregationOf, type Fold } from "./state-accumulator.ts";

export interface AggregateDefinition<T, S, R> extends OperatorHeading, Fold<T, S, R> {
  /** The type of the attribute that is folded. */
  readonly of: DataType<T>;
}

/** `of` may also list the types of several attributes. */
interface DefinitionForSeveral<T, S, R, More extends unknown[]> extends OperatorHeading, Fold<T, S, R, More> {
  readonly of: DataType<T> | readonly [DataType<T>, ...{ [K in keyof More]: DataType<More[K]> }];
}

/** An operator that `aggregate` made. */
export type AggregateOperator = Operator & AnyFold & { readonly of: DataType | readonly DataType[] };

/** An operator written `stream name[Attribute, ...]`. Inside a grouping it folds all groups in one pass. */
export function aggregate<T, S, R, More extends unknown[] = []>(
  definition: DefinitionForSeveral<T, S, R, More>,
): Operator {
  const { result } = definition;
  const types = [definition.of].flat() as DataType[];
  return {
    syntax: `_ op[${types.map(() => "_").join(", ")}]`,
    ...definition,
    madeBy: "aggregate",
    get signature() {
      return `stream(tuple) x ${types.map(({ name }) => `${name} attribute`).join(" x ")} -> ${result.name}`;
    },
    pulls: "all",
    reads: "named",
    bind(call) {
      const [source, ...names] = call.arity(1 + types.length);
      const stream = source.tuples();
      const [input, ...moreInputs] = names.map((name, k) => {
        const attribute = name.attributeOf(stream.schema);
        const [expected, found] = [types[k].name, attribute.dataType.name];
        return found === expected ? attribute : name.fail(`expected ${expected}, but ${attribute.name} is ${found}`);
      });
      return aggregating(call, stream, result, { input, moreInputs, ...aggregationOf<T, S, R, More>(definition) });
    },
  };
}

/** The binding of an operator that folds a whole stream as one group. */
export function aggregating(call: Call, stream: StreamInput, result: DataType, aggregation: Aggregation): Binding {
  const fold = call.portable<GroupFold>({
    bytesPerGroup: 0,
    stateTypes: stateTypesOf(aggregation, call.context.registry),
    start: call.aggregates(stream.element, [requestFor(call, stream, aggregation)]),
    results: (states) => states,
  });
  const run = () => {
    const [batch] = singleGroup(call.context, stream.open(), fold, true);
    return batch.vectors[0].get(0);
  };
  return { type: result.name, aggregation, run };
}

/** Asks for the aggregation over its input attributes in all tuples. */
export function requestFor({ plans }: Call, { element }: StreamInput, aggregation: Aggregation): AggregateRequest {
  const [value, ...moreValues] = aggregatedAttributes(aggregation).map(({ name }) =>
    plans.function([element], (tuple) => plans.attribute(tuple, name)),
  );
  return { aggregation, value, moreValues };
}

/** The first result of the states, with all rows as one group. */
export function foldAll(stream: Stream, states: GroupStates): unknown {
  for (const batch of stream) states.add(batch, oneGroup(batch.length), 1);
  return states.finish(1)[0].get(0);
}
