import {
  allocate,
  Batch,
  compareValues,
  type DataType,
  describeType,
  operator,
  rowRange,
  type Stream,
  streamOfValues,
  valuesOf,
} from "../../core/index.ts";
import { bool, int, randomness } from "../standard/index.ts";

/** The batch and row of element n, from 1. Reads no further. */
function seek(stream: Stream, n: number): [batch: Batch, row: number] | undefined {
  let left = n;
  for (const batch of stream) {
    if (left <= batch.length) return [batch, left - 1];
    left -= batch.length;
  }
  return undefined;
}

const xth = operator({
  name: "xth",
  syntax: "_ op[_]",
  signature: "stream(T) x int -> T",
  help: "Element n, from 1; undefined if there is none.",
  example: ["intstream(5, 9) xth[2]", "6"],
  bind(call) {
    const [source, position] = call.arity(2);
    const { element, open } = source.values();
    const wanted = position.value(int);
    return {
      type: element,
      run() {
        const n = wanted() ?? 0;
        const found = n > 0 ? seek(open(), n) : undefined;
        return found?.[0].vectors[0].get(found[1]);
      },
    };
  },
});

const ensure = operator({
  name: "ensure",
  syntax: "_ op[_]",
  signature: "stream(T) x int -> bool",
  help: "Whether there are at least n elements or tuples.",
  example: ["intstream(1, 3) ensure[4]", "FALSE"],
  reads: "named",
  bind(call) {
    const [source, count] = call.arity(2);
    const { open } = source.stream();
    const wanted = count.value(int);
    return {
      type: bool.name,
      run() {
        const n = wanted();
        return n === undefined ? undefined : n <= 0 || seek(open(), n) !== undefined;
      },
    };
  },
});

const contains = operator({
  name: "contains",
  signature: "stream(T) x T -> bool",
  help: "Whether an element equals the value; undefined equals undefined.",
  example: ["intstream(1, 3) contains 4", "FALSE"],
  bind(call) {
    const [source, element] = call.arity(2);
    const { dataType, open } = source.values();
    const wanted = element.value(dataType);
    return {
      type: bool.name,
      run() {
        const value = wanted();
        for (const each of valuesOf(open())) if (compareValues(dataType, each, value) === 0) return true;
        return false;
      },
    };
  },
});

/**
 * Reservoir sampling that passes on every row that enters the reservoir, instead of holding it.
 * `reservoir` ends up with the numbers, among the rows passed on, of those that stayed.
 */
function* candidates(stream: Stream, size: number, below: (bound: number) => number, reservoir: number[]): Stream {
  let seen = 0;
  let passed = 0;
  for (const batch of stream) {
    const rows: number[] = [];
    for (let row = 0; row < batch.length; row++) {
      const slot = seen++ < size ? reservoir.length : below(seen);
      if (slot >= size) continue;
      reservoir[slot] = passed++;
      rows.push(row);
    }
    if (rows.length > 0) yield batch.select(Int32Array.from(rows));
  }
}

const some = operator({
  name: "some",
  syntax: "_ op[_]",
  signature: "stream(T) x int -> stream(T)",
  help: "A random sample of n elements or tuples, in their order; all if there are fewer.",
  example: ["intstream(1, 100) some[5] count", "5"],
  volatile: true,
  pulls: "all",
  bind(call) {
    const [source, count] = call.arity(2);
    const { type, schema, open } = source.stream();
    const wanted = count.value(int);
    const random = call.context.use(randomness);
    return {
      type,
      *run() {
        const size = wanted() ?? 0;
        if (size <= 0) return;
        const reservoir: number[] = [];
        const table = call.context.store.table(
          schema,
          candidates(open(), size, (bound) => random.below(bound), reservoir),
        );
        const stayed = allocate.bytes(table.rowCount);
        for (const number of reservoir) stayed[number] = 1;
        let first = 0;
        for (const { length, vectors } of table.scan()) {
          yield new Batch(length, vectors).select(rowRange(0, length).filter((row) => stayed[first + row]));
          first += length;
        }
      },
    };
  },
});

function* merged(dataType: DataType, first: Stream, second: Stream): Generator<unknown> {
  const others = valuesOf(second);
  try {
    let other = others.next();
    for (const value of valuesOf(first)) {
      for (; !other.done && compareValues(dataType, other.value, value) < 0; other = others.next()) yield other.value;
      yield value;
    }
    for (; !other.done; other = others.next()) yield other.value;
  } finally {
    others.return(undefined);
  }
}

const mergeattrstreams = operator({
  name: "mergeattrstreams",
  syntax: "_ _ op",
  signature: "stream(T) x stream(T) -> stream(T)",
  help: "Merges two ascending streams of values, keeping all elements.",
  example: ["intstream(1, 2) intstream(2, 3) mergeattrstreams consume", "((1) (2) (2) (3))"],
  pulls: "onDemand",
  bind(call) {
    const [first, second] = call.arity(2);
    const { type, dataType, open } = first.values();
    const other = second.is(type) ? second.stream() : second.reject(describeType(type));
    return { type, run: () => streamOfValues(dataType, merged(dataType, open(), other.open()), call.pace) };
  },
});

export const selectionOperators = [xth, ensure, contains, some, mergeattrstreams];
