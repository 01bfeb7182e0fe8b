import {
  type DataType,
  type Operator,
  operator,
  overloaded,
  type Signature,
  scalar,
  signature,
  streamOf,
  streamType,
  valuesOf,
} from "../../../core/index.ts";
import { region } from "../../spatial/index.ts";
import { bool, comparisons } from "../../standard/index.ts";
import { coincidence } from "../model/encounters.ts";
import { definitionTime, restricted, timeWithout } from "../model/periods.ts";
import {
  type Arithmetic,
  calculated,
  combined,
  compared,
  everIs,
  scaled,
  summed,
  truthDuring,
} from "../model/quantities.ts";
import { plainDuring, timesOf } from "../model/selections.ts";
import { asUnit, type Timeline } from "../model/timeline.ts";
import { atRegion } from "../model/visits.ts";
import {
  type Family,
  mbool,
  mint,
  mpoint,
  mreal,
  ofBool,
  ofInt,
  ofPoint,
  ofReal,
  ofString,
  steps,
  ubool,
  upoint,
  ureal,
} from "../types.ts";
import { FIRST_DAY, ON_THEN_OFF, SECOND_DAY, THREE_THEN_FIVE, TRIP, TWO_DAYS } from "./samples.ts";

type Result = Signature["result"];
type Binary = (a: Timeline, b: Timeline) => unknown;

/** A temporal value with a plain one of the family, in both orders. */
function withPlain(type: DataType<Timeline>, { kind, plain }: Family, result: Result, run: Binary, reversed = run) {
  return [
    signature([type, plain], result, (a, value) => run(a, plainDuring(kind, value, a)) as never),
    signature([plain, type], result, (value, b) => reversed(plainDuring(kind, value, b), b) as never),
  ];
}

const lifted = (family: Family, result: Result, run: Binary, type = family.moving): Signature[] => [
  signature([type, type], result, run as never),
  ...withPlain(type, family, result, run),
];

function comparison({ name, holds }: (typeof comparisons)[number]): Operator {
  const run = (a: Timeline, b: Timeline) => compared(a, b, holds);
  const meet = (a: Timeline, b: Timeline) => coincidence(a, b, holds(0));
  const ofPoints =
    name === "=" || name === "#"
      ? [...lifted(ofPoint, mbool, meet), ...lifted(ofPoint, streamOf(ubool), (a, b) => meet(a, b).units, upoint)]
      : [];
  return overloaded({
    name,
    help: "The comparison at every instant at which both sides are defined.",
    example: [`sometimes(${THREE_THEN_FIVE} ${name} 5)`, holds(-1) || holds(0) ? "TRUE" : "FALSE"],
    overloads: [
      ...[ofReal, ofInt, ofBool, ofString].flatMap((family: Family) => lifted(family, mbool, run)),
      ...lifted(ofReal, streamOf(ubool), (a, b) => run(a, b).units, ureal),
      ...ofPoints,
      ...steps.flatMap((family) => lifted(family, streamOf(ubool), (a, b) => run(a, b).units, family.unit)),
    ],
  });
}

function arithmetic(name: string, word: string, operation: Arithmetic, values: readonly number[]): Operator {
  const isProduct = operation === scaled;
  const run: Binary = (a, b) => calculated(a, b, operation);
  const overloads = [ofInt, ofReal].flatMap((first) =>
    [ofInt, ofReal].flatMap((second) => {
      const result = first === ofInt && second === ofInt ? mint : mreal;
      if (isProduct) return withPlain(first.moving, second, result, run, (a, b) => run(b, a));
      const ofMoving = signature([first.moving, second.moving], result, run as never);
      return [ofMoving, ...withPlain(first.moving, second, result, run)];
    }),
  );
  return overloaded({
    name,
    help: `The ${word} at every instant; undefined if a unit under a square root cannot hold it.`,
    example: [`${THREE_THEN_FIVE} ${name} 2`, `((${FIRST_DAY} ${values[0]}) (${SECOND_DAY} ${values[1]}))`],
    overloads,
  });
}

function connective(name: string, combine: (x: number, y: number) => number, constant: string): Operator {
  return overloaded({
    name,
    help: `The logical ${name} at every instant at which both sides are defined.`,
    example: [`${ON_THEN_OFF} ${name} ${constant}`, `((${TWO_DAYS} ${constant}))`],
    overloads: [
      ...lifted(ofBool, mbool, (a, b) => combined(a, b, combine)),
      ...lifted(ofBool, ubool, (a, b) => asUnit(combined(a, b, combine)), ubool),
    ],
  });
}

function whileCompared(name: string, areEqual: boolean, example: string): Operator {
  const run: Binary = (a, b) => restricted(a, timesOf(compared(a, b, (order) => (order === 0) === areEqual)));
  return overloaded({
    name,
    help: `The first value, while both are defined and ${areEqual ? "equal" : "unequal"}.`,
    example: [example, `((${SECOND_DAY} 5))`],
    overloads: steps.flatMap((family) => lifted(family, family.moving, run)),
  });
}

/** An operator whose result is `found` if some unit has the value `sought`. */
function quantifier(name: string, help: string, sought: boolean, found: boolean): Operator {
  const decide = (timeline: Timeline) => everIs(timeline, sought) === found;
  return operator({
    name,
    signature: "(mbool | ubool | stream(ubool)) -> bool",
    help,
    example: [`${name}(${ON_THEN_OFF})`, found ? "TRUE" : "FALSE"],
    bind(call) {
      const [source] = call.arity(1);
      if (source.is(mbool) || source.is(ubool)) return { type: bool.name, scalar: decide };
      if (!source.is(streamType(ubool.name))) return source.reject("mbool, ubool or stream(ubool)");
      const input = source.values();
      return {
        type: bool.name,
        run() {
          for (const unit of valuesOf<Timeline>(input.open())) if (unit && everIs(unit, sought)) return found;
          return !found;
        },
      };
    },
  });
}

export const liftedOperators = [
  ...comparisons.map(comparison),
  arithmetic("+", "sum", summed(1), [5, 7]),
  arithmetic("-", "difference", summed(-1), [1, 3]),
  arithmetic("*", "product", scaled, [6, 10]),
  connective("and", (x, y) => x & y, "FALSE"),
  connective("or", (x, y) => x | y, "TRUE"),
  whileCompared("intersection", true, `intersection(${THREE_THEN_FIVE}, 5)`),
  whileCompared("minus", false, `${THREE_THEN_FIVE} minus 3`),
  overloaded({
    name: "not",
    help: "The opposite at every instant.",
    example: [`not(${ON_THEN_OFF})`, `((${FIRST_DAY} FALSE) (${SECOND_DAY} TRUE))`],
    overloads: [mbool, ubool].map((type) => signature([type], type, (value) => combined(value, value, (x) => 1 - x))),
  }),
  scalar({
    name: "inside",
    help: "At every instant, whether a moving point is in a region or on its border.",
    example: [`always(${TRIP} inside rectangle2(0, 6, 0, 8) rect2region)`, "TRUE"],
    args: [mpoint, region],
    result: mbool,
    run(trip, area) {
      const there = definitionTime(atRegion(trip, area));
      return truthDuring(true, there, timeWithout(trip, there));
    },
  }),
  quantifier("sometimes", "Whether some unit is TRUE.", true, true),
  quantifier("always", "Whether no unit is FALSE.", false, false),
  quantifier("never", "Whether no unit is TRUE.", true, false),
];
