import { type DataType, type Operator, overloaded, scalar, signature, streamOf } from "../../../core/index.ts";
import { BEGIN_OF_TIME, END_OF_TIME } from "../../datetime/index.ts";
import { real } from "../../standard/index.ts";
import { ofAnyUnits } from "../model/assembly.ts";
import { BOOL, INT, REAL } from "../model/kinds.ts";
import { gapsOf, restricted } from "../model/periods.ts";
import { calculated, summed, truthDuring } from "../model/quantities.ts";
import { absolute, derivableOf, derivativeOf, linearized, rewritten } from "../model/reals.ts";
import { asUnit, constantDuring, type Kind, type Timeline, TimelineBuilder } from "../model/timeline.ts";
import { mbool, mint, mreal, periods, ubool, uint, ureal } from "../types.ts";
import { FIRST_DAY, ON_THEN_OFF, RISING, SECOND_DAY, SEVEN, THREE_THEN_FIVE, TWO_DAYS } from "./samples.ts";

const converted = (timeline: Timeline, kind: Kind): Timeline =>
  rewritten(timeline, kind, ({ c }, from, to, into) =>
    kind === REAL ? into.add(from, to, 0, 0, c) : into.add(from, to, kind === BOOL ? Number(c !== 0) : c),
  );

function conversion(
  from: DataType<Timeline>,
  to: DataType<Timeline>,
  kind: Kind,
  sample: string,
  value: string,
): Operator {
  const name = `${from.name}2${to.name}`;
  return scalar({
    name,
    help: `The ${to.name} with the same units. TRUE is 1, and any number but 0 is TRUE.`,
    example: [`val(initial(${name}(${sample})))`, value],
    args: [from],
    result: to,
    run: (timeline) => converted(timeline, kind),
  });
}

function distanceOf(a: Timeline, b: Timeline): Timeline | undefined {
  const difference = calculated(a, b, summed(-1)) ?? calculated(b, a, summed(-1));
  return difference && absolute(difference);
}

const extended = (whole: Timeline, unit: Timeline): Timeline =>
  ofAnyUnits(whole.kind, [...whole.units, ...restricted(unit, gapsOf(whole)).units]);

export const numberOperators = [
  overloaded({
    name: "abs",
    help: "The absolute value at every instant. A unit is cut at its zeros.",
    example: [`maximum(abs(${RISING} - 9.0))`, "8.0"],
    overloads: [
      signature([uint], uint, (unit) =>
        rewritten(unit, INT, ({ c }, from, to, into) => into.add(from, to, Math.abs(c))),
      ),
      signature([ureal], streamOf(ureal), (unit) => absolute(unit).units),
      signature([mreal], mreal, absolute),
    ],
  }),
  overloaded({
    name: "distance",
    help: "The absolute difference at every instant; undefined if a unit under a square root cannot hold it.",
    example: [`maximum(distance(${RISING}, 2.0))`, "3.0"],
    overloads: [
      signature([mreal, mreal], mreal, distanceOf),
      signature([mreal, real], mreal, (a, value) => distanceOf(a, constantDuring(REAL, value, a))),
      signature([real, mreal], mreal, (value, b) => distanceOf(b, constantDuring(REAL, value, b))),
    ],
  }),
  conversion(uint, ureal, REAL, SEVEN, "7.0"),
  conversion(mint, mreal, REAL, THREE_THEN_FIVE, "3.0"),
  conversion(mint, mbool, BOOL, THREE_THEN_FIVE, "TRUE"),
  conversion(mbool, mint, INT, ON_THEN_OFF, "1"),
  scalar({
    name: "zero",
    help: "The moving int that is 0 at all times.",
    example: ["zero() atperiods theday(2024, 5, 1)", `((${FIRST_DAY} 0))`],
    args: [],
    result: mint,
    run: () => new TimelineBuilder(INT).add(BEGIN_OF_TIME, END_OF_TIME, 0).finish(),
  }),
  scalar({
    name: "periods2mint",
    help: "1 during the periods, and 0 at all other times.",
    example: ["periods2mint(theday(2024, 5, 1)) at 1", `((${FIRST_DAY} 1))`],
    args: [periods],
    result: mint,
    run: (times) => converted(truthDuring(true, times, gapsOf(times, BEGIN_OF_TIME, END_OF_TIME)), INT),
  }),
  overloaded({
    name: "extdeftime",
    help: "A moving value, with the unit's value at those times of the unit at which it has none.",
    example: [`extdeftime(${THREE_THEN_FIVE} at 5, ${SEVEN})`, `((${FIRST_DAY} 7) (${SECOND_DAY} 5))`],
    overloads: [signature([mbool, ubool], mbool, extended), signature([mint, uint], mint, extended)],
  }),
  overloaded({
    name: "derivative",
    aliases: ["derivative_new"],
    help: "The change of a moving real per day. Units under a square root are left out.",
    example: [`derivative(${RISING})`, `((${TWO_DAYS} (0.0 0.0 2.0 FALSE)))`],
    overloads: [
      signature([mreal], mreal, derivativeOf),
      signature([ureal], ureal, (unit) => asUnit(derivativeOf(unit))),
    ],
  }),
  overloaded({
    name: "derivable",
    aliases: ["derivable_new"],
    help: "When a moving real is not under a square root.",
    example: [`derivable(${RISING})`, `((${TWO_DAYS} TRUE))`],
    overloads: [signature([mreal], mbool, derivableOf), signature([ureal], ubool, derivableOf)],
  }),
  ...["linearize", "linearize2"].map((name, cuts) =>
    scalar({
      name,
      help: `Each unit as the straight line between its first and last value${cuts ? ", after a cut at its vertex" : ""}.`,
      example: [`${name}(${RISING})`, `((${TWO_DAYS} (0.0 2.0 1.0 FALSE)))`],
      args: [mreal],
      result: mreal,
      run: (timeline) => linearized(timeline, cuts === 1),
    }),
  ),
  ...["setunitoftime", "setunitofdistance"].map((name) =>
    scalar({
      name,
      help: "The number, or undefined unless it is positive. It has no effect.",
      example: [`${name}(2.0)`, "2.0"],
      args: [real],
      result: real,
      run: (factor) => (factor > 0 ? factor : undefined),
    }),
  ),
];
