// The k nearest neighbours. The index lists candidates by a lower bound on their distance, and the caller's own function
// measures them, a batch at a time. A row is done when its k-th is nearer than any that has not been listed.

import {
  Allowance,
  allocate,
  Backlog,
  type Batch,
  broadcastJoin,
  type Call,
  type Cursor,
  isPure,
  Load,
  NumberColumn,
  operator,
  type Pairing,
  Schema,
  type Stream,
  sortStream,
  streamType,
  withCursors,
} from "../../core/index.ts";
import { inputsOf, pairSchema } from "../relational/index.ts";
import { bool, int, real } from "../standard/index.ts";
import { EXAMPLE_POINTS, PLACES } from "./near-joins.ts";
import { INDEX_BYTES_PER_ROW } from "./near-search.ts";
import { type Neighbours, neighbourFinder, type Question } from "./neighbours.ts";
import { placesIn, withReach } from "./places.ts";

const pairsOf = (probe: Batch, built: Batch, { own, partners }: Neighbours): Batch =>
  probe.select(allocate.intsOf(own)).beside(built.select(allocate.intsOf(partners)));

function paired(question: Question, built: Batch): (rows: Stream) => Stream {
  const find = neighbourFinder(question, built);
  return function* (rows) {
    for (const batch of rows) for (const found of find(batch)) yield pairsOf(batch, built, found);
  };
}

/** The neighbours in each part of the second input that fits, with the number of the row and their distance. */
function* partByPart(question: Question, first: Backlog, part: Load, second: Cursor): Stream {
  for (; part.rowCount > 0; fill(part, second)) {
    const built = part.whole();
    const find = neighbourFinder(question, built);
    let before = 0;
    for (const batch of first.read()) {
      for (const found of find(batch)) {
        const numbers = new NumberColumn(
          "int",
          Float64Array.from(found.own, (row) => before + row),
        );
        yield pairsOf(batch, built, found).extended([
          numbers,
          new NumberColumn("real", Float64Array.from(found.distances)),
        ]);
      }
      before += batch.length;
    }
    part.allowance.release();
  }
}

function fill(part: Load, rows: Cursor): void {
  while (rows.hasRow() && part.add(rows.take()));
}

/** Of rows that are sorted by the number in that attribute, the first `count` with each number. */
function* firstOfEach(rows: Stream, attribute: number, count: number): Stream {
  let [number, seen]: [unknown, number] = [undefined, 0];
  for (const batch of rows) {
    const kept: number[] = [];
    for (let row = 0; row < batch.length; row++) {
      const own = batch.vectors[attribute].get(row);
      [number, seen] = [own, own === number ? seen + 1 : 1];
      if (seen <= count) kept.push(row);
    }
    if (kept.length > 0)
      yield batch.select(allocate.intsOf(kept)).pick(Array.from({ length: attribute }, (_, at) => at));
  }
}

function* alone(question: Question, schemas: readonly Schema[], left: Cursor, right: Cursor): Stream {
  const { context } = question;
  const part = new Load(new Allowance(context), INDEX_BYTES_PER_ROW);
  const first = new Backlog(context, schemas[0]);
  try {
    fill(part, right);
    if (part.rowCount === 0) return;
    if (!right.hasRow()) return yield* paired(question, part.whole())(left.rest([]));
    first.addAll(left.rest([]));
    const attributes = schemas.flatMap((schema) => schema.attributes);
    const ranked = new Schema([...attributes, { name: "#row", dataType: int }, { name: "#distance", dataType: real }]);
    const keys = [0, 1].map((at) => ({ index: attributes.length + at, descending: false }));
    const sorted = sortStream(context, ranked, partByPart(question, first, part, right), keys);
    yield* firstOfEach(sorted, attributes.length, question.count() ?? 0);
  } finally {
    part.allowance.release();
    first.remove();
  }
}

const ARGUMENTS = `stream(Tuple1) x stream(Tuple2) x ${PLACES} x (k [, distance]) x ([geoid] [, lag]) x (Tuple1 x Tuple2 -> real) x (Tuple1 x Tuple2 -> bool)`;

function questionOf(call: Call) {
  const [, , a, b, list, options, measure, predicate] = call.args;
  const inputs = inputsOf(call);
  const [schemas, tuples] = [inputs.map(({ schema }) => schema), inputs.map(({ element }) => element)];
  const [count = list.fail("expected the number of neighbours"), distance, surplus] = list.items();
  surplus?.fail("expected only the number of neighbours and their greatest distance here");
  const question: Question = {
    context: call.context,
    ...withReach(placesIn([a, b], schemas), schemas.slice(0, 1), distance, options.items()),
    count: count.value(int),
    measure: measure.function(tuples, real),
    predicate: predicate.function(tuples, bool),
  };
  return { question, inputs, schemas };
}

const nearestjoin = operator({
  name: "nearestjoin",
  syntax: "_ _ op[list; list; list; list; fun; fun]",
  implicit: ["TUPLE", "TUPLE2"],
  signature: `${ARGUMENTS} -> stream(Tuple1 + Tuple2)`,
  help: "Pairs each tuple of the first stream with the k nearest of the second that satisfy the predicate, the nearest first.",
  example: [
    `${EXAMPLE_POINTS} nearestjoin[A; B; 1; ; distance(.A, ..B); TRUE] project[B] consume`,
    "(((2.5 0.0)) ((2.5 0.0)))",
  ],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  keeps: { from: [0, 1], order: true },
  bind(call) {
    call.arity(8);
    const { context } = call;
    const { question, inputs, schemas } = questionOf(call);
    const join = {
      inputs: [inputs[0].open, inputs[1].open] as const,
      pairing: call.portable<Pairing>((whole) => paired(question, whole)),
      choose: () => 1,
      otherwise: (left: () => Stream, right: () => Stream) =>
        withCursors(left, right, (...both) => alone(question, schemas, ...both)),
      bytesPerRow: INDEX_BYTES_PER_ROW,
      isCostly: () => true,
    };
    const maySplit = call.args.every(({ plan }) => isPure(plan));
    return {
      type: streamType(pairSchema(call, ...inputs).type),
      run: () => (maySplit ? broadcastJoin(context, join) : join.otherwise(...join.inputs)),
    };
  },
});

function bounded(question: Question, built: Batch | undefined): (rows: Stream) => Stream {
  const find = built ? neighbourFinder(question, built) : () => [];
  const count = question.count() ?? 0;
  return function* (rows) {
    for (const batch of rows) {
      const bounds = allocate.doubles(batch.length).fill(Infinity);
      for (const { own, distances } of find(batch)) {
        for (let at = count - 1; at < own.length; at++)
          if (own[at - count + 1] === own[at]) bounds[own[at]] = distances[at];
      }
      yield batch.extended([new NumberColumn("real", bounds)]);
    }
  };
}

/** Any part of the second input gives a bound, so what does not fit into memory is left out. */
function* boundedByPart(question: Question, left: Cursor, right: Cursor): Stream {
  const part = new Load(new Allowance(question.context), INDEX_BYTES_PER_ROW);
  try {
    fill(part, right);
    yield* bounded(question, part.rowCount > 0 ? part.whole() : undefined)(left.rest([]));
  } finally {
    part.allowance.release();
  }
}

const nearestbound = operator({
  name: "nearestbound",
  syntax: "_ _ op[list; list; list; list; fun; fun; _]",
  implicit: ["TUPLE", "TUPLE2"],
  signature: `${ARGUMENTS} x Name -> stream(Tuple1 + [Name: real])`,
  help: "Appends to each tuple of the first stream a distance within which nearestjoin finds k neighbours, or else infinity.",
  example: [
    `${EXAMPLE_POINTS} nearestbound[A; B; 2; ; distance(.A, ..B); TRUE; D] project[D] consume`,
    "((2.5) (1.5))",
  ],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const name = call.arity(9)[8].name();
    const { question, inputs, schemas } = questionOf(call);
    return {
      type: streamType(call.schema([...schemas[0].attributes, { name, dataType: real }]).type),
      run: () => withCursors(inputs[0].open, inputs[1].open, (...both) => boundedByPart(question, ...both)),
    };
  },
});

export const nearestJoins = [nearestjoin, nearestbound];
