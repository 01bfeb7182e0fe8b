import {
  Batch,
  type Binding,
  type Call,
  fieldsOf,
  mapComputing,
  type Operator,
  operator,
  paced,
  padding,
  type Stream,
  type StreamInput,
  sortStream,
  streamType,
  unwrap,
  withCursors,
  withPadding,
} from "../../../core/index.ts";
import { zipSorted } from "../sets/zip-sorted.ts";
import { ignoreTuning } from "../sorting/operators.ts";
import { EXAMPLE_INPUTS, inputsOf, keyPair, pairSchema } from "./inputs.ts";
import { loopJoin } from "./loop-join.ts";
import { innerMergeJoin, mergeJoin, type SortedInput } from "./merge-join.ts";
import { productOf, symmetricProduct } from "./product.ts";

const STREAMS = "stream(Tuple1) x stream(Tuple2)";
const PAIRS = "stream(Tuple1 + Tuple2)";
const example = (call: string, rows: string): Operator["example"] => [`${EXAMPLE_INPUTS} ${call} consume`, rows];

/** A join of two streams that ascend by one attribute each, or that it sorts by it first. */
function merging(
  heading: Pick<Operator, "name" | "aliases" | "help" | "example">,
  how: { sorts?: boolean; tuning?: boolean },
  merge: "inner" | ((call: Call, left: SortedInput, right: SortedInput) => Stream),
): Operator {
  return operator({
    ...heading,
    syntax: "_ _ op[_, _]",
    signature: `${STREAMS} x A x B${how.tuning ? " x int x ..." : ""} -> ${PAIRS}`,
    reads: "named",
    ...(how.sorts ? { pulls: "all" } : { needs: { order: [[2], [3]] }, ...(merge === "inner" && { pulls: "inStep" }) }),
    splits: { byKey: [[2], [3]] },
    ...(merge === "inner" && { keeps: { from: [0, 1] }, makes: { order: [2] } }),
    bind(call) {
      const [, , a, b, ...tuning] = call.arity(4, how.tuning ? Infinity : 4);
      ignoreTuning(tuning);
      const inputs = inputsOf(call);
      const [left, right] = keyPair(inputs[0], a, inputs[1], b).map(({ index }, side): SortedInput => {
        const { schema, open } = inputs[side];
        return {
          schema,
          key: index,
          open: how.sorts ? () => sortStream(call.context, schema, open(), [{ index }]) : open,
        };
      });
      const run =
        merge === "inner" ? innerMergeJoin(call, [left, right], how.sorts === true) : () => merge(call, left, right);
      return { type: streamType(pairSchema(call, ...inputs).type), run };
    },
  });
}

function* oneToOne(left: SortedInput, right: SortedInput): Stream {
  const keys = { left: [{ index: left.key }], right: [{ index: right.key }] };
  for (const step of zipSorted(left.open, right.open, keys, { onlyLeft: true, both: true, onlyRight: true })) {
    const [first, second] = [step.left, step.right].map((part, side) => {
      const { schema } = side === 0 ? left : right;
      return part ? withPadding(schema, part.batch).select(part.rows) : padding(schema, step.length);
    });
    yield first.beside(second);
  }
}

function sideBySide(left: StreamInput, right: StreamInput): Stream {
  return withCursors(left.open, right.open, function* (first, second) {
    while (first.hasRow() && second.hasRow()) {
      const length = Math.min(first.batch.length - first.row, second.batch.length - second.row);
      yield first.take(first.row + length).beside(second.take(second.row + length));
    }
  });
}

function bindLoop(call: Call, withOuter: boolean): Binding {
  const [source, argument] = call.arity(2);
  const outer = source.tuples();
  const fn = argument.function([outer.element]);
  const element = unwrap(fn.result, "stream");
  if (!element || !fieldsOf(element)) return call.argumentFor(fn.plan.body).reject("a stream of tuples");
  const schema = call.context.registry.schemaOf(element);
  return {
    type: withOuter ? streamType(pairSchema(call, outer, { schema }).type) : fn.result,
    run: () => loopJoin(outer.open(), fn, withOuter, call),
  };
}

const LOOP = { syntax: "_ op[fun]", implicit: ["TUPLE"], pulls: "onDemand", reads: "named" } as const;
const LOOP_INPUTS = ["intstream(1, 2) namedtransformstream[A]", "intstream(.A, 2) namedtransformstream[B]"];

/** The joins that promise an order. */
export const orderedJoinOperators = [
  operator({
    name: "product",
    syntax: "_ _ op",
    signature: `${STREAMS} -> ${PAIRS}`,
    help: "For each tuple of the first stream in order, all of the second in order.",
    example: example("product", "((1 2) (1 3) (2 2) (2 3))"),
    pulls: "onDemand",
    reads: "named",
    splits: { byRow: 0 },
    keeps: { from: [0, 1], order: true },
    bind(call) {
      call.arity(2);
      const [left, right] = inputsOf(call);
      return {
        type: streamType(pairSchema(call, left, right).type),
        run: productOf(call, left, right),
      };
    },
  }),
  operator({
    name: "symmproduct",
    syntax: "_ _ op",
    signature: `${STREAMS} -> ${PAIRS}`,
    help: "All pairs of tuples. It reads from each side in turn, and pairs a tuple with those read from the other side so far.",
    example: example("symmproduct", "((1 2) (1 3) (2 2) (2 3))"),
    reads: "named",
    keeps: { from: [0, 1] },
    bind(call) {
      call.arity(2);
      const [left, right] = inputsOf(call);
      return {
        type: streamType(pairSchema(call, left, right).type),
        run: () => paced(symmetricProduct(left.open, right.open), call.pace),
      };
    },
  }),
  operator({
    name: "symmproductextend",
    syntax: "_ _ op[funlist]",
    implicit: ["TUPLE", "TUPLE2"],
    signature: `${STREAMS} x (Name: Tuple1 x Tuple2 -> DATA, ...) -> stream(Tuple1 + Tuple2 + [Name: DATA, ...])`,
    help: "All pairs of tuples, with new attributes computed from both.",
    example: example("symmproductextend[C: .A * ..B]", "((1 2 2) (1 3 3) (2 2 4) (2 3 6))"),
    pulls: "onDemand",
    reads: "named",
    splits: { byRow: 0 },
    keeps: { from: [0, 1], order: true },
    bind(call) {
      const list = call.arity(3)[2];
      const [left, right] = inputsOf(call);
      const added = list
        .labelled()
        .map(({ name, value }) => ({ name, ...value.dataFunction([left.element, right.element]) }));
      const schema = call.schema([...left.schema.attributes, ...right.schema.attributes, ...added]);
      const width = left.schema.attributes.length;
      const functions = added.map(({ fn }) => fn);
      const halves = ({ length, vectors }: Batch): Batch[] =>
        [vectors.slice(0, width), vectors.slice(width)].map((half) => new Batch(length, half));
      const open = productOf(call, left, right);
      const pairs = () => paced(open(), call.pace);
      return {
        type: streamType(schema.type),
        run: () => mapComputing(pairs(), functions, (rows, columns) => rows.extended(columns), halves),
      };
    },
  }),
  operator({
    ...LOOP,
    name: "loopjoin",
    signature: `stream(Tuple1) x (Tuple1 -> stream(Tuple2)) -> ${PAIRS}`,
    help: "Joins each tuple with each tuple of the stream that the function gives for it.",
    example: [`${LOOP_INPUTS[0]} loopjoin[${LOOP_INPUTS[1]}] consume`, "((1 1) (1 2) (2 2))"],
    splits: { byRow: 0 },
    keeps: { order: true },
    bind: (call) => bindLoop(call, true),
  }),
  operator({
    ...LOOP,
    name: "loopsel",
    signature: "stream(Tuple1) x (Tuple1 -> stream(Tuple2)) -> stream(Tuple2)",
    help: "The streams that the function gives for the tuples, one after the other.",
    example: [`${LOOP_INPUTS[0]} loopsel[${LOOP_INPUTS[1]}] consume`, "((1) (2) (2))"],
    splits: { byRow: 0 },
    bind: (call) => bindLoop(call, false),
  }),
  merging(
    {
      name: "mergejoin",
      help: "Equijoin of streams that ascend by their keys; undefined keys match nothing.",
      example: example("mergejoin[A, B]", "((2 2))"),
    },
    {},
    "inner",
  ),
  merging(
    {
      name: "sortmergejoin",
      aliases: ["sortmergejoin_old"],
      help: "Sorts both streams by their keys, and joins them as mergejoin does.",
      example: example("sortmergejoin[A, B]", "((2 2))"),
    },
    { sorts: true },
    "inner",
  ),
  merging(
    {
      name: "sortmergejoinParam",
      help: "Like sortmergejoin; the tuning arguments are ignored.",
      example: example("sortmergejoinParam[A, B, 1024]", "((2 2))"),
    },
    { sorts: true, tuning: true },
    "inner",
  ),
  merging(
    {
      name: "smouterjoin",
      help: "Like sortmergejoin, and each tuple without a partner, padded with undefined values.",
      example: example("smouterjoin[A, B]", "((1 undefined) (2 2) (undefined 3))"),
    },
    { sorts: true },
    (call, left, right) => mergeJoin(call.context, left, right, true),
  ),
  merging(
    {
      name: "pMerge",
      help: "Merges streams that ascend by their keys, pairing equal keys one to one and padding all other tuples.",
      example: example("pMerge[A, B]", "((1 undefined) (2 2) (undefined 3))"),
    },
    {},
    (_, left, right) => oneToOne(left, right),
  ),
  operator({
    name: "obojoin",
    syntax: "_ _ op",
    signature: `${STREAMS} -> ${PAIRS}`,
    help: "Pairs the first tuples, the second tuples and so on, until a stream ends.",
    example: example("obojoin", "((1 2) (2 3))"),
    reads: "named",
    bind(call) {
      call.arity(2);
      const inputs = inputsOf(call);
      return { type: streamType(pairSchema(call, ...inputs).type), run: () => sideBySide(...inputs) };
    },
  }),
  operator({
    name: "obojoinD",
    syntax: "_ _ op[list]",
    signature: "stream(T) x stream(U) x (Name, ...) -> stream(Tuple)",
    help: "Like obojoin, with a name for each argument that is a stream of values.",
    example: ["intstream(1, 2) intstream(7, 9) obojoinD[A, B] consume", "((1 7) (2 8))"],
    reads: "named",
    bind(call) {
      const [first, second, list] = call.arity(3);
      const [left, right] = [first.stream(), second.stream()];
      const names = list.items().map((item) => item.name());
      const wanted = Number(!left.ofTuples) + Number(!right.ofTuples);
      if (names.length !== wanted) list.fail(`expected one name for each stream of values, which makes ${wanted}`);
      const attributes = [left, right].flatMap(({ ofTuples, schema }) =>
        ofTuples ? schema.attributes : { ...schema.attributes[0], name: names.shift() as string },
      );
      return { type: streamType(call.schema(attributes).type), run: () => sideBySide(left, right) };
    },
  }),
];
