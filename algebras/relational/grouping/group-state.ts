import { BATCH_ROWS, Batch, type GroupStates, mapBatches, type Stream } from "../../../core/index.ts";

/** How a grouping folds its rows, and turns the states of some groups into their result attributes. */
export interface GroupFold {
  /** A guess, for the memory budget. */
  readonly bytesPerGroup: number;
  start(): GroupStates;
  results(states: Batch): Batch;
}

/** The keys beside the results, in batches of the usual size. */
export function* groupResults(keys: Batch, states: Batch, fold: GroupFold): Stream {
  const groups = keys.beside(states);
  const width = keys.vectors.length;
  const finish = ({ length, vectors }: Batch): Batch =>
    new Batch(length, vectors.slice(0, width)).beside(fold.results(new Batch(length, vectors.slice(width))));
  for (let start = 0; start < groups.length; start += BATCH_ROWS)
    yield* mapBatches([groups.slice(start, start + BATCH_ROWS)], finish);
}
