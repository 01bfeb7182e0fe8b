import {
  allocate,
  BATCH_ROWS,
  Backlog,
  Batch,
  broadcastJoin,
  type Call,
  type Context,
  concatBatches,
  isPure,
  type Pairing,
  type Schema,
  type Stream,
  type StreamInput,
  withCursors,
} from "../../../core/index.ts";

/** For each left row in order, all right rows in order. The right side is read once, when the first left row is there. */
export function* product(context: Context, left: Stream, rightSchema: Schema, openRight: () => Stream): Stream {
  let right: Backlog | undefined;
  try {
    for (const batch of left) {
      if (!right) {
        right = new Backlog(context, rightSchema);
        right.addAll(openRight());
      }
      if (right.rowCount === 0) return;
      const { single } = right;
      if (single) yield* allPairs(batch, single);
      else for (let row = 0; row < batch.length; row++) yield* withRow(batch, row, right.read());
    }
  } finally {
    right?.remove();
  }
}

/** More rows on the right make each left row worth a morsel. */
const FEW_ROWS = 16;

/** Opens the product of a call's two streams. Threads share the left one if the right one is a single batch. */
export function productOf(call: Call, left: StreamInput, right: StreamInput): () => Stream {
  const { context } = call;
  const alone = (first: () => Stream, second: () => Stream) => product(context, first(), right.schema, second);
  if (!call.args.every(({ plan }) => isPure(plan))) return () => alone(left.open, right.open);
  const pairing = call.portable<Pairing>(
    (whole) =>
      function* (rows) {
        for (const batch of rows) yield* allPairs(batch, whole);
      },
  );
  return () =>
    broadcastJoin(context, {
      inputs: [left.open, right.open],
      pairing,
      choose: () => 1,
      otherwise: alone,
      mostRows: BATCH_ROWS,
      isCostly: ({ length }) => length > FEW_ROWS,
    });
}

function* withRow(left: Batch, row: number, right: Stream): Stream {
  for (const batch of right) yield left.repeat(row, batch.length).beside(batch);
}

function* allPairs(left: Batch, right: Batch): Stream {
  const width = right.length;
  const step = Math.max(1, Math.floor(BATCH_ROWS / width));
  const rightRows = allocate.ints(Math.min(step, left.length) * width);
  for (let at = 0; at < rightRows.length; at++) rightRows[at] = at % width;
  const repeated = right.select(rightRows);
  for (let start = 0; start < left.length; start += step) {
    const end = Math.min(start + step, left.length);
    const leftRows = allocate.ints((end - start) * width);
    for (let row = start, at = 0; row < end; row++) for (let i = 0; i < width; i++) leftRows[at++] = row;
    yield left.select(leftRows).beside(repeated.slice(0, leftRows.length));
  }
}

/** Takes a row from each side in turn, the right first, and pairs it with all those taken from the other so far. */
export function symmetricProduct(openLeft: () => Stream, openRight: () => Stream): Stream {
  return withCursors(openLeft, openRight, function* (...cursors) {
    // Each side's batches so far, as one. The pairs are so many more that holding them is no burden.
    const held: Batch[] = [];
    const taken = [0, 0];
    let pairs: number[][] = [[], []];
    function* flush(): Stream {
      const [left, right] = pairs.map((rows) => allocate.intsOf(rows));
      pairs = [[], []];
      if (left.length > 0) yield held[0].select(left).beside(held[1].select(right));
    }
    let side = 1;
    for (; cursors[side].hasRow(); side = 1 - side) {
      const { batch } = cursors[side];
      if (cursors[side].row++ === 0) held[side] = held[side] ? concatBatches([held[side], batch]) : batch;
      for (let other = 0; other < taken[1 - side]; other++) {
        pairs[side].push(taken[side]);
        if (pairs[1 - side].push(other) === BATCH_ROWS) yield* flush();
      }
      taken[side]++;
    }
    yield* flush();
    if (taken[side] === 0) return;
    for (const batch of cursors[1 - side].rest()) {
      for (const { length, vectors } of allPairs(batch, held[side])) {
        const width = side === 0 ? batch.vectors.length : 0;
        yield new Batch(length, [...vectors.slice(width), ...vectors.slice(0, width)]);
      }
    }
  });
}
