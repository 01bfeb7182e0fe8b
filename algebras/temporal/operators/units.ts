import { type DataType, type Operator, overloaded, type Signature, signature } from "../../../core/index.ts";
import { duration, END_OF_TIME, instant } from "../../datetime/index.ts";
import { type Point, point } from "../../spatial/index.ts";
import { bool, real } from "../../standard/index.ts";
import { INT, POINT, REAL } from "../model/kinds.ts";
import { kindFor } from "../model/strings.ts";
import { fromOf, toOf } from "../model/time.ts";
import { asUnit, type Kind, type Timeline, TimelineBuilder } from "../model/timeline.ts";
import { interval, ipoint, steps, uint, unitTypes, upoint, ureal } from "../types.ts";
import { FIRST_DAY, MAY_1, MAY_2, SEVEN } from "./samples.ts";

const unitOf = (kind: Kind, from: number, to: number, coefficients: readonly number[]): Timeline | undefined =>
  asUnit(new TimelineBuilder(kind).add(from, to, ...coefficients).finish());

function constantUnit<V>(family: Kind<V>, value: V, from: number, to: number): Timeline | undefined {
  const kind = kindFor(family, () => [value]);
  return unitOf(kind, from, to, kind.constant(value));
}

type Make = (values: never[], from: number, to: number, isSwapped: boolean) => Timeline | undefined;

/** With an interval after the values, or with two instants in any order and two flags. */
const during = (values: readonly DataType[], unit: DataType<Timeline>, make: Make): Signature[] => [
  signature([...values, interval], unit, (...all) => {
    const { from, to } = all.pop() as Timeline;
    return make(all as unknown as never[], from, to, false);
  }),
  signature([...values, instant, instant, bool, bool], unit, (...all) => {
    const [a, b, withStart, withEnd] = all.splice(-4) as [number, number, boolean, boolean];
    return make(all as unknown as never[], fromOf(Math.min(a, b), withStart), toOf(Math.max(a, b), withEnd), a > b);
  }),
];

const motion = ([p, q]: Point[], from: number, to: number, isSwapped: boolean) =>
  unitOf(POINT, from, to, isSwapped ? [q.x, q.y, p.x, p.y] : [p.x, p.y, q.x, q.y]);

function totalOrder(name: string, words: string, holds: (order: number) => boolean): Operator {
  const overloads = unitTypes.map((unit) => {
    const test = (a?: Timeline, b?: Timeline) =>
      holds(a && b ? unit.compare(a, b) : Number(Boolean(a)) - Number(Boolean(b)));
    return signature([unit, unit], bool, test, test);
  });
  return overloaded({
    name,
    syntax: "_ op _",
    help: `Whether a unit ${words} another in the order of sorting: undefined first, then by interval, then by value.`,
    example: [`${SEVEN} ${name} ${SEVEN}`, holds(0) ? "TRUE" : "FALSE"],
    overloads,
  });
}

export const unitOperators = [
  overloaded({
    name: "the_unit",
    help: "The unit with a constant, a curve, or the motion between two points during an interval; undefined if that is empty.",
    example: [
      `the_unit(makepoint(0, 0), makepoint(3, 4), ${MAY_1}, ${MAY_2}, TRUE, FALSE)`,
      `(${FIRST_DAY} (0.0 0.0 3.0 4.0))`,
    ],
    overloads: [
      ...during([point, point], upoint, motion).reverse(),
      ...during([real, real, real, bool], ureal, (curve, from, to) => unitOf(REAL, from, to, curve.map(Number))),
      signature([ipoint, ipoint, bool, bool], upoint, (a, b, withStart, withEnd) => {
        const [from, to] = [
          fromOf(Math.min(a.instant, b.instant), withStart),
          toOf(Math.max(a.instant, b.instant), withEnd),
        ];
        return motion([a.value, b.value], from, to, a.instant > b.instant);
      }),
      ...steps.flatMap(({ kind, plain, intime, unit }) => [
        ...during([plain], unit, ([value], from, to) => constantUnit(kind, value, from, to)),
        signature([intime, duration, bool, bool], unit, ({ instant: a, value }, length, withStart, withEnd) =>
          Math.abs(a + length) > END_OF_TIME
            ? undefined
            : constantUnit(
                kind,
                value,
                fromOf(Math.min(a, a + length), withStart),
                toOf(Math.max(a, a + length), withEnd),
              ),
        ),
      ]),
    ],
  }),
  totalOrder("==", "equals", (order) => order === 0),
  totalOrder("##", "differs from", (order) => order !== 0),
  totalOrder("<<", "comes before", (order) => order < 0),
  totalOrder(">>", "comes after", (order) => order > 0),
  totalOrder("<<==", "does not come after", (order) => order <= 0),
  totalOrder(">>==", "does not come before", (order) => order >= 0),
  overloaded({
    name: "no_components",
    help: "1 during the interval of a unit.",
    example: [`no_components(${SEVEN})`, `(${FIRST_DAY} 1)`],
    overloads: [signature([unitTypes], uint, ({ from, to }) => unitOf(INT, from, to, [1]))],
  }),
];
