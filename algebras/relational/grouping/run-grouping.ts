import {
  type Attribute,
  BATCH_ROWS,
  Batch,
  type Context,
  compact,
  concatBatches,
  type GroupFold,
  groupResults,
  type Schema,
  Scratch,
  type Stream,
  Table,
} from "../../../core/index.ts";
import { RunFinder } from "./runs.ts";

/** One row per run of equal keys: the key, then the fold's results. Unless `eager`, results gather into full batches. */
export function* foldRuns(stream: Stream, keys: readonly Attribute[], fold: GroupFold, eager: boolean): Stream {
  const positions = keys.map(({ index }) => index);
  const finder = new RunFinder(keys);
  const scratch = new Scratch();
  let states = fold.start();
  let firstRows: Batch[] = [];
  let groupCount = 0;

  function add(batch: Batch, starts: Int32Array): void {
    if (batch.length === 0) return;
    if (starts.length > 0)
      firstRows.push(compact(new Batch(batch.length, batch.pick(positions).vectors).select(starts)));
    const groups = scratch.take(batch.length).subarray(0, batch.length).fill(0);
    markRows(groups, starts);
    accumulate(groups, groupCount - 1);
    groupCount += starts.length;
    states.add(batch, groups, groupCount);
  }

  function* finish(): Stream {
    if (groupCount > 0)
      yield* groupResults(concatBatches(firstRows), Batch.ofColumns(groupCount, states.finish(groupCount)), fold);
    [states, firstRows, groupCount] = [fold.start(), [], 0];
  }

  for (const batch of stream) {
    const starts = finder.startsIn(batch);
    if (starts.length === 0 || (!eager && groupCount + starts.length < BATCH_ROWS / 2)) {
      add(batch, starts);
      continue;
    }
    // The last run may go on in the next batch.
    const last = starts[starts.length - 1];
    add(batch.slice(0, last), starts.subarray(0, -1));
    yield* finish();
    add(batch.slice(last, batch.length), Int32Array.of(0));
  }
  yield* finish();
}

function markRows(marks: Int32Array, rows: Int32Array): void {
  for (let i = 0; i < rows.length; i++) marks[rows[i]] = 1;
}

function accumulate(numbers: Int32Array, start: number): void {
  let sum = start | 0;
  for (let row = 0; row < numbers.length; row++) {
    sum = (sum + numbers[row]) | 0;
    numbers[row] = sum;
  }
}

/** Each run of equal keys as a relation, with its first row. A long run need not fit in memory. */
export function* tablesOfRuns(
  stream: Stream,
  keys: readonly Attribute[],
  schema: Schema,
  context: Context,
): Generator<{ first: Batch; table: Table }> {
  const pieces = piecesOfRuns(stream, keys);
  let next = pieces.next();

  function* restOfRun(first: Batch): Stream {
    yield first;
    for (; !next.done && !next.value.startsRun; next = pieces.next()) yield next.value.rows;
  }

  try {
    while (!next.done) {
      const first = next.value.rows;
      next = pieces.next();
      const isWhole = next.done || next.value.startsRun;
      yield { first, table: isWhole ? Table.inMemory(schema, [first]) : context.store.table(schema, restOfRun(first)) };
    }
  } finally {
    pieces.return();
  }
}

function* piecesOfRuns(
  stream: Stream,
  keys: readonly Attribute[],
): Generator<{ rows: Batch; startsRun: boolean }, void> {
  const finder = new RunFinder(keys);
  for (const batch of stream) {
    const starts = finder.startsIn(batch);
    if (starts[0] !== 0) yield { rows: batch.slice(0, starts[0] ?? batch.length), startsRun: false };
    for (let i = 0; i < starts.length; i++)
      yield { rows: batch.slice(starts[i], starts[i + 1] ?? batch.length), startsRun: true };
  }
}
