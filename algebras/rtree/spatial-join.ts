import {
  Allowance,
  allocate,
  BATCH_ROWS,
  Backlog,
  type Batch,
  broadcastJoin,
  type Context,
  type Cursor,
  isPure,
  Load,
  type Operator,
  operator,
  type Pairing,
  type Stream,
  type StreamInput,
  streamType,
  withCursors,
} from "../../core/index.ts";
import { ignoreTuning, inputsOf, pairSchema } from "../relational/index.ts";
import type { SpatialKey } from "../spatial/index.ts";
import { boxAt, keyOf } from "./keys.ts";
import { Entries } from "./packed-tree.ts";

/** A row's box and number, once as collected and once in the tree. */
const TREE_BYTES_PER_ROW = 128;

interface Side {
  readonly input: StreamInput;
  /** The position of the attribute whose boxes are compared. */
  readonly at: number;
  readonly key: SpatialKey;
}

/** Indexes `built`, the input at position `side`, to pair each probing row with the rows whose boxes it meets. */
function indexed(built: Batch, side: number, sides: readonly Side[]): (probing: Stream) => Stream {
  const [build, probe] = [sides[side], sides[1 - side]];
  const entries = new Entries(build.key.dimensions).reserve(built.length);
  for (let row = 0; row < built.length; row++) {
    const box = boxAt(build.key, built.vectors[build.at], row);
    if (box) entries.add(box, row);
  }
  const [tree] = entries.pack();
  return function* (probing) {
    if (!tree) return;
    for (const batch of probing) {
      for (let row = 0; row < batch.length; ) {
        const builtRows: number[] = [];
        const rows: number[] = [];
        for (; row < batch.length && rows.length < BATCH_ROWS; row++) {
          const box = boxAt(probe.key, batch.vectors[probe.at], row);
          if (box) tree.search(box, builtRows);
          while (rows.length < builtRows.length) rows.push(row);
        }
        const [a, b] = [built.select(allocate.intsOf(builtRows)), batch.select(allocate.intsOf(rows))];
        if (rows.length > 0) yield side === 0 ? a.beside(b) : b.beside(a);
      }
    }
  };
}

/**
 * Reads both inputs in step and indexes the one that ends first. If memory ends before either, the second is set
 * aside and read once for each part of the first that fits.
 */
function* joinByBoxes(context: Context, sides: readonly Side[], cursors: readonly Cursor[]): Stream {
  const allowance = new Allowance(context);
  const loads = sides.map(() => new Load(allowance, TREE_BYTES_PER_ROW));
  const second = new Backlog(context, sides[1].input.schema);
  try {
    for (let fits = true; fits; ) {
      const small = loads[0].rowCount <= loads[1].rowCount ? 0 : 1;
      const batch = cursors[small].next();
      if (batch) fits = loads[small].add(batch);
      else {
        const large = 1 - small;
        if (loads[small].rowCount === 0) return;
        const probing = cursors[large].rest(loads[large].drain());
        return yield* indexed(loads[small].whole(), small, sides)(probing);
      }
    }
    second.addAll(cursors[1].rest(loads[1].drain()));
    const [part] = loads;
    for (; part.rowCount > 0 || cursors[0].hasRow(); allowance.release()) {
      while (cursors[0].hasRow() && part.add(cursors[0].take()));
      yield* indexed(part.whole(), 0, sides)(second.read());
    }
  } finally {
    allowance.release();
    second.remove();
  }
}

const SQUARES = (name: string) =>
  `intstream(1, 3) transformstream projectextend[; ${name}: rectangle2(.Elem, .Elem + 1, 0, 1)]`;

function spatialJoin(name: string, help: string, mostTuning: number): Operator {
  return operator({
    name,
    syntax: "_ _ op[_, _]",
    signature: `stream(tuple) x stream(tuple) x attribute x attribute${" [x int]".repeat(mostTuning)} -> stream(tuple)`,
    help,
    example: [`${SQUARES("A")} ${SQUARES("B")} ${name}[A, B] count`, "7"],
    pulls: "onDemand",
    reads: "named",
    splits: { byRow: 0 },
    keeps: { from: [0, 1] },
    bind(call) {
      const [, , a, b, ...tuning] = call.arity(4, 4 + mostTuning);
      const inputs = inputsOf(call);
      const sides = [a, b].map((argument, i): Side => {
        const attribute = argument.attributeOf(inputs[i].schema);
        return { input: inputs[i], at: attribute.index, key: keyOf(attribute, argument) };
      });
      const [first, second] = sides.map(({ key }) => key.dimensions);
      if (first !== second) b.fail(`the first attribute has boxes in ${first} dimensions, and this one in ${second}`);
      ignoreTuning(tuning);
      const { context } = call;
      const alone = (left: () => Stream, right: () => Stream) =>
        withCursors(left, right, (...both) => joinByBoxes(context, sides, both));
      const join = {
        inputs: [inputs[0].open, inputs[1].open] as const,
        pairing: call.portable<Pairing>((whole, side) => indexed(whole, side, sides)),
        choose: (expected: (side: number) => number) =>
          expected(0) > 0 && expected(1) > 0 ? Number(expected(1) < expected(0)) : undefined,
        otherwise: alone,
        bytesPerRow: TREE_BYTES_PER_ROW,
        isCostly: () => true,
      };
      const maySplit = call.args.every(({ plan }) => isPure(plan));
      return {
        type: streamType(pairSchema(call, ...inputs).type),
        run: () => (maySplit ? broadcastJoin(context, join) : alone(...join.inputs)),
      };
    },
  });
}

const WITH_TUNING = "Like spatialjoin. The node sizes and memory limit that may follow have no effect.";

export const spatialJoins = [
  spatialJoin(
    "spatialjoin",
    "The pairs of tuples in which the bounding boxes of two attributes meet, in any order.",
    0,
  ),
  spatialJoin("itSpatialJoin", WITH_TUNING, 3),
  spatialJoin("realJoinMMRTreeVec", WITH_TUNING, 3),
];
