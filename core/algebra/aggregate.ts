import type { Stream } from "../columns/batch.ts";
import { columnOf } from "../columns/column.ts";
import type { Call, GroupStates, StreamInput } from "./call.ts";
import type { DataType } from "./data-type.ts";
import type { Accumulator, Aggregation, Binding, Operator, OperatorHeading } from "./operator.ts";

export interface AggregateDefinition<T, S, R> extends OperatorHeading {
  /** The type of the attribute that is folded. */
  readonly of: DataType<T>;
  readonly result: DataType<R>;
  start(): S;
  /** Sees only defined values. May change `state` and return it. */
  step(state: S, value: NoInfer<T>): S;
  /** The state for the values of `first` followed by those of `second`. `terzo test` checks that it is. */
  merge?(first: S, second: S): S;
  finish(state: S): NoInfer<R> | undefined;
}

/** An operator written `stream name[Attribute]`. Inside a grouping it folds all groups in one pass. */
export function aggregate<T, S, R>(definition: AggregateDefinition<T, S, R>): Operator {
  const { of, result } = definition;
  return {
    syntax: "_ op[_]",
    ...definition,
    madeBy: "aggregate",
    get signature() {
      return `stream(tuple) x ${of.name} attribute -> ${result.name}`;
    },
    pulls: "all",
    reads: "named",
    bind(call) {
      const [source, name] = call.arity(2);
      const stream = source.tuples();
      const input = name.attributeOf(stream.schema);
      if (input.dataType.name !== of.name)
        name.fail(`expected ${of.name}, but ${input.name} is ${input.dataType.name}`);
      return aggregating(call, stream, result, { input, start: () => stateAccumulator(definition) });
    },
  };
}

/** The binding of an operator that folds a whole stream as one group. */
export function aggregating(call: Call, stream: StreamInput, result: DataType, aggregation: Aggregation): Binding {
  const { plans } = call;
  const { input } = aggregation;
  const value = input && plans.function([stream.element], (tuple) => plans.attribute(tuple, input.name));
  const start = call.aggregates(stream.element, [{ aggregation, value }]);
  return { type: result.name, aggregation, run: () => foldAll(stream.open(), start()) };
}

/** The first result of the states, with all rows as one group. */
export function foldAll(stream: Stream, states: GroupStates): unknown {
  for (const batch of stream) states.add(batch, oneGroup(batch.length), 1);
  return states.finish(1)[0].get(0);
}

let zeros = new Int32Array(0);

/** Group 0 for each of `length` rows. */
export function oneGroup(length: number): Int32Array {
  if (zeros.length < length) zeros = new Int32Array(length * 2);
  return zeros.subarray(0, length);
}

/** An accumulator that keeps a JavaScript value per group. */
export function stateAccumulator<T, S, R>(
  fold: Pick<AggregateDefinition<T, S, R>, "result" | "start" | "step" | "finish">,
): Accumulator {
  const states: S[] = [];
  const reach = (groupCount: number): void => {
    while (states.length < groupCount) states.push(fold.start());
  };
  return {
    add(values, groups, groupCount) {
      reach(groupCount);
      for (let row = 0; row < groups.length; row++) {
        const value = values.get(row) as T | undefined;
        if (value !== undefined) states[groups[row]] = fold.step(states[groups[row]], value);
      }
    },
    finish(groupCount) {
      reach(groupCount);
      return columnOf(
        fold.result,
        states.slice(0, groupCount).map((state) => fold.finish(state)),
      );
    },
  };
}
