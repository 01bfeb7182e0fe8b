import type { GroupStates, MergeableStates } from "../../algebra/call.ts";
import type { DataType } from "../../algebra/data-type.ts";
import { BATCH_ROWS, Batch, type Stream } from "../../columns/batch.ts";
import { mapBatches } from "../../columns/streams.ts";
import type { Attribute, AttributeSpec } from "../../types/schema.ts";

/** How a grouping folds its rows, and turns the states of some groups into their result attributes. */
export interface GroupFold {
  /** A guess, for the memory budget. */
  readonly bytesPerGroup: number;
  /** Folding a row takes less time than handing it to another thread. */
  readonly isLight?: boolean;
  start(): GroupStates;
  results(states: Batch): Batch;
  /** Of all aggregates' states, if all can merge. */
  readonly stateTypes?: readonly DataType[] | undefined;
}

export interface MergeableFold extends GroupFold {
  readonly stateTypes: readonly DataType[];
  start(): MergeableStates;
}

export const isMergeable = (fold: GroupFold | undefined): fold is MergeableFold => fold?.stateTypes !== undefined;

/** The attributes of stored groups: the keys, and then State1, State2 and so on, but for names that keys have. */
export function storedGroupSpecs(keys: readonly AttributeSpec[], { stateTypes }: MergeableFold): AttributeSpec[] {
  const names = Array.from({ length: keys.length + stateTypes.length }, (_, k) => `State${k + 1}`).filter((name) =>
    keys.every((key) => key.name !== name),
  );
  return [...keys, ...stateTypes.map((dataType, k) => ({ name: names[k], dataType }))];
}

/** The fold for rows that are stored groups, with the states in these attributes. */
export function mergingStates(fold: MergeableFold, attributes: readonly Pick<Attribute, "index">[]): GroupFold {
  const positions = attributes.map(({ index }) => index);
  return {
    bytesPerGroup: fold.bytesPerGroup,
    results: fold.results,
    start() {
      const states = fold.start();
      return {
        add: (batch, groups, groupCount) => states.merge(batch.pick(positions), groups, groupCount),
        finish: (groupCount) => states.finish(groupCount),
        heldBytes: () => states.heldBytes?.() ?? 0,
      };
    },
  };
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

let zeros = new Int32Array(0);

/** Group 0 for each of `length` rows. */
export function oneGroup(length: number): Int32Array {
  if (zeros.length < length) zeros = new Int32Array(length * 2);
  return zeros.subarray(0, length);
}
