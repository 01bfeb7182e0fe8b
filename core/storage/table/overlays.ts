// Deletes and updates leave a table's rows as they are. They are runs of their own, which a scan lays over the rows.

import { Batch, type Stream } from "../../columns/batch.ts";
import { concatBatches, concatVectors } from "../../columns/concat.ts";
import { rowRange } from "../../columns/gather.ts";
import { Vector } from "../../columns/vector.ts";
import { type Block, firstReaching, idsOf, type Run } from "./run.ts";

/** The rows with ids from `least` to `most`, those of older runs first. */
export function rowsBetween(runs: readonly Run[], least: number, most: number): Batch[] {
  const parts: Batch[] = [];
  for (const run of runs) {
    if (run.lastId < least || run.firstId > most) continue;
    const { blocks } = run;
    for (let at = firstReaching(blocks, least); at < blocks.length && blocks[at].firstId <= most; at++) {
      const start = blocks[at].rowFrom(least);
      const end = blocks[at].rowFrom(most + 1);
      if (start < end) parts.push(blocks[at].batch().slice(start, end));
    }
  }
  return parts;
}

/** The rows by ascending id; of those with the same id, the last. */
export function inIdOrder(batch: Batch): Batch {
  const ids = idsOf(batch);
  if (ids.every((id, row) => row === 0 || ids[row - 1] < id)) return batch;
  const order = rowRange(0, batch.length).sort((a, b) => ids[a] - ids[b] || a - b);
  return batch.select(order.filter((row, at) => at === order.length - 1 || ids[order[at + 1]] !== ids[row]));
}

/** The rows of all runs by ascending id, where a later run overrides an earlier one. Holds a block of each at a time. */
export function* mergedById(runs: readonly Run[]): Stream {
  const ends = new Set(runs.flatMap((run) => run.blocks.map((block) => block.lastId)));
  let least = 0;
  for (const most of Float64Array.from(ends).sort()) {
    const parts = rowsBetween(runs, least, most);
    yield parts.length === 1 ? parts[0] : inIdOrder(concatBatches(parts));
    least = most + 1;
  }
}

/** The block's rows as they are now. May be empty. */
export function overlaid(block: Block, updates: readonly Batch[], deletes: readonly Batch[]): Batch {
  const base = block.batch();
  if (updates.length === 0 && deletes.length === 0) return base;

  const rows = rowRange(0, block.length);
  const stored = block.storedIds();
  let length = block.length;
  for (const update of updates) for (const id of idsOf(update)) rows[block.rowOf(id, stored)] = length++;
  for (const part of deletes) for (const id of idsOf(part)) rows[block.rowOf(id, stored)] = -1;
  let kept = 0;
  for (let at = 0; at < rows.length; at++) if (rows[at] >= 0) rows[kept++] = rows[at];
  if (updates.length === 0) return base.select(rows.subarray(0, kept));

  const parts = [base, ...updates];
  const joined = (pick: (part: Batch) => Vector) => new Vector(() => concatVectors(parts.map(pick), length));
  const vectors = base.vectors.map((_, attribute) => joined((part) => part.vectors[attribute]));
  return new Batch(
    length,
    vectors,
    joined((part) => part.ids),
  ).select(rows.subarray(0, kept));
}
