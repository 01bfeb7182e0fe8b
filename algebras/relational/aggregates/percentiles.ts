// Aggregates that pick from the sorted values of a group.

import {
  type Aggregation,
  type Argument,
  aggregating,
  type Call,
  columnComparator,
  columnOf,
  compareValues,
  type DataType,
  type Operator,
  operator,
  UserError,
} from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { bool, int, longint, num, real } from "../../standard/index.ts";
import { attributeAmong } from "./attribute-fold.ts";
import { type GroupedNumbers, GroupValues, groupsIn, kept, selectNumber } from "./sorted-values.ts";

const INTERPOLATED: readonly DataType[] = [...num, duration, instant];

/** `results` gives one value for each group. */
const ofAllValues = (
  dataType: DataType,
  result: DataType,
  results: (values: GroupValues, groupCount: number) => unknown[],
): Aggregation => ({
  anyOrder: true,
  start(context) {
    const values = new GroupValues(context, dataType);
    return {
      add: (vector, groups) => values.add(vector, groups),
      finish(groupCount) {
        try {
          return columnOf(result, results(values, groupCount));
        } finally {
          values.remove();
        }
      },
    };
  },
});

/** For each group with values, those at the whole places before and after its place among them. */
type Neighbours = (group: number, before: unknown, after: unknown) => void;

function bySelecting({ numbers, starts }: GroupedNumbers, places: Float64Array, found: Neighbours): void {
  const hasNaN = numbers.includes(Number.NaN);
  for (let group = 0; group < places.length; group++) {
    const [start, end] = [starts[group], starts[group + 1]];
    if (start === end) continue;
    const at = start + Math.floor(places[group]);
    if (hasNaN) numbers.subarray(start, end).sort();
    else selectNumber(numbers, start, end, at);
    const isWhole = Number.isInteger(places[group]);
    found(group, numbers[at], isWhole ? numbers[at] : hasNaN ? numbers[at + 1] : leastOf(numbers, at + 1, end));
  }
}

function leastOf(numbers: Float64Array, start: number, end: number): number {
  let least = numbers[start];
  for (let at = start + 1; at < end; at++) if (numbers[at] < least) least = numbers[at];
  return least;
}

function bySorting(values: GroupValues, places: Float64Array, found: Neighbours): void {
  let [group, place] = [-1, 0];
  let before: unknown;
  for (const batch of values.sorted(false)) {
    const groups = groupsIn(batch);
    for (let row = 0; row < batch.length; row++, place++) {
      if (groups[row] !== group) [group, place] = [groups[row], 0];
      if (place === Math.floor(places[group])) before = kept(batch.vectors[1].get(row));
      if (place === Math.ceil(places[group])) found(group, before, kept(batch.vectors[1].get(row)));
    }
  }
}

interface Percentile {
  readonly interpolates: boolean;
  fraction(): number | undefined;
  isDescending(): boolean;
}

const resultOf = (type: DataType, { interpolates }: Percentile): DataType =>
  interpolates && type === int ? real : type;

/** How a percentile follows from sorted values. */
export interface Picking {
  /** Counted from 0. It may lie between two values. */
  placeAmong(count: number): number;
  between(before: unknown, after: unknown, place: number): unknown;
}

/** Undefined if the fraction is. */
function pickingOf(percentile: Percentile, result: DataType): Picking | undefined {
  const [fraction, isDescending] = [percentile.fraction(), percentile.isDescending()];
  if (fraction === undefined) return undefined;
  if (!(fraction >= 0 && fraction <= 1)) throw new UserError(`the fraction ${fraction} is not between 0 and 1`);
  return {
    placeAmong(count) {
      const place = percentile.interpolates ? fraction * (count - 1) : Math.max(Math.ceil(fraction * count) - 1, 0);
      return isDescending ? count - 1 - place : place;
    },
    between(before, after, place) {
      if (place % 1 === 0 || before === after) return before;
      const value = (before as number) + ((after as number) - (before as number)) * (place % 1);
      return result === real ? value : Math.round(value) + 0;
    },
  };
}

/** With `picking`, a window need not sort each frame. */
function percentileOf(dataType: DataType, percentile: Percentile): Aggregation & { picking(): Picking | undefined } {
  const result = resultOf(dataType, percentile);
  const isNumber = dataType.layout === "int" || dataType.layout === "real";
  const aggregation = ofAllValues(dataType, result, (values, groupCount) => {
    const picking = pickingOf(percentile, result);
    const results = new Array<unknown>(groupCount).fill(undefined);
    if (!picking) return results;
    const counts = values.counts(groupCount);
    const places = counts.map(picking.placeAmong);
    const found: Neighbours = (group, before, after) => {
      results[group] = picking.between(before, after, places[group]);
    };
    const grouped = isNumber ? values.grouped(counts) : undefined;
    if (grouped) bySelecting(grouped, places, found);
    else bySorting(values, places, found);
    return results;
  });
  return { ...aggregation, isLight: isNumber, picking: () => pickingOf(percentile, result) };
}

const modeOf = (dataType: DataType, isDescending: () => boolean): Aggregation =>
  ofAllValues(dataType, dataType, (values, groupCount) => {
    const modes = new Array<unknown>(groupCount).fill(undefined);
    let [group, run, longest] = [-1, 0, 0];
    let last: unknown;
    for (const batch of values.sorted(isDescending())) {
      const [groups, column] = [groupsIn(batch), batch.column(1)];
      const compare = columnComparator(column, column);
      for (let row = 0; row < batch.length; row++) {
        if (groups[row] !== group) [group, run, longest] = [groups[row], 0, 0];
        else if (row > 0 ? compare(row - 1, row) : compareValues(dataType, last, column.get(0))) run = 0;
        if (++run > longest) [longest, modes[group]] = [run, kept(column.get(row))];
      }
      last = column.get(batch.length - 1);
    }
    return modes;
  });

function flag(argument: Argument | undefined): () => boolean {
  const value = argument?.value(bool);
  return () => value?.() === true;
}

function bindPercentile(call: Call, accepts: readonly DataType[] | undefined, of: (type: DataType) => Percentile) {
  const stream = call.args[0].tuples();
  const input = attributeAmong(call.args[1], stream.schema, accepts);
  const percentile = of(input.dataType);
  const aggregation = { input, ...percentileOf(input.dataType, percentile) };
  return aggregating(call, stream, resultOf(input.dataType, percentile), aggregation);
}

const FOLDING = { pulls: "all", reads: "named" } as const;

const percentile = (name: string, interpolates: boolean, help: string, result: string): Operator =>
  operator({
    ...FOLDING,
    name,
    syntax: "_ op[_, _, _]",
    signature: `stream(tuple) x attribute x real [x bool] -> ${interpolates ? "real, instant or duration" : "its type"}`,
    help: `${help} With TRUE, the values are sorted downwards.`,
    example: [`intstream(1, 4) ts[N: .] ${name}[N, 0.25]`, result],
    bind(call) {
      const [, , share, direction] = call.arity(3, 4);
      const [fraction, isDescending] = [share.value(share.is(int) ? int : real), flag(direction)];
      return bindPercentile(call, interpolates ? INTERPOLATED : undefined, () => ({
        interpolates,
        fraction,
        isDescending,
      }));
    },
  });

export const percentileOperators = [
  percentile("percentile_cont", true, "The value at that fraction of the sorted values, interpolated.", "1.75"),
  percentile("percentile_disc", false, "The first of the sorted values that reaches that fraction of them.", "1"),
  operator({
    ...FOLDING,
    name: "median",
    syntax: "_ op[_]",
    signature: "stream(tuple) x attribute -> real for numbers, else its type",
    help: "The middle one of the defined values. Of two, the mean for numbers and times, and otherwise the first.",
    example: ["intstream(1, 4) ts[N: .] median[N]", "2.5"],
    bind(call) {
      const [, name] = call.arity(2);
      return bindPercentile(call, undefined, (type) => {
        if (type === longint) name.fail(`expected another type than longint for ${name.name()}`);
        return { interpolates: INTERPOLATED.includes(type), fraction: () => 0.5, isDescending: () => false };
      });
    },
  }),
  operator({
    ...FOLDING,
    name: "mode",
    syntax: "_ op[_, _]",
    signature: "stream(tuple) x attribute [x bool] -> its type",
    help: "The most frequent defined value. Of several, the least, or with TRUE the greatest.",
    example: ["intstream(1, 5) ts[N: . div 2] mode[N]", "1"],
    bind(call) {
      const [source, name, direction] = call.arity(2, 3);
      const stream = source.tuples();
      const input = name.attributeOf(stream.schema);
      return aggregating(call, stream, input.dataType, { input, ...modeOf(input.dataType, flag(direction)) });
    },
  }),
];
