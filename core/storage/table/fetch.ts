import { allocate } from "../../columns/allocator.ts";
import { Batch } from "../../columns/batch.ts";
import { type Column, NumberColumn } from "../../columns/column.ts";
import { concatVectors } from "../../columns/concat.ts";
import { Vector } from "../../columns/vector.ts";
import type { Block } from "./run.ts";
import type { TableState } from "./state.ts";

export interface Fetched {
  /** The tuples in the order of their ids in the request. May be empty. */
  readonly batch: Batch;
  /** For each tuple, the position of its id in the request. Undefined if all were found. */
  readonly found: Int32Array | undefined;
  /** More than 1 if the tuples are so wide that they are better fetched in that many parts. */
  readonly parts: number;
}

/** The rows that one block contributes. */
interface Share {
  readonly block: Block;
  start: number;
  length: number;
}

/** Columns of this many blocks are held at a time, however scattered the ids are. */
const BLOCKS_AT_ONCE = 8;
/** Blocks are bounded by bytes, so the tuples of a batch should amount to no more than this many. */
const BLOCKS_PER_BATCH = 3;

function gatherShares(shares: readonly Share[], rows: Int32Array, attribute: number): Column {
  const groups: Vector[] = [];
  for (let at = 0; at < shares.length; at += BLOCKS_AT_ONCE) {
    const vectors: Vector[] = [];
    let total = 0;
    for (const { block, start, length } of shares.slice(at, at + BLOCKS_AT_ONCE)) {
      vectors.push(new Vector(block.column(attribute), rows.subarray(start, start + length)));
      total += length;
    }
    groups.push(new Vector(concatVectors(vectors, total)));
  }
  return groups.length === 1 ? groups[0].source : concatVectors(groups, rows.length);
}

/** Tuples of one block are a view of it. Otherwise a column is gathered when first used, visiting each block once. */
export function fetchRows(state: TableState, ids: ArrayLike<number>): Fetched {
  const places = state.locate(ids);
  const shares = new Map<Block, Share>();
  const shareOf: Share[] = [];
  const rowOf: number[] = [];
  const positions: number[] = [];
  let share: Share | undefined;
  for (let at = 0; at < ids.length; at++) {
    const block = places.blocks[at];
    if (block === undefined) continue;
    if (share?.block !== block) share = shares.get(block);
    if (share === undefined) {
      share = { block, start: 0, length: 0 };
      shares.set(block, share);
    }
    share.length++;
    shareOf.push(share);
    rowOf.push(places.rows[at]);
    positions.push(at);
  }
  const count = positions.length;
  const found = count === ids.length ? undefined : allocate.intsOf(positions);
  if (share === undefined) return { batch: Batch.ofRows(state.schema, []), found, parts: 1 };
  if (shares.size === 1) return { batch: share.block.batch().select(allocate.intsOf(rowOf)), found, parts: 1 };

  const visited = [...shares.values()];
  let end = 0;
  for (const each of visited) {
    end += each.length;
    each.start = end;
  }
  const rows = allocate.ints(count);
  const order = allocate.ints(count);
  const foundIds = allocate.ints(count);
  for (let at = count - 1; at >= 0; at--) {
    order[at] = --shareOf[at].start;
    rows[order[at]] = rowOf[at];
    foundIds[at] = ids[positions[at]];
  }
  const vectors = state.schema.attributes.map(
    ({ index }) => new Vector(() => gatherShares(visited, rows, index), order),
  );
  const blocks = visited.reduce((sum, { block, length }) => sum + Math.min(length / block.length, 1), 0);
  // Short blocks are mostly those of a few insertions.
  const parts = visited.length > BLOCKS_AT_ONCE ? Math.ceil(blocks / BLOCKS_PER_BATCH) : 1;
  return { batch: new Batch(count, vectors, new Vector(new NumberColumn("int", foundIds))), found, parts };
}
