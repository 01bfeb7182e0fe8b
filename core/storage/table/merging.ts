import type { Stream } from "../../columns/batch.ts";
import type { BlobStore } from "../blob.ts";
import { firstToMerge } from "../tiers.ts";
import { buildRun } from "./build-run.ts";
import { mergedById } from "./overlays.ts";
import type { Run } from "./run.ts";
import { countRows, NO_RUNS, type TableState } from "./state.ts";

/** Once this part of the rows has been updated or deleted, the table is written anew. */
const MAX_OVERLAID_SHARE = 1 / 4;

function* inTurn(runs: readonly Run[]): Stream {
  for (const run of runs) yield* run.scan();
}

function merge(runs: readonly Run[], store: BlobStore, stored: boolean): Run[] {
  const isDense = runs.every((run, at) => run.isDense && (at === 0 || runs[at - 1].lastId + 1 === run.firstId));
  const { schema, firstId } = runs[0];
  return isDense
    ? buildRun(schema, inTurn(runs), store, { firstId, stored })
    : buildRun(schema, mergedById(runs), store, { stored });
}

const sizesOf = (runs: readonly Run[]): number[] => runs.map((run) => run.rowCount);

/** Adds runs during a command. Only those in memory are merged: files wait for the commit, to be rewritten once. */
export function withRuns(older: readonly Run[], added: readonly Run[], store: BlobStore): readonly Run[] {
  const runs = [...older, ...added];
  const inMemory = runs.findLastIndex((run) => !run.isInMemory) + 1;
  const first = inMemory + firstToMerge(sizesOf(runs.slice(inMemory)));
  return first === runs.length ? runs : [...runs.slice(0, first), ...merge(runs.slice(first), store, false)];
}

function settle(runs: readonly Run[], store: BlobStore): readonly Run[] {
  const unstored = runs.findIndex((run) => run.blob === undefined);
  const first = Math.min(firstToMerge(sizesOf(runs)), unstored < 0 ? runs.length : unstored);
  return first === runs.length ? runs : [...runs.slice(0, first), ...merge(runs.slice(first), store, true)];
}

/** The same tuples with the same ids, in few runs that are all blobs. */
export function settled(state: TableState, store: BlobStore): TableState {
  const { rows, updates, deletes } = state.layers;
  if (countRows(updates) + countRows(deletes) > countRows(rows) * MAX_OVERLAID_SHARE) {
    const rewritten = buildRun(state.schema, state.scan([]), store, { stored: true });
    return state.with({ rows: rewritten, updates: NO_RUNS, deletes: NO_RUNS });
  }
  return state.with({ rows: settle(rows, store), updates: settle(updates, store), deletes: settle(deletes, store) });
}
