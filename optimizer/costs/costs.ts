// What the operators cost, in rough nanoseconds. Only the proportions matter.

export const NUMBER_TYPES = ["int", "real", "bool", "instant", "duration"];
/** Strings with no more values than this are tested and hashed once per value and block. */
export const DICTIONARY_VALUES = 1000;

export const SCAN_ROW = 2;
/** Writing, sending and reading one byte between servers. */
export const TRANSFER_BYTE = 1.5;
/** Starting a job and waiting for its slowest task. */
export const JOB = 1_000_000;

const BUILD_ROW = 25;
const PROBE_ROW = 5;
const MATCH_ROW = 6;
/** A table of more rows than this does not stay in the processor's cache. */
const CACHED_ROWS = 50_000;
const CACHE_MISS = 12;
const GROUP_ROW = 15;
const LOOP_PAIR = 5;
const MERGE_STEP = 40;
const SKIPPED_ROW = 1.5;
/** Hashing and keeping a string that is seldom the same as another. */
const LONG_KEY = 200;
const SORT_ROW = 50;
const INDEX_SEARCH = 10_000;
const BATCHED_SEARCH = 400;
const ORDERED_SEARCH = 150;
const INDEX_ENTRY = 10;
const FETCH_ROW = 60;

const missesFor = (tableRows: number): number => (tableRows > CACHED_ROWS ? CACHE_MISS : 0);

/** With the table built on the smaller input. A probe without a partner is mostly turned away by a bitmap. */
export function hashJoinCost(a: number, b: number, matches: number): number {
  const [build, probe] = [Math.min(a, b), Math.max(a, b)];
  return build * BUILD_ROW + probe * PROBE_ROW + matches * (MATCH_ROW + missesFor(build));
}

export const nestedLoopCost = (a: number, b: number): number => a * b * LOOP_PAIR + Math.min(a, b) * BUILD_ROW;

export const mergeJoinCost = (a: number, b: number, matches: number): number =>
  Math.min(a, b) * MERGE_STEP + Math.max(a, b) * SKIPPED_ROW + matches * MATCH_ROW;

export const sortCost = (rows: number): number => rows * SORT_ROW;

/** Finding that many tuple ids in all, by that many searches. */
export const searchCost = (searches: number, ids: number): number => searches * INDEX_SEARCH + ids * INDEX_ENTRY;

export const fetchCost = (rows: number): number => rows * FETCH_ROW;

export const groupingCost = (rows: number, groups: number, longKeys = 0): number =>
  rows * (GROUP_ROW + missesFor(groups) + longKeys * LONG_KEY) + groups * BUILD_ROW;

/** Searches a batch at a time, in any order, and fetches what they find. */
export const batchedSearchCost = (searches: number, found: number): number =>
  searches * BATCHED_SEARCH + found * (INDEX_ENTRY + FETCH_ROW);

/** Ascending keys walk along the leaves; the ids are then sorted, and fetched in the relation's order. */
export const hybridMergeCost = (searches: number, found: number): number =>
  INDEX_SEARCH + searches * ORDERED_SEARCH + found * (INDEX_ENTRY + SORT_ROW + SCAN_ROW);

/** Packs an R-tree on the smaller input and searches it for each row of the other. */
export const boxJoinCost = (a: number, b: number): number => (a + b) * BATCHED_SEARCH;
