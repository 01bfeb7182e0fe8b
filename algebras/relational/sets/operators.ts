import {
  allocate,
  type Batch,
  type Call,
  concatBatches,
  describeType,
  fieldsOf,
  isStream,
  type Operator,
  operator,
  rowComparator,
  type Stream,
  type StreamInput,
  Tuple,
  tupleWithin,
  withCursors,
} from "../../../core/index.ts";
import { bool } from "../../standard/index.ts";
import { firstOfRuns, nearlyEqual } from "../grouping/duplicates.ts";
import { type Part, type Wanted, type Zipped, zipSorted } from "./zip-sorted.ts";

function streamsOfOneType(call: Call): [StreamInput, StreamInput] {
  const [first, second] = call.arity(2);
  const inputs: [StreamInput, StreamInput] = [first.stream(), second.stream()];
  if (!second.is(first.type)) second.reject(describeType(first.type));
  return inputs;
}

/** Each merged row from the left side if it is there, else from the right. */
function* eitherSide(steps: Iterable<Zipped>): Stream {
  for (const { left, right } of steps) {
    if (!left || !right || !left.rows.includes(left.batch.length)) {
      const part = left ?? right;
      if (part) yield part.batch.select(part.rows);
      continue;
    }
    yield interleaved(left, right);
  }
}

function interleaved(left: Part, right: Part): Batch {
  const { length } = left.rows;
  const none = left.batch.length;
  // The rows taken from the left are listed from the front, those from the right from the back.
  const [taken, order] = [allocate.ints(length), allocate.ints(length)];
  let front = 0;
  let back = length;
  for (let at = 0; at < length; at++) {
    const isLeft = left.rows[at] !== none;
    order[at] = isLeft ? front++ : --back;
    taken[order[at]] = isLeft ? left.rows[at] : right.rows[at];
  }
  const parts = [left.batch.select(taken.subarray(0, front)), right.batch.select(taken.subarray(front))];
  return concatBatches(parts).select(order);
}

function setOperator(name: string, wanted: Wanted, help: string, rows: string): Operator {
  return operator({
    name,
    syntax: "_ _ op",
    signature: "stream(T) x stream(T) -> stream(T)",
    help,
    example: [`intstream(1, 2) intstream(2, 3) ${name} consume`, rows],
    bind(call) {
      const inputs = streamsOfOneType(call);
      const keys = inputs[0].schema.attributes;
      const [left, right] = inputs.map(({ ofTuples, open }) =>
        ofTuples ? () => firstOfRuns(open(), keys, false) : open,
      );
      const merging = inputs[0].ofTuples ? { ...wanted, reuseRight: false } : wanted;
      return {
        type: inputs[0].type,
        run: () => eitherSide(zipSorted(left, right, { left: keys, right: keys }, merging)),
      };
    },
  });
}

const DIFFERENCE: Wanted = { onlyLeft: true, reuseRight: true };

function sameElements(first: StreamInput, second: StreamInput): boolean {
  const { attributes } = first.schema;
  const [same] = withCursors(first.open, second.open, function* (left, right) {
    while (left.hasRow() && right.hasRow()) {
      const length = Math.min(left.batch.length - left.row, right.batch.length - right.row);
      const [a, b] = [left.take(left.row + length), right.take(right.row + length)];
      const compare = rowComparator(a, b, attributes);
      for (let row = 0; row < length; row++) {
        if (compare(row, row) !== 0 && !nearlyEqual(new Tuple(a, row), new Tuple(b, row), attributes))
          return yield false;
      }
    }
    yield !left.hasRow() && !right.hasRow();
  });
  return same;
}

export const setOperators = [
  operator({
    name: "concat",
    syntax: "_ _ op",
    signature: "stream(T) x stream(T) -> stream(T)",
    help: "The elements of the first stream, then those of the second.",
    example: ["intstream(1, 2) intstream(2, 3) concat consume", "((1) (2) (2) (3))"],
    pulls: "onDemand",
    reads: "named",
    keeps: { from: [0, 1], either: true },
    bind(call) {
      const inputs = streamsOfOneType(call);
      return {
        type: inputs[0].type,
        *run() {
          for (const input of inputs) yield* input.open();
        },
      };
    },
  }),
  setOperator(
    "mergeunion",
    { onlyLeft: true, both: true, onlyRight: true },
    "The union of two sorted streams. Tuples come once; of values, two equal heads give one.",
    "((1) (2) (3))",
  ),
  setOperator(
    "mergesec",
    { both: true },
    "The intersection of two sorted streams. Tuples come once; of values, two equal heads give one.",
    "((2))",
  ),
  setOperator(
    "mergediff",
    DIFFERENCE,
    "The elements of a sorted stream that are not in another. Tuples come once; values keep their duplicates.",
    "((1))",
  ),
  operator({
    name: "kmergediff",
    syntax: "_ _ op",
    signature: "stream(Tuple1) x stream(Tuple2) -> stream(Tuple1)",
    help: "The tuples of the first stream that match none of the second on its attributes, by which both are sorted.",
    example: ["intstream(1, 2) transformstream intstream(2, 3) transformstream kmergediff consume", "((1))"],
    reads: ({ args }, needed) => [...needed, ...(fieldsOf(tupleWithin(args[1].type)) ?? []).map(([name]) => name)],
    bind(call) {
      const [first, second] = call.arity(2);
      const [left, right] = [first.tuples(), second.tuples()];
      const leftKeys = right.schema.attributes.map(({ name, dataType }) => {
        const found = left.schema.find(name);
        if (found?.dataType === dataType) return found;
        return second.fail(`the first stream has no attribute ${name} of type ${dataType.name}`);
      });
      const keys = { left: leftKeys, right: right.schema.attributes };
      return { type: left.type, run: () => eitherSide(zipSorted(left.open, right.open, keys, DIFFERENCE)) };
    },
  }),
  operator({
    name: "=",
    signature: "stream(T) x stream(T) -> bool",
    help: "Whether two streams have the same elements in the same order; reals may differ by less than 1e-8.",
    example: ["intstream(1, 3) = intstream(1, 2)", "FALSE"],
    bind(call) {
      if (call.args.length !== 2 || !isStream(call.args[0].type)) return undefined;
      const inputs = streamsOfOneType(call);
      return { type: bool.name, run: () => sameElements(...inputs) };
    },
  }),
];
