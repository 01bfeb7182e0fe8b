import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, type Batch } from "../../columns/batch.ts";
import { TEST_MORSEL_ROWS } from "../../pipelines/schedule.ts";
import { threadPool } from "../../pool/pool.ts";
import type { Attribute } from "../../types/schema.ts";
import { KeyTable } from "../hashing/key-table.ts";

/** A table of more keys misses the processor's caches for each row, which costs more than to split the rows first. */
const CACHED_KEYS = TEST_MORSEL_ROWS ? 4 : 6 * BATCH_ROWS;
/** Ints that lie close together are looked up by their value, in a table so many times smaller. */
const DENSE_ADVANTAGE = 5;
const MOST_ROWS_PER_ROUTED_KEY = 64;
/** To split a row by its key takes as long as to find so many keys in a table that is cached. */
const LOOKUPS_PER_ROUTED_ROW = 4;

export interface Census {
  /** The distinct keys of the sample. */
  readonly seen: number;
  /** A guess at those of all rows, which is rather too low. */
  readonly keys: number;
  readonly isCached: boolean;
  /** Grouping each morsel first would take longer than to split the rows as they are. */
  readonly shrinksLittle: boolean;
}

/**
 * Of a sample that is that share of the input. Many keys that come once, beside few that come twice, mean that many
 * have not come yet (Chao's estimator).
 */
export function censusOf(sample: readonly Batch[], share: number, attributes: readonly Attribute[]): Census {
  const table = new KeyTable(attributes.map(({ dataType }) => dataType));
  const positions = attributes.map(({ index }) => index);
  const ids = sample.map((batch) => table.insert(batch.pick(positions).vectors, batch.length));
  const counts = new Int32Array(table.size);
  for (const each of ids) tally(each, counts);
  const [once, twice] = [occurrences(counts, 1), occurrences(counts, 2)];
  const rows = ids.reduce((sum, { length }) => sum + length, 0) / share;
  const keys = Math.min(table.size + (once * (once - 1)) / (2 * (twice + 1)), rows);
  const isOneInt = attributes.length === 1 && attributes[0].dataType.layout === "int";
  const isDense = isOneInt && Math.max(table.span, keys) <= DENSE_ADVANTAGE * CACHED_KEYS;
  const isCached = keys <= CACHED_KEYS || isDense;
  return { seen: table.size, keys, isCached, shrinksLittle: !isCached && rows < keys * MOST_ROWS_PER_ROUTED_KEY };
}

/** Whether one thread finds the keys of some rows sooner than all threads would split those rows. */
export const groupsAlone = ({ isCached }: Census, context: Context): boolean =>
  isCached && context.use(threadPool).size <= LOOKUPS_PER_ROUTED_ROW;

function tally(ids: Int32Array, counts: Int32Array): void {
  for (let row = 0; row < ids.length; row++) counts[ids[row]]++;
}

function occurrences(counts: Int32Array, wanted: number): number {
  let found = 0;
  for (let id = 0; id < counts.length; id++) if (counts[id] === wanted) found++;
  return found;
}
