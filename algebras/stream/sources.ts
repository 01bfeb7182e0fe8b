import {
  allocate,
  BATCH_ROWS,
  Batch,
  fieldsOf,
  isStream,
  NumberColumn,
  operator,
  rowRange,
  type Stream,
  scalar,
  streamOf,
  streamOfValues,
  streamType,
  type Tuple,
} from "../../core/index.ts";
import { int, real } from "../standard/index.ts";

function intColumn(first: number, length: number): NumberColumn {
  if (Math.abs(first) + length <= 0x7fffffff) return new NumberColumn("int", rowRange(first, first + length));
  const data = allocate.doubles(length);
  for (let row = 0; row < length; row++) data[row] = first + row;
  return new NumberColumn("int", data);
}

export const intBatch = (first: number, length: number): Batch => Batch.ofColumns(length, [intColumn(first, length)]);

const intstream = operator({
  name: "intstream",
  signature: "int x int -> stream(int)",
  help: "The ints from the first to the second, inclusive.",
  example: ["intstream(3, 7) count", "5"],
  bind(call) {
    const [from, to] = call.arity(2).map((bound) => bound.value(int));
    return {
      type: streamType(int.name),
      *run(): Stream {
        const [first, last] = [from(), to()];
        if (first === undefined || last === undefined) return;
        for (let next = first; next <= last; next += BATCH_ROWS)
          yield intBatch(next, Math.min(last - next + 1, BATCH_ROWS));
      },
    };
  },
});

const realstream = scalar({
  name: "realstream",
  help: "The reals from the first to the second in steps of the third, which may be negative.",
  example: ["realstream(0.0, 1.0, 0.25) count", "5"],
  args: [real, real, real],
  result: streamOf(real),
  *run(first, last, step) {
    const within = (value: number) => (step > 0 ? value <= last : step < 0 && value >= last);
    for (let i = 1, value = first; within(value); value = first + i++ * step) yield value;
  },
});

const feed = operator({
  name: "feed",
  syntax: "_ op",
  signature: ["T -> stream(T)", "tuple -> stream(tuple)", "stream(T) -> stream(T)"],
  help: "A stream of the one value or tuple. A stream stays as it is.",
  example: ["7 feed count", "1"],
  pulls: "onDemand",
  reads: "named",
  keeps: { everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const [source] = call.arity(1);
    if (isStream(source.type)) return { type: source.type, run: source.any() };
    const dataType = call.context.registry.dataType(source.type);
    if (!dataType && !fieldsOf(source.type)) return undefined;
    const value = source.any();
    const ofTuple = ({ batch, row }: Tuple): Stream => [batch.slice(row, row + 1)];
    return {
      type: streamType(source.type),
      run: () => (dataType ? streamOfValues(dataType, [value()]) : ofTuple(value() as Tuple)),
    };
  },
});

export const sourceOperators = [intstream, realstream, feed];
