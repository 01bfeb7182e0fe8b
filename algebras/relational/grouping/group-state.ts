import { BATCH_ROWS, type Batch, type Column, type Stream } from "../../../core/index.ts";

/** The aggregates of many groups, numbered from 0, while their rows arrive. */
export interface GroupStates {
  /** Row i belongs to the group `groups[i]`. */
  add(batch: Batch, groups: Int32Array, groupCount: number): void;
  finish(groupCount: number): Column[];
}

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
