import {
  type Argument,
  Batch,
  type Call,
  type Column,
  coalesced,
  columnOf,
  isPure,
  isStream,
  mapComputing,
  operator,
  type Stream,
  type StreamInput,
  streamType,
  type Type,
} from "../../core/index.ts";
import { elementAt } from "./elements.ts";

type Operand = Pick<StreamInput, "element" | "ofTuples" | "open">;

/** What a function gives for rows: a value each, or a stream each, in which case they follow one another. */
interface Mapping {
  readonly type: Type;
  /** `argumentsFor` gives a batch for each parameter. */
  over(rows: Stream, argumentsFor: (batch: Batch) => Batch[]): Stream;
}

const resultsAlone = ({ length }: Batch, columns: Column[]): Batch => Batch.ofColumns(length, columns);

function mappingOf(call: Call, argument: Argument, operands: readonly Operand[]): Mapping {
  const parameters = operands.map(({ element }) => element);
  const fn = argument.function(parameters);
  if (!isStream(fn.result)) {
    const { dataType } = argument.dataFunction(parameters);
    return {
      type: streamType(dataType.name),
      over: (rows, argumentsFor) => mapComputing(rows, [fn], resultsAlone, argumentsFor),
    };
  }
  function* flattened(batches: Batch[]): Stream {
    for (let row = 0; row < batches[0].length; row++) {
      yield* fn.call(...operands.map((operand, i) => elementAt(operand, batches[i], row))) as Stream;
    }
  }
  return {
    type: fn.result,
    *over(rows, argumentsFor) {
      for (const batch of rows) {
        const results = flattened(argumentsFor(batch));
        yield* call.pace === "full" && batch.length > 1 ? coalesced(results) : results;
      }
    },
  };
}

const use = operator({
  name: "use",
  syntax: "_ op[fun]",
  implicit: ["STREAMELEM"],
  signature: ["stream(T) x (T -> U) -> stream(U)", "stream(T) x (T -> stream(U)) -> stream(U)"],
  help: "The function's value for each element or tuple; if it gives streams, their elements.",
  example: ["intstream(1, 3) use[. * .] consume", "((1) (4) (9))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  bind(call) {
    const [source, fn] = call.arity(2);
    const input = source.stream();
    const { type, over } = mappingOf(call, fn, [input]);
    return { type, run: () => over(input.open(), (batch) => [batch]) };
  },
});

function streamOrValue(argument: Argument): Operand {
  if (isStream(argument.type)) return argument.stream();
  const dataType = argument.dataType();
  const value = argument.any();
  return { element: argument.type, ofTuples: false, open: () => [Batch.ofColumns(1, [columnOf(dataType, [value()])])] };
}

const use2 = operator({
  name: "use2",
  syntax: "_ _ op[fun]",
  implicit: ["STREAMELEM", "STREAMELEM2"],
  signature: "(T | stream(T)) x (U | stream(U)) x (T x U -> V | stream(V)) -> stream(V)",
  help: "Like use, for all pairs; the second stream starts afresh for each element of the first.",
  example: ["intstream(1, 2) intstream(3, 4) use2[. * ..] consume", "((3) (4) (6) (8))"],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [first, second, fn] = call.arity(3);
    if (!isStream(first.type) && !isStream(second.type)) second.fail("one of the two arguments must be a stream");
    const [outer, inner] = [first, second].map(streamOrValue);
    const { type, over } = mappingOf(call, fn, [outer, inner]);
    return {
      type,
      *run() {
        if (!isStream(second.type)) {
          const [single] = inner.open();
          return yield* over(outer.open(), (batch) => [batch, single.repeat(0, batch.length)]);
        }
        for (const rows of outer.open()) {
          for (let row = 0; row < rows.length; row++) {
            yield* over(inner.open(), (batch) => [rows.repeat(row, batch.length), batch]);
          }
        }
      },
    };
  },
});

const as = operator({
  name: "as",
  syntax: "_ op[fun]",
  implicit: ["STREAMELEM"],
  signature: "stream(tuple) x (tuple -> U) -> stream(U)",
  help: "The function's value for each tuple.",
  example: ["intstream(1, 2) transformstream as[.Elem + 10] consume", "((11) (12))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  bind(call) {
    const [source, argument] = call.arity(2);
    const input = source.tuples();
    const { fn, dataType } = argument.dataFunction([input.element]);
    return { type: streamType(dataType.name), run: () => mapComputing(input.open(), [fn], resultsAlone) };
  },
});

const ts = operator({
  name: "ts",
  syntax: "_ op[funlist]",
  implicit: ["STREAMELEM"],
  signature: "stream(T) x (Name: T -> U)+ -> stream(tuple)",
  help: "A tuple of the listed attributes for each value.",
  example: ["intstream(1, 2) ts[N: ., Half: . / 2] consume", "((1 0.5) (2 1.0))"],
  pulls: "onDemand",
  splits: { byRow: 0 },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.values();
    const attributes = list.labelled().map(({ name, value }) => ({ name, ...value.dataFunction([input.element]) }));
    const makers = attributes.map(({ name, fn }) => (call.needs(name) || !isPure(fn.plan) ? fn : undefined));
    return {
      type: streamType(call.schema(attributes).type),
      run: () => mapComputing(input.open(), makers, resultsAlone),
    };
  },
});

export const mappingOperators = [use, use2, as, ts];
