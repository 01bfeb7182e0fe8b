import { overloaded, scalar, signature, streamOf } from "../../../core/index.ts";
import { duration, END_OF_TIME, instant } from "../../datetime/index.ts";
import { bool } from "../../standard/index.ts";
import { PERIOD } from "../model/kinds.ts";
import { periodOf, piecesBetweenGaps, timeWithout } from "../model/periods.ts";
import { endOf, fromOf, isClosed, startOf, toOf } from "../model/time.ts";
import { Timeline, TimelineBuilder } from "../model/timeline.ts";
import { interval, movingTypes, periods, unitTypes } from "../types.ts";
import { FIRST_DAY, MAY_1, MAY_2, SECOND_DAY, THREE_THEN_FIVE, TWO_DAYS } from "./samples.ts";

const A_DAY = "create_duration(1, 0)";
const TWO_APART = "(theday(2024, 5, 1) union theday(2024, 5, 3))";

function periodsOf(parts: readonly Timeline[]): Timeline {
  const result = new TimelineBuilder(PERIOD);
  for (const { from, to } of parts) result.add(from, to);
  return result.finish();
}

const spanOf = (timeline: Timeline): Timeline | undefined =>
  timeline.isEmpty ? undefined : periodOf(timeline.from, timeline.to);

function shiftedInTime(timeline: Timeline, later: number): Timeline | undefined {
  if (timeline.isEmpty) return timeline;
  if (Math.max(-(timeline.from + later), timeline.to + later) > END_OF_TIME) return undefined;
  const { kind, numbers, start, end } = timeline;
  const shifted = numbers.slice(start, end);
  for (let at = 0; at < shifted.length; at += kind.stride) {
    shifted[at] += later;
    shifted[at + 1] += later;
  }
  return new Timeline(kind, shifted, 0, shifted.length);
}

const between = (start: number, end: number, withStart: boolean, withEnd: boolean) =>
  end > END_OF_TIME ? undefined : periodOf(fromOf(start, withStart), toOf(end, withEnd));

export const gapOperators = [
  overloaded({
    name: "splitAtGaps",
    help: "The parts of a moving value between its gaps in time, or between those longer than the duration.",
    example: [`splitAtGaps(zero() atperiods ${TWO_APART}) count`, "2"],
    overloads: movingTypes.flatMap((moving) => [
      signature([moving], streamOf(moving), (whole) => piecesBetweenGaps(whole, 0)),
      signature([moving, duration], streamOf(moving), piecesBetweenGaps),
    ]),
  }),
  overloaded({
    name: "fillGaps",
    help: "Closes the gaps in periods, or those up to the duration.",
    example: [`no_components(fillGaps(${TWO_APART}, ${A_DAY}))`, "1"],
    overloads: [
      signature([periods], periods, (times) => spanOf(times) ?? times),
      signature([periods, duration], periods, (times, longest) => periodsOf(piecesBetweenGaps(times, longest))),
    ],
  }),
  scalar({
    name: "removeShort",
    help: "The intervals that are longer than the duration, and the closed ones of just that length.",
    example: [`removeShort(${TWO_APART}, ${A_DAY})`, "()"],
    args: [periods, duration],
    result: periods,
    run: ({ units }, least) =>
      periodsOf(
        units.filter(({ from, to }) => endOf(to) - startOf(from) >= least + (isClosed(from) && isClosed(to) ? 0 : 1)),
      ),
  }),
  overloaded({
    name: "timeshift",
    syntax: "_ op[_]",
    help: "A moving value so much later.",
    example: [`(${THREE_THEN_FIVE} at 3) timeshift[${A_DAY}]`, `((${SECOND_DAY} 3))`],
    overloads: movingTypes.map((moving) => signature([moving, duration], moving, shiftedInTime)),
  }),
  overloaded({
    name: "createPeriods",
    help: "One interval, from an instant to another or for a duration; undefined if it would be reversed or empty.",
    example: [`createPeriods(${MAY_1}, ${A_DAY}, TRUE, FALSE)`, `(${FIRST_DAY})`],
    overloads: [
      signature([instant, instant, bool, bool], periods, between),
      signature([instant, duration, bool, bool], periods, (start, length, ...flags) =>
        between(start, start + length, ...flags),
      ),
    ],
  }),
  overloaded({
    name: "contains",
    help: "Whether periods or an interval hold an instant, or all of the second.",
    example: [`theday(2024, 5, 1) contains ${MAY_2}`, "FALSE"],
    overloads: [
      signature([[periods, interval], instant], bool, (times, time) => times.find(time) >= 0),
      signature(
        [
          [periods, interval],
          [periods, interval],
        ],
        bool,
        (a, b) => timeWithout(b, a).isEmpty,
      ),
    ],
  }),
  scalar({
    name: "getInterval",
    help: "The interval from the first start to the last end.",
    example: [`getInterval(${THREE_THEN_FIVE})`, TWO_DAYS],
    args: [[...movingTypes, ...unitTypes, periods]],
    result: interval,
    run: spanOf,
  }),
  scalar({
    name: "mbrange",
    help: "The closed interval from the first start to the last end of some periods.",
    example: [`mbrange(${TWO_APART})`, '(("2024-05-01" "2024-05-04" TRUE TRUE))'],
    args: [periods],
    result: periods,
    run: (times) => (times.isEmpty ? times : periodOf(startOf(times.from), endOf(times.to))),
  }),
];
