import {
  allocate,
  BATCH_ROWS,
  Backlog,
  type Batch,
  type Context,
  type Schema,
  type Stream,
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
