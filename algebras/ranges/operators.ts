import { type Operator, overloaded, type Signature, signature } from "../../core/index.ts";
import { equalities } from "../spatial/index.ts";
import { bool, int } from "../standard/index.ts";
import { extremeOf, REAL, type Timeline, whereBetween } from "../temporal/index.ts";
import { type Interval, intervalOf, type Range } from "./range.ts";
import { numberFamilies, type RangeFamily, rangeFamilies } from "./types.ts";

const LOW = "theRange(1, 4, TRUE, FALSE)";
const HIGH = "theRange(3, 9, TRUE, TRUE)";
const GEARS =
  '[const mint value ((("2024-05-01" "2024-05-02" TRUE FALSE) 2) (("2024-05-02" "2024-05-03" TRUE FALSE) 5))]';

function onRanges(
  name: string,
  help: string,
  example: Operator["example"],
  overloadsOf: (family: RangeFamily) => Signature | Signature[],
  families: readonly RangeFamily[] = rangeFamilies,
): Operator {
  return overloaded({ name, help, example, overloads: families.flatMap(overloadsOf) });
}

const only = (value: unknown): Range => [intervalOf(value, value)];

function valuesOfUnit(unit: Timeline): Interval {
  if (unit.kind === REAL) return intervalOf(extremeOf(unit, Math.min), extremeOf(unit, Math.max));
  return only(unit.kind.valueAt(unit.numbers, unit.start, 0))[0];
}

export const rangeOperators = [
  onRanges(
    "theRange",
    "The interval between two values; the flags say whether each belongs to it.",
    [LOW, "((1 4 TRUE FALSE))"],
    ({ plain, type, ranges }) =>
      signature([plain, plain, bool, bool], type, (a, b, withA, withB) => {
        const interval =
          ranges.compareValues(a, b) <= 0 ? intervalOf(a, b, withA, withB) : intervalOf(b, a, withB, withA);
        const holdsNone = !withA && !withB && ranges.isNext(interval[0].value, interval[1].value);
        return holdsNone || ranges.isEmpty(interval) ? undefined : [interval];
      }),
  ),
  onRanges(
    "union",
    "The values in either range. Closed intervals of consecutive ints are joined.",
    [`${LOW} union ${HIGH}`, "((1 9 TRUE TRUE))"],
    ({ type, ranges }) => signature([type, type], type, (a, b) => ranges.union([...a, ...b])),
  ),
  onRanges(
    "minus",
    "The values in the first range only.",
    [`${LOW} minus ${HIGH}`, "((1 3 TRUE FALSE))"],
    ({ type, ranges }) => signature([type, type], type, (a, b) => ranges.part(a, b, false)),
  ),
  onRanges(
    "intersection",
    "The values in both ranges.",
    [`intersection(${LOW}, ${HIGH})`, "((3 4 TRUE FALSE))"],
    ({ type, ranges }) => signature([type, type], type, (a, b) => ranges.part(a, b, true)),
  ),
  onRanges("=", "Whether two ranges have the same intervals.", [`${LOW} = ${HIGH}`, "FALSE"], ({ type }) =>
    equalities([type], true),
  ),
  onRanges("#", "Whether two ranges differ in their intervals.", [`${LOW} # ${HIGH}`, "TRUE"], ({ type }) =>
    equalities([type], false),
  ),
  onRanges("intersects", "Whether two ranges overlap.", [`${LOW} intersects ${HIGH}`, "TRUE"], ({ type, ranges }) =>
    signature([type, type], bool, (a, b) => ranges.part(a, b, true).length > 0),
  ),
  onRanges(
    "inside",
    "Whether a value, or all of a range, lies in the range.",
    [`4 inside ${LOW}`, "FALSE"],
    ({ plain, type, ranges }) => [
      signature([plain, type], bool, (value, range) => ranges.part(only(value), range, true).length > 0),
      signature([type, type], bool, (a, b) => ranges.part(a, b, false).length === 0),
    ],
  ),
  onRanges(
    "before",
    "Whether all of the first is less than all of the second.",
    [`${LOW} before 4`, "TRUE"],
    ({ plain, type, ranges }) => [
      signature([type, type], bool, (a, b) => ranges.isBefore(a, b)),
      signature([type, plain], bool, (range, value) => ranges.isBefore(range, only(value))),
      signature([plain, type], bool, (value, range) => ranges.isBefore(only(value), range)),
    ],
  ),
  onRanges("minimum", "The least bound of a range, even if it is open.", [`minimum(${LOW})`, "1"], ({ plain, type }) =>
    signature([type], plain, (range) => range[0]?.[0].value),
  ),
  onRanges(
    "maximum",
    "The greatest bound of a range, even if it is open.",
    [`maximum(${LOW})`, "4"],
    ({ plain, type }) => signature([type], plain, (range) => range.at(-1)?.[1].value),
  ),
  onRanges("no_components", "The number of intervals in a range.", [`no_components(${LOW})`, "1"], ({ type }) =>
    signature([type], int, ({ length }) => length),
  ),
  onRanges(
    "isempty",
    "Whether a range is undefined or has no intervals.",
    [`isempty(${LOW} minus ${LOW})`, "TRUE"],
    ({ type }) =>
      signature(
        [type],
        bool,
        ({ length }) => length === 0,
        () => true,
      ),
  ),
  onRanges(
    "mbrange",
    "The closed interval from the least to the greatest bound of a range.",
    [`mbrange(${LOW})`, "((1 4 TRUE TRUE))"],
    ({ type }) =>
      signature([type], type, (range) =>
        range.length === 0 ? range : [intervalOf(range[0][0].value, range[range.length - 1][1].value)],
      ),
    numberFamilies,
  ),
  onRanges(
    "rangevalues",
    "The values that a moving value takes, as closed intervals.",
    [`rangevalues(${GEARS})`, "((2 2 TRUE TRUE) (5 5 TRUE TRUE))"],
    ({ moving, type, ranges }) => signature([moving], type, ({ units }) => ranges.union(units.map(valuesOfUnit))),
  ),
  onRanges(
    "at",
    "The parts of a moving value during which it is in a range.",
    [`no_components(${GEARS} at ${HIGH})`, "1"],
    ({ moving, type }) =>
      signature([moving, type], moving, (whole, range) =>
        whereBetween(
          whole,
          range.map(([from, to]) => [from.value, to.value, !from.isAfter, to.isAfter]),
        ),
      ),
  ),
];
