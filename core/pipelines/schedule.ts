// How a source is cut into morsels. The cuts depend on sizes alone, so a sum of reals is the same from run to run.

import { BATCH_ROWS } from "../columns/batch.ts";

/** Tests split every pipeline into morsels of this many rows, and have helpers take part however little there is to do. */
export const TEST_MORSEL_ROWS = Number(process.env.TERZO_TEST_MORSEL_ROWS ?? 0);

/** Fewer rows take less time than calling a helper, unless they are costly. */
export const LEAST_SPLIT_ROWS = TEST_MORSEL_ROWS ? 2 : 4 * BATCH_ROWS;

const MORSELS_PER_THREAD = 16;
const MOST_TEST_MORSELS = 48;

/**
 * `steady` morsels are small, so that little waits to be put in order. `tapering` ones are few, for work that starts
 * afresh with each, and shrink towards the end, so that all threads finish together. `even` ones are one per thread.
 */
export type Schedule = "steady" | "tapering" | "even";

type Blocks = { readonly bounds: readonly number[]; readonly isCoarse?: boolean };

/** `bounds` are the positions at which blocks begin, and the end. The first morsel is small, to learn from. */
export function cutsOf({ bounds, isCoarse }: Blocks, threads: number, schedule: Schedule, from = 0): number[] {
  const total = bounds[bounds.length - 1];
  const fine = Math.ceil(total / (MORSELS_PER_THREAD * threads));
  const least = TEST_MORSEL_ROWS ? Math.max(TEST_MORSEL_ROWS, Math.ceil(total / MOST_TEST_MORSELS)) : fine;
  const cuts = [from];
  let block = 0;
  for (let at = from, size = least; at < total; cuts.push(at)) {
    const made = cuts.length - (from === 0 ? 2 : 1);
    if (made < 0 || TEST_MORSEL_ROWS) size = Math.min(least, TEST_MORSEL_ROWS ? least : BATCH_ROWS);
    else if (schedule === "steady") size = Math.min(least, 8 * BATCH_ROWS);
    else if (schedule === "even") size = Math.ceil((total - at) / Math.max(threads - made, 1));
    else if (made % threads === 0) size = Math.max(Math.ceil((total - at) / (2 * threads)), Math.ceil(least / 2));
    const wanted = Math.min(at + size, total);
    while (bounds[block] < wanted) block++;
    // A block is cut only if it is much larger than a morsel, since both threads would have to load it.
    at = isCoarse || bounds[block] - wanted <= size ? bounds[block] : wanted;
  }
  return cuts;
}
