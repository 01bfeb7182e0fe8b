import type { RowGroup } from "hyparquet";
import type { ScanRange } from "../../../core/index.ts";
import type { Conversion } from "./conversions.ts";
import type { Field } from "./schema.ts";

/** The footer's reader scales decimals, and may be off by a few units in the last place. */
const ROUNDING = 1e-14;

/** Whether a flat column of ints or reals may have a value within the range, as far as the footer tells. */
export function mayHold(group: RowGroup, { element, chunk }: Field, convert: Conversion, range: ScanRange): boolean {
  const statistics = group.columns[chunk].meta_data?.statistics;
  if (statistics?.null_count === group.num_rows) return false;
  const isFloat = element.type === "FLOAT" || element.type === "DOUBLE";
  function boundOf(stored: unknown, outwards: number): number {
    if (typeof stored !== "number" && typeof stored !== "bigint") return Number.NaN;
    if (isFloat) return Number(stored);
    if (element.converted_type === "DECIMAL") return Number(stored) + outwards * ROUNDING * Math.abs(Number(stored));
    if (element.type !== "INT32" && element.type !== "INT64") return Number.NaN;
    try {
      return convert(typeof stored === "bigint" ? BigInt64Array.of(stored) : Int32Array.of(stored)).get(0) as number;
    } catch {
      // Reading the value reports it, with its row.
      return Number.NaN;
    }
  }
  // Statistics leave out NaN, which is greater than any other real.
  const most = isFloat ? Infinity : boundOf(statistics?.max_value, 1);
  return !(most < range.least || boundOf(statistics?.min_value, -1) > range.most);
}
