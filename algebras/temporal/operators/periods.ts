import { type Operator, overloaded, scalar, signature, streamOf } from "../../../core/index.ts";
import {
  duration,
  END_OF_TIME,
  formatInstant,
  HOUR,
  instant,
  MINUTE,
  midnightOf,
  SECOND,
} from "../../datetime/index.ts";
import { equalities } from "../../spatial/index.ts";
import { bool, int } from "../../standard/index.ts";
import { commonTime, eitherTime, periodOf, shareTime, timeWithout } from "../model/periods.ts";
import { endOf, fromOf, HALF, startOf, toOf } from "../model/time.ts";
import type { Timeline } from "../model/timeline.ts";
import { periods } from "../types.ts";
import { FIRST_DAY, MAY_1, MAY_2, SECOND_DAY, TWO_DAYS } from "./samples.ts";

const DAY_1 = "theday(2024, 5, 1)";
const DAY_2 = "theday(2024, 5, 2)";
const BOTH = `[const periods value (${TWO_DAYS})]`;

const instantOf = ([year, month = 1, day = 1, hour = 0, minute = 0, second = 0]: readonly number[]): number =>
  midnightOf(year, month, day) + hour * HOUR + minute * MINUTE + second * SECOND;

/** The next span starts where the last field is one more. There is no year 0. */
function boundsOfSpan(fields: readonly number[]): [number, number] {
  const next = fields.length === 1 && fields[0] === -1 ? [1] : fields.with(-1, fields[fields.length - 1] + 1);
  return [instantOf(fields), instantOf(next)];
}

function calendarSpan(unit: string, position: number): Operator {
  const sample = [2024, 5, 1, 8, 30, 15].slice(0, position + 1);
  return scalar({
    name: `the${unit}`,
    help: `The ${unit} with these numbers, year first, as an interval that is open on the right.`,
    example: [`minimum(the${unit}(${sample.join(", ")}))`, `"${formatInstant(instantOf(sample))}"`],
    args: sample.map(() => int),
    result: periods,
    run(...fields) {
      const [start, end] = boundsOfSpan(fields);
      return Math.max(Math.abs(start), Math.abs(end)) <= END_OF_TIME ? periodOf(start, end - HALF) : undefined;
    },
  });
}

function setOperation(name: string, help: string, example: Operator["example"], run: typeof commonTime): Operator {
  return scalar({ name, help, example, args: [periods, periods], result: periods, run });
}

const lengthOf = ({ from, to }: Timeline): number => endOf(to) - startOf(from);

export const periodOperators = [
  scalar({
    name: "theRange",
    help: "The interval between two instants; the flags say whether each belongs to it.",
    example: [`theRange(${MAY_1}, ${MAY_2}, TRUE, FALSE)`, `(${FIRST_DAY})`],
    args: [instant, instant, bool, bool],
    result: periods,
    run: (a, b, withA, withB) =>
      a <= b ? periodOf(fromOf(a, withA), toOf(b, withB)) : periodOf(fromOf(b, withB), toOf(a, withA)),
  }),
  ...["year", "month", "day", "hour", "minute", "second"].map(calendarSpan),
  scalar({
    name: "theperiod",
    help: "The interval from the start of the first periods to the end of the second.",
    example: [`theperiod(${DAY_1}, ${DAY_2})`, `(${TWO_DAYS})`],
    args: [periods, periods],
    result: periods,
    run: (a, b) => (a.isEmpty || b.isEmpty ? undefined : periodOf(a.from, b.to)),
  }),
  setOperation("union", "The time in either periods.", [`${DAY_1} union ${DAY_2}`, `(${TWO_DAYS})`], eitherTime),
  setOperation(
    "minus",
    "The time in the first periods only.",
    [`${BOTH} minus ${DAY_1}`, `(${SECOND_DAY})`],
    timeWithout,
  ),
  setOperation(
    "intersection",
    "The time in both periods.",
    [`intersection(${BOTH}, ${DAY_1})`, `(${FIRST_DAY})`],
    commonTime,
  ),
  overloaded({
    name: "=",
    help: "Whether two periods have the same intervals.",
    example: [`${DAY_1} = ${DAY_2}`, "FALSE"],
    overloads: equalities([periods], true),
  }),
  overloaded({
    name: "#",
    help: "Whether two periods differ.",
    example: [`${DAY_1} # ${DAY_2}`, "TRUE"],
    overloads: equalities([periods], false),
  }),
  scalar({
    name: "intersects",
    help: "Whether two periods share some time.",
    example: [`${DAY_1} intersects ${DAY_2}`, "FALSE"],
    args: [periods, periods],
    result: bool,
    run: shareTime,
  }),
  overloaded({
    name: "inside",
    help: "Whether an instant, or all of some periods, lies in the periods.",
    example: [`${MAY_2} inside ${DAY_1}`, "FALSE"],
    overloads: [
      signature([instant, periods], bool, (time, during) => during.find(time) >= 0),
      signature([periods, periods], bool, (a, b) => timeWithout(a, b).isEmpty),
    ],
  }),
  overloaded({
    name: "before",
    syntax: "_ op _",
    help: "Whether all of the first is earlier than all of the second.",
    example: [`${DAY_1} before ${MAY_2}`, "TRUE"],
    overloads: [
      signature([periods, periods], bool, (a, b) => a.isEmpty || b.isEmpty || a.to < b.from),
      signature([periods, instant], bool, (a, time) => a.isEmpty || a.to < time),
      signature([instant, periods], bool, (time, b) => b.isEmpty || time < b.from),
    ],
  }),
  scalar({
    name: "minimum",
    help: "The start of the first interval, even if it is open.",
    example: [`minimum(${DAY_1})`, '"2024-05-01"'],
    args: [periods],
    result: instant,
    run: (time) => (time.isEmpty ? undefined : startOf(time.from)),
  }),
  scalar({
    name: "maximum",
    help: "The end of the last interval, even if it is open.",
    example: [`maximum(${DAY_1})`, '"2024-05-02"'],
    args: [periods],
    result: instant,
    run: (time) => (time.isEmpty ? undefined : endOf(time.to)),
  }),
  scalar({
    name: "get_duration",
    help: "The total length of the intervals.",
    example: ["get_duration(themonth(2024, 2))", "(29 0)"],
    args: [periods],
    result: duration,
    run: ({ units }) => units.reduce((sum, interval) => sum + lengthOf(interval), 0),
  }),
  scalar({
    name: "components",
    help: "Each interval as periods of its own.",
    example: [`components(themonth(2024, 5) minus ${DAY_2}) count`, "2"],
    args: [periods],
    result: streamOf(periods),
    run: ({ units }) => units,
  }),
];
