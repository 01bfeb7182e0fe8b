import { type Aggregation, allocate, type Column, NumberColumn } from "../../../core/index.ts";

export const COUNT: Aggregation = {
  tally: { finish: (_, counts) => new NumberColumn("int", counts) },
  anyOrder: true,
  combinedBy: "sum",
};

/** Undefined for the groups with fewer than `least` values. */
export function definedWhereCounted(
  layout: NumberColumn["layout"],
  numbers: NumberColumn["data"],
  counts: Float64Array,
  least = 1,
): Column {
  let valid: Uint8Array | undefined;
  for (let group = 0; group < numbers.length; group++) {
    if (counts[group] >= least) continue;
    valid ??= allocate.bytes(numbers.length).fill(1);
    valid[group] = 0;
    numbers[group] = 0;
  }
  return new NumberColumn(layout, numbers, valid);
}
