import {
  type Argument,
  allocate,
  BATCH_BYTES,
  BATCH_ROWS,
  type Batch,
  type Binding,
  type Call,
  type CompiledFunction,
  columnOf,
  concatBatches,
  type DataType,
  isPure,
  loadedWeightOf,
  operator,
  Schema,
  type Stream,
  type StreamInput,
  streamOfRows,
  streamType,
  Tuple,
  tuplesOf,
  valuesOf,
  weigherOf,
} from "../../../core/index.ts";
import { positionsOf } from "./attributes.ts";

/** Each row of `outer` beside each element of the stream that the function gives for the same row of `tuples`. */
function* withInnerStreams(tuples: Batch, outer: Batch, fn: CompiledFunction, leastRows: number): Stream {
  let pieces: Batch[] = [];
  let rows: number[] = [];
  let bytes = 0;
  const flush = (): Batch => {
    const joined = outer.select(Int32Array.from(rows)).beside(pieces.length === 1 ? pieces[0] : concatBatches(pieces));
    [pieces, rows, bytes] = [[], [], 0];
    return joined;
  };
  for (let row = 0; row < tuples.length; row++) {
    for (const piece of fn.call(new Tuple(tuples, row)) as Stream) {
      pieces.push(piece);
      for (let i = 0; i < piece.length; i++) rows.push(row);
      bytes += loadedWeightOf(piece);
      if (rows.length >= leastRows || bytes >= BATCH_BYTES) yield flush();
    }
  }
  if (rows.length > 0) yield flush();
}

/** The operands are computed for this many tuples at a time; they may be large values. */
const OPERAND_ROWS = 256;

/** Does the same for a function that is one operator on plain operands, without a stream per tuple. */
function elementwise(call: Call, { plan }: CompiledFunction, input: StreamInput, dataType: DataType) {
  const { body } = plan;
  if (body.kind !== "call" || !isPure(body) || call.context.registry.isPlugIn(body.operator)) return undefined;
  const elements = "run" in body.binding && body.binding.elements;
  if (!elements || call.pace !== "full") return undefined;
  const operands = body.args.map((operand) => {
    const fn = call.plans.function([input.element], (tuple) => call.plans.inline({ ...plan, body: operand }, tuple));
    return call.argumentFor(fn).function([input.element]);
  });
  const weigh = weigherOf(dataType);
  return function* (tuples: Batch, outer: Batch): Stream {
    const rows: number[] = [];
    const values: unknown[] = [];
    let bytes = 0;
    const flush = () => outer.select(allocate.intsOf(rows.splice(0))).extended([columnOf(dataType, values.splice(0))]);
    for (let start = 0; start < tuples.length; start += OPERAND_ROWS) {
      const part = tuples.slice(start, start + OPERAND_ROWS);
      const vectors = operands.map((operand) => operand.vector(part));
      for (let row = 0; row < part.length; row++) {
        for (const value of elements(vectors.map((vector) => vector.get(row)))) {
          if (weigh) bytes = (values.length > 0 ? bytes : 0) + weigh(value);
          values.push(value);
          if (rows.push(start + row) === BATCH_ROWS || bytes >= BATCH_BYTES) yield flush();
        }
      }
      call.context.checkCancelled();
    }
    if (rows.length > 0) yield flush();
  };
}

function streamFunction(
  call: Call,
  argument: Argument,
  input: StreamInput,
): { fn: CompiledFunction; dataType: DataType } {
  const fn = argument.function([input.element]);
  return { fn, dataType: call.argumentFor(fn.plan.body).values().dataType };
}

function extendingByStream(call: Call, input: StreamInput, kept: readonly number[], list: Argument): Binding {
  const [only, ...others] = list.labelled();
  if (!only || others.length > 0) list.fail("expected exactly one function");
  const { fn, dataType } = streamFunction(call, only.value, input);
  const schema = call.schema([
    ...kept.map((position) => input.schema.attributes[position]),
    { name: only.name, dataType },
  ]);
  const leastRows = call.pace === "full" ? BATCH_ROWS / 2 : 1;
  const extend =
    elementwise(call, fn, input, dataType) ??
    ((tuples: Batch, outer: Batch) => withInnerStreams(tuples, outer, fn, leastRows));
  return {
    type: streamType(schema.type),
    *run() {
      for (const batch of input.open()) yield* extend(batch, batch.pick(kept));
    },
  };
}

const extendstream = operator({
  name: "extendstream",
  syntax: "_ op[funlist]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x (Name: tuple -> stream(T)) -> stream(tuple)",
  help: "One copy of the tuple for each element of its stream, with the element appended.",
  example: ["intstream(1, 2) transformstream extendstream[I: intstream(1, .Elem)] consume", "((1 1) (2 1) (2 2))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  keeps: { order: true },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    return extendingByStream(
      call,
      input,
      input.schema.attributes.map(({ index }) => index),
      list,
    );
  },
});

const projectextendstream = operator({
  name: "projectextendstream",
  syntax: "_ op[list; funlist]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x attributes x (Name: tuple -> stream(T)) -> stream(tuple)",
  help: "Like extendstream, keeping only the listed attributes.",
  example: ["intstream(1, 2) transformstream projectextendstream[; I: intstream(1, .Elem)] consume", "((1) (1) (2))"],
  pulls: "onDemand",
  reads: (_, needed) => needed,
  splits: { byRow: 0 },
  keeps: { only: 1, order: true },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    return extendingByStream(call, input, positionsOf(names, input.schema), list);
  },
});

const extendX = operator({
  name: "extendX",
  syntax: "_ op[list; fun; _]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x names x (tuple -> stream(T)) x T -> stream(tuple)",
  help: "Appends the first elements of each tuple's stream as attributes; missing ones get the default.",
  example: ["intstream(1, 2) transformstream extendX[A, B; intstream(1, .Elem); 0] consume", "((1 1 0) (2 1 2))"],
  reads: "named",
  splits: { byRow: 0 },
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const [source, names, elements, fallback] = call.arity(4);
    const input = source.tuples();
    const { fn, dataType } = streamFunction(call, elements, input);
    const defaultValue = fallback.value(dataType);
    const added = new Schema(names.items().map((name) => ({ name: name.name(), dataType })));
    const count = added.attributes.length;
    if (count === 0) names.fail("expected at least one name");
    const firstElements = (tuple: Tuple): unknown[] => {
      const values: unknown[] = [];
      for (const value of valuesOf(fn.call(tuple) as Stream)) if (values.push(value) === count) break;
      while (values.length < count) values.push(defaultValue());
      return values;
    };
    function* extended(batch: Batch): Stream {
      function* rows(): Generator<unknown[]> {
        for (const tuple of tuplesOf([batch])) yield firstElements(tuple);
      }
      let start = 0;
      for (const piece of streamOfRows(added, rows(), call.pace)) {
        yield batch.slice(start, start + piece.length).beside(piece);
        start += piece.length;
      }
    }
    return {
      type: streamType(call.schema([...input.schema.attributes, ...added.attributes]).type),
      *run() {
        for (const batch of input.open()) yield* extended(batch);
      },
    };
  },
});

export const extendStreamOperators = [extendstream, projectextendstream, extendX];
