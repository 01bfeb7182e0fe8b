import {
  type Call,
  type CompiledFunction,
  type FunctionPlan,
  fieldsOf,
  foldAll,
  operator,
  type Stream,
  type Type,
  type TypeOperator,
  tupleWithin,
  valuesOf,
} from "../../../core/index.ts";
import { bool } from "../../standard/index.ts";
import { balancedFold } from "../../stream/index.ts";

export const aggrType: TypeOperator = {
  name: "AGGRTYPE",
  help: "the type of the attribute that the second argument names",
  resolve: ([source, name]) => source && fieldsOf(tupleWithin(source))?.find(([field]) => field === name)?.[1],
};

/** The value in the first row, or `otherwise()` if there is none. */
function firstValue(stream: Stream, attribute: number, otherwise: () => unknown): unknown {
  for (const batch of stream) return batch.vectors[attribute].get(0);
  return otherwise();
}

const exist = operator({
  name: "exist",
  syntax: "_ op",
  signature: "stream(T) -> bool",
  help: "Whether the stream has an element.",
  example: ["intstream(1, 9) filter[. > 8] exist", "TRUE"],
  reads: "named",
  bind(call) {
    const input = call.arity(1)[0].stream();
    return {
      type: bool.name,
      run() {
        for (const _ of input.open()) return true;
        return false;
      },
    };
  },
});

const extract = operator({
  name: "extract",
  syntax: "_ op[_]",
  implicit: ["STREAMELEM"],
  signature: ["stream(tuple) x attribute of type T -> T", "stream(T) -> T"],
  help: "The value in the first tuple, or the first value; undefined if the stream is empty.",
  example: ["intstream(4, 9) transformstream extract[Elem]", "4"],
  reads: "named",
  bind(call) {
    const [source, name] = call.arity(1, 2);
    const input = name ? source.stream() : source.values();
    const { dataType, index } = input.ofTuples ? name.attributeOf(input.schema) : input.schema.attributes[0];
    return { type: dataType.name, run: () => firstValue(input.open(), index, () => undefined) };
  },
});

const extractDef = operator({
  name: "extractDef",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x attribute of type T x T -> T",
  help: "The value in the first tuple, or the default if the stream is empty.",
  example: ["intstream(1, 0) transformstream extractDef[Elem, 7]", "7"],
  reads: "named",
  bind(call) {
    const [source, name, fallback] = call.arity(3);
    const input = source.tuples();
    const { dataType, index } = name.attributeOf(input.schema);
    const otherwise = fallback.value(dataType);
    return { type: dataType.name, run: () => firstValue(input.open(), index, otherwise) };
  },
});

const ATTRIBUTE_FOLD = {
  syntax: "_ op[_; fun; _]",
  implicit: ["AGGRTYPE", "AGGRTYPE"],
  signature: "stream(tuple) x attribute of type T x (T x T -> T) x T -> T",
  pulls: "all",
  reads: "named",
} as const;

function attributeFold(call: Call) {
  const [source, name, combining, last] = call.arity(4);
  const input = source.tuples();
  const { dataType, index } = name.attributeOf(input.schema);
  const fn = combining.function([dataType, dataType], dataType);
  return { type: dataType.name, values: () => valuesOf(input.open(), index), fn, given: last.value(dataType) };
}

const aggregateLeft = operator({
  ...ATTRIBUTE_FOLD,
  name: "aggregate",
  help: "Folds an attribute from the left, beginning with the last argument.",
  example: ["intstream(1, 3) transformstream aggregate[Elem; (. * 10) + ..; 9]", "9123"],
  bind(call) {
    const { type, values, fn, given } = attributeFold(call);
    return {
      type,
      run() {
        let state = given();
        for (const value of values()) state = fn.call(state, value);
        return state;
      },
    };
  },
});

const aggregateB = operator({
  ...ATTRIBUTE_FOLD,
  name: "aggregateB",
  help: "Combines an attribute's values pairwise in a balanced tree; the last argument is the result for an empty stream.",
  example: ["intstream(1, 4) transformstream aggregateB[Elem; . * ..; 0]", "24"],
  bind(call) {
    const { type, values, fn, given } = attributeFold(call);
    return { type, run: () => balancedFold(values(), (a, b) => fn.call(a, b), given) };
  },
});

/** Functions `tuple x state -> state` as the one function that `fold` wants. */
export function foldOfTuples(call: Call, tuple: Type, steps: readonly FunctionPlan[]): CompiledFunction {
  const { plans } = call;
  const types = [tuple, ...steps.map(({ body }) => body.type)];
  const all = plans.function(types, (row, ...states) =>
    plans.list(steps.map((step, k) => plans.inline(step, row, states[k]))),
  );
  return call.argumentFor(all).function(types);
}

const aggregateC = operator({
  name: "aggregateC",
  syntax: "_ op[_]",
  signature: "stream(tuple) x (tuple x T -> T) x T -> T",
  help: "Folds the tuples from the left, beginning with the last argument.",
  example: ["intstream(1, 4) transformstream aggregateC[fun(t: TUPLE, s: int) s * attr(t, Elem); 1]", "24"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, step, first] = call.arity(3);
    const input = source.tuples();
    const dataType = first.dataType();
    const fn = foldOfTuples(call, input.element, [step.function([input.element, dataType], dataType).plan]);
    const start = first.any();
    return { type: dataType.name, run: () => foldAll(input.open(), fn.fold([start()])) };
  },
});

export const foldOperators = [exist, extract, extractDef, aggregateLeft, aggregateB, aggregateC];
