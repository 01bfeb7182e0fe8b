import { type Aggregation, aggregationOf, allocate, compareNumbers, type DataType } from "../../../core/index.ts";
import { definedWhereCounted } from "./counts.ts";

const seeking = (start: number, better: (best: number, value: number) => number) => ({
  start,
  step: better,
  merge: better,
});

// NaN is the greatest number, so it is where the search for the least starts.
const LEAST = seeking(Number.NaN, (best, value) => (compareNumbers(value, best) < 0 ? value : best));
const GREATEST = seeking(-Infinity, (best, value) => Math.max(best, value));
const ALL = seeking(1, (best, value) => (value ? best : 0));
const ANY = seeking(0, (best, value) => (value ? 1 : best));

function asInts(numbers: Float64Array): Int32Array {
  const ints = allocate.ints(numbers.length);
  ints.set(numbers);
  return ints;
}

/** `sign` is 1 for the greatest value and -1 for the least. */
export function extremeOf(dataType: DataType, sign: 1 | -1): Aggregation {
  const { layout } = dataType;
  if (layout === "string" || layout === "object") {
    const better = (best: unknown, value: unknown) =>
      best === undefined || (value !== undefined && sign * dataType.compare(value, best) > 0) ? value : best;
    return aggregationOf({
      result: dataType,
      start: (): unknown => undefined,
      step: better,
      merge: better,
      finish: (best) => best,
      storedAs: dataType,
      anyOrder: true,
    });
  }
  const [least, greatest] = layout === "bool" ? [ALL, ANY] : [LEAST, GREATEST];
  return {
    tally: {
      ...(sign > 0 ? greatest : least),
      finish: (best, counts) => definedWhereCounted(layout, layout === "bool" ? asInts(best) : best, counts),
    },
    anyOrder: true,
  };
}
