import type { Context } from "../algebra/context.ts";
import { Batch, type Stream } from "../columns/batch.ts";
import type { ScanRange } from "../storage/segment/directory.ts";
import type { Table } from "../storage/table.ts";
import { eachMorsel, layerKind, type Wrapping } from "./layers.ts";
import { type Round, SplitStream } from "./rounds.ts";
import { TEST_MORSEL_ROWS } from "./schedule.ts";
import { sourceOfBatches, sourceOfTable } from "./sources.ts";

/** A smaller table, such as a group, is scanned plainly. Costly work on its rows is split all the same. */
const LEAST_ROWS = TEST_MORSEL_ROWS ? 2 : 64;

const picking = (attributes: readonly number[] | undefined): Wrapping =>
  eachMorsel(function* (rows) {
    for (const batch of rows) yield attributes ? batch.pick(attributes) : batch;
  });

const pickLayer = layerKind("pick", picking);

/** Like `table.scan(ranges)`, as the start of a pipeline that threads can share. `attributes` picks some by position. */
export function scanTable(
  context: Context,
  table: Table,
  { ranges = [], attributes }: { ranges?: readonly ScanRange[]; attributes?: readonly number[] } = {},
): Stream {
  if (table.rowCount < LEAST_ROWS && !attributes) return table.scan(ranges);
  const layers = attributes ? [pickLayer(picking(attributes), () => attributes)] : [];
  const input = table.rowCount < LEAST_ROWS ? table.scan(ranges) : sourceOfTable(table, ranges);
  return new SplitStream(context, () => [{ input, layers }]);
}

/** Rows that only this thread can get, such as those from another process, as sources of a bounded size. */
export function* groupsOfBatches(rows: Stream, context: Context): Generator<Round> {
  const room = Math.min(context.memory.limit / 16, 32 << 20);
  let [held, bytes, isPart]: [Batch[], number, boolean] = [[], 0, false];
  for (const batch of rows) {
    held.push(batch);
    bytes += batch.byteLength;
    if (bytes < room) continue;
    yield { input: sourceOfBatches(held), layers: [], isPart: true };
    [held, bytes, isPart] = [[], 0, true];
  }
  yield { input: held.length > 0 ? sourceOfBatches(held) : [], layers: [], isPart };
}

const droppingIds = (context: Context): Wrapping =>
  eachMorsel(function* (rows) {
    for (const { length, vectors } of rows) {
      context.checkCancelled();
      yield new Batch(length, vectors);
    }
  });

const withoutIdsLayer = layerKind<undefined>("without ids", (_, { context }) => droppingIds(context));

/** For a table that only stands in for rows which have no tuple ids. */
export const roundWithoutIds = (table: Table, context: Context): Round => ({
  input: sourceOfTable(table),
  layers: [withoutIdsLayer(droppingIds(context), () => undefined)],
});
