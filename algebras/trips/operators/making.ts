import {
  type Accumulator,
  type Argument,
  type Attribute,
  aggregating,
  columnOf,
  countedWarnings,
  type DataType,
  type NumberColumn,
  type ObjectColumn,
  operator,
  type Schema,
  scalar,
  streamOf,
  type Vector,
} from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { type Point, point } from "../../spatial/index.ts";
import { mpoint, piecesBetweenGaps } from "../../temporal/index.ts";
import { copyRuns, FixCollector, sizeOf } from "../model/collector.ts";
import { type Fixes, oneFixPerInstant, roomForTrip, sortFixes, tripOfFixes } from "../model/fixes.ts";
import { fixes } from "../types.ts";

const CONFLICTS = "maketrip dropped positions because a lesser one has the same instant";

/** Trips share arrays of up to this length, since many large allocations would each set off the garbage collector. */
const SHARED_NUMBERS = 1 << 25;

function noteGaps(gaps: number[], vector: Vector, groups: Int32Array, groupCount: number): void {
  const { data, valid } = vector.column as NumberColumn;
  while (gaps.length < groupCount) gaps.push(Infinity);
  for (let row = 0; row < groups.length; row++) {
    if (data[row] < gaps[groups[row]] && valid?.[row] !== 0) gaps[groups[row]] = data[row];
  }
}

/** `commonGap` holds for all groups. A gap that comes with the rows holds for their group; of several, the least. */
function tripAccumulator(commonGap: number | undefined, warn: (conflicts: number) => void): Accumulator {
  const collector = new FixCollector();
  const gaps: number[] = [];
  const gapOf = (group: number) => (gaps[group] < Infinity ? gaps[group] : undefined);

  return {
    heldBytes: () => collector.byteLength,
    add(times, groups, groupCount, positions, gap) {
      const places = (positions.column as ObjectColumn).values as (Point | undefined)[];
      collector.addRows(times.column as NumberColumn, places, groups, groupCount);
      if (gap) noteGaps(gaps, gap, groups, groupCount);
    },
    stored(groupCount) {
      const joined = collector.runs(groupCount).map((runs): Fixes => {
        const end = sizeOf(runs);
        return runs.length === 1 ? runs[0] : { numbers: copyRuns(runs, new Float64Array(end)), start: 0, end };
      });
      return [
        columnOf(fixes, joined),
        columnOf(
          duration,
          Array.from(joined, (_, group) => gapOf(group)),
        ),
      ];
    },
    merge([parts, gap], groups, groupCount) {
      for (let row = 0; row < groups.length; row++) collector.addRun(groups[row], parts.get(row) as Fixes, groupCount);
      noteGaps(gaps, gap, groups, groupCount);
    },
    finish(groupCount) {
      const all = collector.runs(groupCount);
      const largest = all.reduce((most, runs) => Math.max(most, sizeOf(runs)), 0);
      const [numbers, spare] = [new Float64Array(largest), new Float64Array(largest)];
      let left = all.reduce((sum, runs) => sum + roomForTrip(sizeOf(runs)), 0);
      let [units, used] = [new Float64Array(0), 0];
      const trips = all.map((runs, group) => {
        const gap = commonGap ?? gapOf(group);
        if (runs.length === 0 || gap === undefined) return undefined;
        sortFixes(copyRuns(runs, numbers), sizeOf(runs), spare);
        const { size, conflicts } = oneFixPerInstant(numbers, sizeOf(runs));
        warn(conflicts);
        if (used + roomForTrip(size) > units.length) {
          [units, used] = [new Float64Array(Math.max(Math.min(left, SHARED_NUMBERS), roomForTrip(size))), 0];
        }
        const trip = tripOfFixes(numbers, size, gap, units, used);
        used = trip.end;
        left -= roomForTrip(sizeOf(runs));
        return trip;
      });
      return columnOf(mpoint, trips);
    },
  };
}

function attributeOfType(name: Argument, schema: Schema, type: DataType): Attribute {
  const found = name.attributeOf(schema);
  return found.dataType === type
    ? found
    : name.fail(`expected ${type.name}, but ${found.name} is ${found.dataType.name}`);
}

const THREE_FIXES =
  '[const rel(tuple([T: instant, P: point])) value (("2024-05-02" (3.0 4.0)) ("2024-05-01" (0.0 0.0)) ("2024-05-09" (5.0 5.0)))]';

export const makingOperators = [
  operator({
    name: "maketrip",
    syntax: "_ op[_, _, _]",
    signature: "stream(tuple) x instant attribute x point attribute [x duration] -> mpoint",
    help: "The trip through fixes in any order. Those further apart in time than the duration are not joined.",
    example: [
      `${THREE_FIXES} feed maketrip[T, P, create_duration(2, 0)]`,
      '((("2024-05-01" "2024-05-02" TRUE TRUE) (0.0 0.0 3.0 4.0)) (("2024-05-09" "2024-05-09" TRUE TRUE) (5.0 5.0 5.0 5.0)))',
    ],
    pulls: "all",
    reads: "named",
    bind(call) {
      const [source, time, position, gap] = call.arity(3, 4);
      const stream = source.tuples();
      const input = attributeOfType(time, stream.schema, instant);
      const moreInputs = [attributeOfType(position, stream.schema, point)];
      let commonGap = (): number | undefined => (gap ? undefined : Infinity);
      if (gap?.plan.kind === "identifier") moreInputs.push(attributeOfType(gap, stream.schema, duration));
      else if (gap) commonGap = gap.value(duration);
      const warn = (conflicts: number) => call.context.use(countedWarnings).add(CONFLICTS, conflicts);
      return aggregating(call, stream, mpoint, {
        input,
        moreInputs,
        anyOrder: true,
        storedAs: [fixes, duration],
        start: () => tripAccumulator(commonGap(), warn),
      });
    },
  }),
  scalar({
    name: "legs",
    help: "The parts of a trip that have no gap in time.",
    example: [`legs(${THREE_FIXES} feed maketrip[T, P, create_duration(2, 0)]) count`, "2"],
    args: [mpoint],
    result: streamOf(mpoint),
    run: (trip) => piecesBetweenGaps(trip),
  }),
];
