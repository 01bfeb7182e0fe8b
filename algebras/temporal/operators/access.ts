import {
  type Operator,
  operator,
  overloaded,
  scalar,
  signature,
  streamOf,
  streamType,
  valuesOf,
} from "../../../core/index.ts";
import { BEGIN_OF_TIME, END_OF_TIME, instant } from "../../datetime/index.ts";
import { equalities } from "../../spatial/index.ts";
import { bool, int } from "../../standard/index.ts";
import { definitionTime, gapsOf, shareTime } from "../model/periods.ts";
import { truthDuring } from "../model/quantities.ts";
import { endOf, startOf } from "../model/time.ts";
import type { Timeline } from "../model/timeline.ts";
import { families, type Intime, mbool, movingTypes, periods, unitTypes } from "../types.ts";
import { LEG, MAY_2, THREE_THEN_FIVE, TRIP, TWO_DAYS } from "./samples.ts";

const temporalTypes = [...movingTypes, ...unitTypes];

const intimeOf = ({ kind, numbers }: Timeline, at: number, time: number): Intime<unknown> => ({
  instant: time,
  value: kind.valueAt(numbers, at, time),
});

function atInstant(timeline: Timeline, time: number): Intime<unknown> | undefined {
  const at = timeline.find(time);
  return at < 0 ? undefined : intimeOf(timeline, at, time);
}

/** `initial` and `final`, which also take the stream that restricting a single unit gives. */
function atBound(name: string, word: string, value: string, pick: (timeline: Timeline) => Intime<unknown>): Operator {
  const sign = name === "initial" ? 1 : -1;
  return operator({
    name,
    signature: "(mX | uX | stream(uX)) -> iX",
    help: `The value at the ${word} bound, even if that is open.`,
    example: [`${name}(${TRIP})`, value],
    pulls: "all",
    bind(call) {
      const [source] = call.arity(1);
      const whole = families.find(({ moving, unit }) => source.is(moving) || source.is(unit));
      if (whole) return { type: whole.intime.name, scalar: (it: Timeline) => (it.isEmpty ? undefined : pick(it)) };
      const family = families.find(({ unit }) => source.is(streamType(unit.name)));
      if (!family) return source.reject("a moving value, a unit or a stream of units");
      const input = source.values();
      return {
        type: family.intime.name,
        run() {
          let outermost: Timeline | undefined;
          for (const unit of valuesOf<Timeline>(input.open())) {
            if (unit && (!outermost || sign * (unit.from - outermost.from) < 0)) outermost = unit;
          }
          return outermost && pick(outermost);
        },
      };
    },
  });
}

function sameUnits(name: string, help: string, wanted: boolean): Operator {
  const example = [`${TRIP} ${name} ${TRIP}`, wanted ? "TRUE" : "FALSE"] as const;
  return overloaded({ name, syntax: "_ op _", help, example, overloads: equalities(movingTypes, wanted) });
}

const always = () => true;

export const accessOperators = [
  overloaded({
    name: "atinstant",
    syntax: "_ op _",
    help: "The value of a moving value or unit at an instant; undefined where it has none.",
    example: [`${TRIP} atinstant ${MAY_2}`, '("2024-05-02" (3.0 4.0))'],
    overloads: families.map(({ moving, unit, intime }) => signature([[moving, unit], instant], intime, atInstant)),
  }),
  atBound("initial", "first", '("2024-05-01" (0.0 0.0))', (it) => intimeOf(it, it.start, startOf(it.from))),
  atBound("final", "last", '("2024-05-03" (6.0 8.0))', (it) => intimeOf(it, it.last, endOf(it.to))),
  scalar({
    name: "inst",
    help: "The instant of a value at an instant.",
    example: [`inst(final(${TRIP}))`, '"2024-05-03"'],
    args: [families.map(({ intime }) => intime)],
    result: instant,
    run: (intime) => intime.instant,
  }),
  overloaded({
    name: "val",
    help: "The value of a value at an instant.",
    example: [`val(final(${TRIP}))`, "(6.0 8.0)"],
    overloads: families.map(({ intime, plain }) => signature([intime], plain, ({ value }) => value)),
  }),
  scalar({
    name: "deftime",
    help: "The periods in which a moving value or unit has a value.",
    example: [`deftime(${THREE_THEN_FIVE})`, `(${TWO_DAYS})`],
    args: [temporalTypes],
    result: periods,
    run: definitionTime,
  }),
  overloaded({
    name: "present",
    syntax: "_ op _",
    help: "Whether a moving value or unit has a value at an instant, or at some time of the periods.",
    example: [`${TRIP} present ${MAY_2}`, "TRUE"],
    overloads: [
      signature([temporalTypes, instant], bool, (timeline, time) => timeline.find(time) >= 0),
      signature([temporalTypes, periods], bool, shareTime),
    ],
  }),
  scalar({
    name: "no_components",
    help: "The number of units of a moving value, or of intervals in periods.",
    example: [`no_components(${THREE_THEN_FIVE})`, "2"],
    args: [[...movingTypes, periods]],
    result: int,
    run: ({ count }) => count,
  }),
  overloaded({
    name: "isempty",
    help: "Whether periods are undefined or empty, or a unit or intime value undefined; when a moving value has none.",
    example: [`isempty(${TRIP} atinstant theInstant(2025))`, "TRUE"],
    overloads: [
      signature([[periods, ...unitTypes]], bool, ({ isEmpty }) => isEmpty, always),
      signature([families.map(({ intime }) => intime)], bool, () => false, always),
      signature([movingTypes], mbool, (moving) =>
        truthDuring(false, definitionTime(moving), gapsOf(moving, BEGIN_OF_TIME, END_OF_TIME)),
      ),
    ],
  }),
  overloaded({
    name: "units",
    help: "The units of a moving value, in time order.",
    example: [`units(${THREE_THEN_FIVE}) count`, "2"],
    overloads: families.map(({ moving, unit }) => signature([moving], streamOf(unit), ({ units }) => units)),
  }),
  overloaded({
    name: "getunit",
    help: "The unit of a moving value at a position, counted from 0.",
    example: [`getunit(${TRIP}, 0)`, LEG],
    overloads: families.map(({ moving, unit, kind }) =>
      signature([moving, int], unit, (timeline, position) =>
        position >= 0 && position < timeline.count
          ? timeline.unitAt(timeline.start + position * kind.stride)
          : undefined,
      ),
    ),
  }),
  sameUnits("equal", "Whether two moving values have the same units.", true),
  sameUnits("nonequal", "Whether two moving values differ in their units.", false),
];
