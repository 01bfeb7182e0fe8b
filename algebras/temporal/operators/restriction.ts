import { type DataType, type Operator, overloaded, type Signature, signature, streamOf } from "../../../core/index.ts";
import { point, rect, region } from "../../spatial/index.ts";
import { bool } from "../../standard/index.ts";
import { REAL } from "../model/kinds.ts";
import { restricted } from "../model/periods.ts";
import { atExtreme, atValue } from "../model/quantities.ts";
import { timesOf } from "../model/selections.ts";
import type { Timeline } from "../model/timeline.ts";
import { atPoint, atRegion, passesBox, passesPoint, passesRegion } from "../model/visits.ts";
import {
  type Family,
  families,
  mbool,
  movingTypes,
  mpoint,
  ofPoint,
  ofReal,
  periods,
  steps,
  upoint,
  ureal,
} from "../types.ts";
import { FIRST_DAY, ON_THEN_OFF, SECOND_DAY, THREE_THEN_FIVE, TRIP } from "./samples.ts";

const quantities: readonly Family[] = [ofReal, ...steps];

const atPlain = (whole: Timeline, value: unknown, atOpenEnds = true): Timeline =>
  atValue(whole, whole.kind === REAL ? (value as number) : whole.kind.constant(value)[0], atOpenEnds);

const FIRST_HALF = `((${FIRST_DAY} (0.0 0.0 3.0 4.0)))`;

/** A moving value gives a moving value; a unit gives the same pieces as a stream. */
function restriction<T>(
  { moving, unit }: Family,
  by: DataType<T>,
  run: (whole: Timeline, by: T) => Timeline,
): Signature[] {
  return [
    signature([moving, by as DataType], moving, (whole, value) => run(whole, value as T)),
    signature([unit, by as DataType], streamOf(unit), (whole, value) => run(whole, value as T).units),
  ];
}

function atExtremeOperator(name: string, word: string, pick: typeof Math.min, result: string): Operator {
  return overloaded({
    name,
    help: `A moving value or unit at the times when it is ${word}.`,
    example: [`${name}(${THREE_THEN_FIVE})`, result],
    overloads: [
      ...quantities.map(({ moving }) => signature([moving], moving, (whole) => atExtreme(whole, pick))),
      signature([ureal], streamOf(ureal), (unit) => atExtreme(unit, pick).units),
      ...steps.map(({ unit }) => signature([unit], unit, (same) => same)),
    ],
  });
}

export const restrictionOperators = [
  overloaded({
    name: "atperiods",
    syntax: "_ op _",
    help: "The parts of a moving value or unit that lie in the periods.",
    example: [`${TRIP} atperiods theday(2024, 5, 1)`, FIRST_HALF],
    overloads: families.flatMap((family) => restriction(family, periods, restricted)),
  }),
  overloaded({
    name: "when",
    syntax: "_ op[_]",
    help: "The parts of a moving value during which a moving bool is TRUE.",
    example: [`${TRIP} when[${ON_THEN_OFF}]`, FIRST_HALF],
    overloads: movingTypes.map((moving) =>
      signature([moving, mbool], moving, (whole, condition) => restricted(whole, timesOf(condition))),
    ),
  }),
  overloaded({
    name: "passes",
    proximity: {},
    syntax: "_ op _",
    help: "Whether a moving value ever has a value, or a moving point is ever in an area or on its border.",
    example: [`${TRIP} passes makepoint(3, 4)`, "TRUE"],
    overloads: [
      signature([[mpoint, upoint], point], bool, passesPoint),
      signature([[mpoint, upoint], region], bool, passesRegion),
      signature([[mpoint, upoint], rect], bool, passesBox),
      ...quantities.map(({ moving, unit, plain }) =>
        signature([[moving, unit], plain], bool, (whole, value) => !atPlain(whole, value, false).isEmpty),
      ),
    ],
  }),
  overloaded({
    name: "at",
    syntax: "_ op _",
    help: "The parts of a moving value or unit that have a value, or of a moving point that lie in a region.",
    example: [`${THREE_THEN_FIVE} at 5`, `((${SECOND_DAY} 5))`],
    overloads: [
      ...restriction(ofPoint, point, atPoint),
      ...restriction(ofPoint, region, atRegion),
      ...quantities.flatMap((family) => restriction(family, family.plain, atPlain)),
    ],
  }),
  atExtremeOperator("atmin", "least", Math.min, `((${FIRST_DAY} 3))`),
  atExtremeOperator("atmax", "greatest", Math.max, `((${SECOND_DAY} 5))`),
];
