import { type Batch, mapBatches, operator, type Stream, Tuple } from "../../../core/index.ts";
import { bool, int } from "../../standard/index.ts";

/** The given rows, which are distinct and ascending; the batch itself if that is all of them. */
export const keepRows = (batch: Batch, rows: Int32Array): Batch =>
  rows.length === batch.length ? batch : batch.select(rows);

/** The rows for which `test` holds; it is asked in order. */
export function keepWhere(batch: Batch, test: (row: number) => boolean): Batch {
  const rows: number[] = [];
  for (let row = 0; row < batch.length; row++) if (test(row)) rows.push(row);
  return keepRows(batch, Int32Array.from(rows));
}

/**
 * Asks `step` about each tuple in order, and has `assemble` make a batch from the answers. The tuples before one
 * that fails are still delivered, as the consumer may never ask for more.
 */
export function* tupleByTuple<T>(
  stream: Stream,
  step: (tuple: Tuple) => T,
  assemble: (batch: Batch, answers: T[]) => Batch,
): Stream {
  for (const batch of stream) {
    const answers: T[] = [];
    try {
      for (let row = 0; row < batch.length; row++) answers.push(step(new Tuple(batch, row)));
    } catch (error) {
      yield assemble(batch.slice(0, answers.length), answers);
      throw error;
    }
    yield assemble(batch, answers);
  }
}

const passing = (stream: Stream, test: (tuple: Tuple) => boolean): Stream =>
  tupleByTuple(stream, test, (batch, passes) => keepWhere(batch, (row) => passes[row]));

const filter = operator({
  name: "filter",
  syntax: "_ op[fun]",
  implicit: ["STREAMELEM"],
  signature: "stream(T) x (T -> bool) -> stream(T)",
  help: "The elements for which the predicate is TRUE.",
  example: ["intstream(1, 9) filter[. > 6] count", "3"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  keeps: { order: true },
  bind(call) {
    const [source, predicate] = call.arity(2);
    const input = source.stream();
    const test = predicate.function([input.element], bool);
    return { type: input.type, run: () => mapBatches(input.open(), (batch) => keepRows(batch, test.select(batch))) };
  },
});

const cancel = operator({
  name: "cancel",
  syntax: "_ op[fun]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x (tuple -> bool) -> stream(tuple)",
  help: "The tuples before the first one for which the predicate is TRUE.",
  example: ["intstream(1, 9) transformstream cancel[.Elem = 4] count", "3"],
  reads: "named",
  keeps: { order: true },
  bind(call) {
    const [source, predicate] = call.arity(2);
    const input = source.tuples();
    const stops = predicate.function([input.element], bool);
    return {
      type: input.type,
      *run() {
        for (const batch of input.open()) {
          // Row by row, since no row after the one that stops the stream may be tested.
          let row = 0;
          while (row < batch.length && stops.call(new Tuple(batch, row)) !== true) row++;
          yield batch.slice(0, row);
          if (row < batch.length) return;
        }
      },
    };
  },
});

const reduce = operator({
  name: "reduce",
  syntax: "_ op[fun, _]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x (tuple -> bool) x int -> stream(tuple)",
  help: "Passes the tuples that fail the predicate, and every n-th of those that satisfy it.",
  example: ["intstream(1, 9) transformstream reduce[.Elem > 3, 3] count", "5"],
  pulls: "onDemand",
  reads: "named",
  keeps: { order: true },
  bind(call) {
    const [source, predicate, every] = call.arity(3);
    const input = source.tuples();
    const test = predicate.function([input.element], bool);
    const step = every.value(int);
    return {
      type: input.type,
      run() {
        const n = Math.max(step() ?? 1, 1);
        let satisfied = 0;
        return passing(input.open(), (tuple) => test.call(tuple) !== true || ++satisfied % n === 0);
      },
    };
  },
});

const pfilter = operator({
  name: "pfilter",
  syntax: "_ op[fun]",
  implicit: ["TUPLE", "TUPLE"],
  signature: "stream(tuple) x (tuple x tuple -> bool) -> stream(tuple)",
  help: "Passes the first tuple, then each for which the predicate holds between it and the last one passed.",
  example: ["intstream(1, 9) transformstream pfilter[.Elem > (..Elem + 2)] count", "3"],
  pulls: "onDemand",
  reads: "named",
  keeps: { order: true },
  bind(call) {
    const [source, predicate] = call.arity(2);
    const input = source.tuples();
    const test = predicate.function([input.element, input.element], bool);
    return {
      type: input.type,
      run() {
        let last: Tuple | undefined;
        return passing(input.open(), (tuple) => {
          if (last && test.call(tuple, last) !== true) return false;
          last = tuple;
          return true;
        });
      },
    };
  },
});

export const filterOperators = [filter, cancel, reduce, pfilter];
