// From a stream of tuples to an array of relations, and back.

import {
  Batch,
  firstNot,
  operator,
  type Stream,
  sortStream,
  streamType,
  type Table,
  UserError,
  unwrap,
  valuesOf,
} from "../../core/index.ts";
import { int } from "../standard/index.ts";
import { arrayArgument, isArray } from "./operators.ts";
import { array, codecOf } from "./type.ts";

const MOST_RELATIONS = 100_000;

function* withCheckedPositions(stream: Stream, index: number, name: string): Stream {
  for (const batch of stream) {
    for (const position of valuesOf<number>([batch], index)) {
      if (position === undefined || position < 0 || position >= MOST_RELATIONS)
        throw new UserError(`${name} is ${position}, but a position is from 0 to ${MOST_RELATIONS - 1}`);
    }
    yield batch;
  }
}

/** Cuts a sorted stream where the attribute changes. Each run must be read to its end before the next is asked for. */
function* runsOf(sorted: Stream, index: number): Generator<[position: number, rows: Stream]> {
  const batches = (function* () {
    for (const batch of sorted) if (batch.length > 0) yield batch;
  })();
  let rest = batches.next().value;
  const keyAt = (batch: Batch, row: number) => batch.vectors[index].get(row) as number;
  function* run(position: number): Stream {
    while (rest && keyAt(rest, 0) === position) {
      const batch = rest;
      const end = firstNot((row) => keyAt(batch, row) === position, 0, batch.length);
      yield batch.slice(0, end);
      rest = end < batch.length ? batch.slice(end, batch.length) : batches.next().value;
    }
  }
  try {
    while (rest) yield [keyAt(rest, 0), run(keyAt(rest, 0))];
  } finally {
    batches.return();
  }
}

const distribute = operator({
  name: "distribute",
  syntax: "_ op[_]",
  signature: "stream(tuple) x attribute -> array(rel)",
  help: "Puts each tuple, without the int attribute, into the relation at the position that this names.",
  example: ["intstream(1, 3) transformstream extend[Odd: .Elem mod 2] distribute[Odd]", "(((2)) ((1) (3)))"],
  pulls: "all",
  bind(call) {
    const [source, name] = call.arity(2);
    const input = source.tuples();
    const key = name.attributeOf(input.schema);
    if (key.dataType !== int) name.fail(`expected an int attribute, but ${key.name} is ${key.dataType.name}`);
    const kept = input.schema.attributes.filter((attribute) => attribute !== key);
    const schema = call.schema(kept);
    const { context } = call;
    const element = ["rel", schema.type];
    const { toCell } = codecOf(element, context);
    function* withoutKey(rows: Stream): Stream {
      for (const { length, vectors } of rows) yield new Batch(length, vectors.toSpliced(key.index, 1));
    }
    return {
      type: [array.name, element],
      run() {
        const rows = withCheckedPositions(input.open(), key.index, key.name);
        const sorted = sortStream(context, input.schema, rows, [{ index: key.index }]);
        const empty = toCell(context.store.table(schema, []));
        const cells = [empty];
        for (const [position, run] of runsOf(sorted, key.index)) {
          while (cells.length < position) cells.push(empty);
          cells[position] = toCell(context.store.table(schema, withoutKey(run)));
        }
        return cells;
      },
    };
  },
});

const summarize = operator({
  name: "summarize",
  signature: "array(rel) -> stream(tuple)",
  help: "Written without a bracket: the tuples of the relations, one relation after the other.",
  example: [
    "intstream(1, 3) transformstream extend[Odd: .Elem mod 2] distribute[Odd] summarize consume",
    "((2) (1) (3))",
  ],
  bind(call) {
    if (!isArray(call.args[0])) return undefined;
    const [source] = call.arity(1);
    const { element, cells, fromCell } = arrayArgument(source, call);
    return {
      type: streamType(unwrap(element, "rel") ?? source.reject("an array of relations")),
      *run(): Stream {
        // Tuple ids would repeat from one relation to the next.
        for (const cell of cells())
          for (const { length, vectors } of (fromCell(cell) as Table).scan()) yield new Batch(length, vectors);
      },
    };
  },
});

export const relationOperators = [distribute, summarize];
