import { type DataType, dataType, isList, type NestedList, UserError, writeList } from "../../core/index.ts";
import { int } from "../standard/index.ts";
import { type Family, ofBool, ofInt, ofReal, ofString } from "../temporal/index.ts";
import { type Interval, intervalOf, type Range, Ranges } from "./range.ts";

export interface RangeFamily extends Pick<Family, "plain" | "moving"> {
  readonly ranges: Ranges;
  readonly type: DataType<Range>;
}

function rangeFamily({ plain, moving }: Family, example: string): RangeFamily {
  const ranges = new Ranges(plain.compare, plain === int ? (a, b) => (a as number) + 1 === b : undefined);
  const write = ([from, to]: Interval): NestedList => [
    plain.toList(from.value),
    plain.toList(to.value),
    !from.isAfter,
    to.isAfter,
  ];

  function read(list: NestedList): Interval | undefined {
    if (!isList(list) || list.length !== 4 || typeof list[2] !== "boolean" || typeof list[3] !== "boolean")
      return undefined;
    const [low, high] = [plain.fromList(list[0]), plain.fromList(list[1])];
    if (low === undefined || high === undefined) return undefined;
    const interval = intervalOf(low, high, list[2], list[3]);
    if (ranges.isEmpty(interval)) throw new UserError(`the interval ${writeList(list)} is empty`);
    return interval;
  }

  const type = dataType<Range>({
    name: `r${plain.name}`,
    help: `Intervals of type ${plain.name} that do not overlap, each as its bounds and whether these belong to it.`,
    example: `((${example} TRUE FALSE))`,
    fromList(list) {
      const intervals = isList(list) ? list.map(read) : [undefined];
      if (intervals.includes(undefined)) return undefined;
      const range = ranges.sorted(intervals as Interval[]);
      const overlapping = range.find((interval, i) => i > 0 && !ranges.isBefore([range[i - 1]], [interval]));
      if (overlapping) throw new UserError(`the interval ${writeList(write(overlapping))} overlaps another`);
      return range;
    },
    toList: (range) => range.map(write),
    compare: (a, b) => ranges.compare(a, b),
    hash: (range) => (range.length === 0 ? 0 : plain.hash(range[0][0].value)),
    byteLength: ({ length }) => 32 + 128 * length,
  });
  return { plain, moving, ranges, type };
}

export const numberFamilies = [rangeFamily(ofInt, "1 4"), rangeFamily(ofReal, "0.5 2.0")];
export const rangeFamilies = [...numberFamilies, rangeFamily(ofBool, "FALSE TRUE"), rangeFamily(ofString, '"a" "n"')];
