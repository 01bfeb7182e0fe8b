import { BATCH_ROWS, type Batch, type GroupStates, type Stream } from "../../../core/index.ts";

/** How a grouping folds its rows, and turns the states of some groups into their result attributes. */
export interface GroupFold {
  /** A guess, for the memory budget. */
  readonly bytesPerGroup: number;
  start(): GroupStates;
  results(states: Batch): Batch;
}

/** The keys beside the results, in batches of the usual size. */
export function* groupResults(keys: Batch, states: Batch, fold: GroupFold): Stream {
  for (let start = 0; start < keys.length; start += BATCH_ROWS) {
    const end = start + BATCH_ROWS;
    yield keys.slice(start, end).beside(fold.results(states.slice(start, end)));
  }
}
