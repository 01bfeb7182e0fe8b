import type { Batch } from "../../columns/batch.ts";
import type { Attribute } from "../../types/schema.ts";
import { KeyTable } from "../hashing/key-table.ts";

export interface Census {
  readonly rows: number;
  /** The distinct keys of the sample. */
  readonly seen: number;
  /** A guess at those of all rows, which is rather too low. */
  readonly expected: number;
}

/** Many keys that come once, beside few that come twice, mean that many have not come yet (Chao's estimator). */
export function censusOf(sample: readonly Batch[], keys: readonly Attribute[]): Census {
  const table = new KeyTable(keys.map(({ dataType }) => dataType));
  const positions = keys.map(({ index }) => index);
  const ids = sample.map((batch) => table.insert(batch.pick(positions).vectors, batch.length));
  const counts = new Int32Array(table.size);
  for (const each of ids) tally(each, counts);
  const [once, twice] = [occurrences(counts, 1), occurrences(counts, 2)];
  return {
    rows: ids.reduce((sum, { length }) => sum + length, 0),
    seen: table.size,
    expected: table.size + (once * (once - 1)) / (2 * (twice + 1)),
  };
}

function tally(ids: Int32Array, counts: Int32Array): void {
  for (let row = 0; row < ids.length; row++) counts[ids[row]]++;
}

function occurrences(counts: Int32Array, wanted: number): number {
  let found = 0;
  for (let id = 0; id < counts.length; id++) if (counts[id] === wanted) found++;
  return found;
}
