import type { Context } from "../algebra/context.ts";
import type { Stream } from "../columns/batch.ts";
import type { ScanRange } from "../storage/segment/directory.ts";
import type { Table } from "../storage/table.ts";
import { eachMorsel, layerKind, type Wrapping } from "./layers.ts";
import { SplitStream } from "./rounds.ts";
import { TEST_MORSEL_ROWS } from "./schedule.ts";
import { sourceOfTable } from "./sources.ts";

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
