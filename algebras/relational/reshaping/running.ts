import {
  type AttributeSpec,
  Batch,
  type Binding,
  type Call,
  columnOf,
  concatBatches,
  type DataType,
  operator,
  Schema,
  type Stream,
  type StreamInput,
  streamType,
  Tuple,
} from "../../../core/index.ts";
import { bool, checkedInt, int, longint } from "../../standard/index.ts";
import { tupleByTuple } from "../selecting/filters.ts";

const appending = (stream: Stream, added: Schema, valuesFor: (tuple: Tuple) => unknown[]): Stream =>
  tupleByTuple(stream, valuesFor, (batch, rows) => batch.beside(Batch.ofRows(added, rows)));

/** Appends attributes whose values depend on the tuples before. `start` makes the function that is asked in order. */
function running(
  call: Call,
  input: StreamInput,
  added: AttributeSpec[],
  start: () => (tuple: Tuple) => unknown[],
): Binding {
  const addedSchema = new Schema(added);
  return {
    type: streamType(call.schema([...input.schema.attributes, ...added]).type),
    run: () => appending(input.open(), addedSchema, start()),
  };
}

const addcounter = operator({
  name: "addcounter",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x name x (int | longint) -> stream(tuple)",
  help: "Appends a counter that starts at the given value.",
  example: ["intstream(7, 8) transformstream addcounter[No, 1] consume", "((7 1) (8 2))"],
  pulls: "onDemand",
  reads: "named",
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const [source, name, first] = call.arity(3);
    const input = source.tuples();
    const dataType = (first.is(longint) ? longint : int) as DataType<number | bigint>;
    const start = first.value(dataType);
    return {
      type: streamType(call.schema([...input.schema.attributes, { name: name.name(), dataType }]).type),
      *run() {
        let next = start();
        for (const batch of input.open()) {
          const values = new Array<unknown>(batch.length);
          for (let row = 0; row < values.length; row++) values[row] = next === undefined ? undefined : next++;
          if (dataType === int && next !== undefined) checkedInt(values[values.length - 1] as number);
          yield batch.extended([columnOf(dataType, values)]);
        }
      },
    };
  },
});

const addModCounter = operator({
  name: "addModCounter",
  syntax: "_ op[_, _, fun, fun]",
  implicit: ["TUPLE", "int"],
  signature: "stream(tuple) x name x int x (tuple x int -> bool) x (tuple x int -> int) -> stream(tuple)",
  help: "Appends a counter that is set to the second function wherever the first holds.",
  example: ["intstream(1, 3) transformstream addModCounter[No, 0, .. = 2, 0] consume", "((1 0) (2 1) (3 0))"],
  pulls: "onDemand",
  reads: "named",
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const [source, name, first, condition, replacement] = call.arity(5);
    const input = source.tuples();
    const start = first.value(int);
    const resets = condition.function([input.element, int], bool);
    const resetTo = replacement.function([input.element, int], int);
    return running(call, input, [{ name: name.name(), dataType: int }], () => {
      let counter = start();
      return (tuple) => {
        if (resets.call(tuple, counter) === true)
          counter = (resetTo.call(tuple, counter) as number | undefined) ?? start();
        return [counter === undefined ? undefined : checkedInt(counter++)];
      };
    });
  },
});

const extendAggr = operator({
  name: "extend_aggr",
  syntax: "_ op[list; funlist]",
  signature: "stream(tuple) x (attribute [, bool attribute]) x (Name: T x T -> T, ...) -> stream(tuple)",
  help: "Appends running folds of an attribute, which start again where the second attribute is TRUE.",
  example: [
    "intstream(1, 3) transformstream extend_aggr[Elem; Sum: fun(a: int, b: int) a + b] consume",
    "((1 1) (2 3) (3 6))",
  ],
  pulls: "onDemand",
  reads: "named",
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const [folded, reset, ...surplus] = names.items().map((name) => name.attributeOf(input.schema));
    if (!folded || surplus.length > 0 || (reset && reset.dataType !== bool)) {
      names.fail("expected an attribute, and optionally a bool attribute after it");
    }
    const { dataType } = folded;
    const folds = list
      .labelled()
      .map(({ name, value }) => ({ name, dataType, fn: value.function([dataType, dataType], dataType) }));
    return running(call, input, folds, () => {
      let states: unknown[] | undefined;
      return (tuple) => {
        const value = tuple.get(folded.index);
        const before = reset && tuple.get(reset.index) === true ? undefined : states;
        states = folds.map(({ fn }, i) => (before ? fn.call(before[i], value) : value));
        return states;
      };
    });
  },
});

function neighbourFunctions(call: Call) {
  const [source, list] = call.arity(2);
  const input = source.tuples();
  const added = list.labelled().map(({ name, label, value, extra }) => {
    const { fn, dataType } = value.dataFunction([input.element, input.element]);
    const atTheEnd = (extra ?? label.fail(`expected :: and a default after the function of ${name}`)).value(dataType);
    return { name, dataType, fn, atTheEnd };
  });
  const valuesFor = (tuple: Tuple, neighbour: Tuple | undefined): unknown[] =>
    added.map(({ fn, atTheEnd }) => (neighbour ? fn.call(tuple, neighbour) : atTheEnd()));
  return { input, added, valuesFor };
}

const NEIGHBOUR_OPERATOR = {
  syntax: "_ op[funlist]",
  implicit: ["TUPLE", "TUPLE"],
  signature: "stream(tuple) x (Name: tuple x tuple -> T :: T, ...) -> stream(tuple)",
  pulls: "onDemand",
  reads: "named",
  keeps: { everyTuple: true, order: true },
} as const;

const extendLast = operator({
  ...NEIGHBOUR_OPERATOR,
  name: "extend_last",
  help: "Appends functions of the tuple and the one before it; the first tuple gets the values after ::.",
  example: ["intstream(1, 2) transformstream extend_last[Before: ..Elem :: 0] consume", "((1 0) (2 1))"],
  bind(call) {
    const { input, added, valuesFor } = neighbourFunctions(call);
    return running(call, input, added, () => {
      let previous: Tuple | undefined;
      return (tuple) => {
        const values = valuesFor(tuple, previous);
        previous = tuple;
        return values;
      };
    });
  },
});

const extendNext = operator({
  ...NEIGHBOUR_OPERATOR,
  name: "extend_next",
  help: "Appends functions of the tuple and the one after it; the last tuple gets the values after ::.",
  example: ["intstream(1, 2) transformstream extend_next[After: ..Elem :: 0] consume", "((1 2) (2 0))"],
  bind(call) {
    const { input, added, valuesFor } = neighbourFunctions(call);
    const addedSchema = new Schema(added);
    return {
      type: streamType(call.schema([...input.schema.attributes, ...added]).type),
      *run() {
        let waiting: Batch | undefined;
        for (const arrived of input.open()) {
          const batch = waiting ? concatBatches([waiting, arrived]) : arrived;
          const ready = batch.length - 1;
          waiting = batch.slice(ready, batch.length);
          yield* appending([batch.slice(0, ready)], addedSchema, (tuple) =>
            valuesFor(tuple, new Tuple(batch, tuple.row + 1)),
          );
        }
        if (waiting) yield* appending([waiting], addedSchema, (tuple) => valuesFor(tuple, undefined));
      },
    };
  },
});

export const runningOperators = [addcounter, addModCounter, extendAggr, extendLast, extendNext];
