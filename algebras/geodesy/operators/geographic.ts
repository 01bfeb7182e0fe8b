import {
  type Call,
  countedWarnings,
  type DataType,
  type Operator,
  overloaded,
  type Signature,
} from "../../../core/index.ts";
import {
  type Box,
  geography,
  geometry,
  line,
  type Point,
  point,
  points,
  rect,
  region,
  sline,
} from "../../spatial/index.ts";
import { box2d, ipoint, mpoint, type Timeline, upoint } from "../../temporal/index.ts";
import { holdsPlaces, isPlace } from "../model/geoid.ts";
import { geoid } from "../types.ts";

export const OUT_OF_RANGE =
  "results left undefined for a longitude (x) beyond 180 or a latitude (y) beyond 90; swap the two if they are the wrong way round";

type RangeTest = (value: never) => boolean;

const RANGE_TESTS = new Map<unknown, RangeTest>(
  (
    [
      [[point], ({ x, y }: Point) => isPlace(x, y)],
      [[ipoint], ({ value }: { value: Point }) => isPlace(value.x, value.y)],
      [[rect], holdsPlaces],
      [[points, line, sline, region, geometry, geography], ({ box }: { box: Box }) => holdsPlaces(box)],
      [[upoint, mpoint], (trip: Timeline) => holdsPlaces(box2d(trip))],
    ] as [DataType[], RangeTest][]
  ).flatMap(([types, test]) => types.map(({ name }) => [name, test] as const)),
);

export const isInRange = <T>({ name }: DataType<T>, value: T): boolean =>
  RANGE_TESTS.get(name)?.(value as never) ?? true;

/**
 * Like `overloaded`. In a call with a geoid, or in every call if `always`, the implementation sees only geometries
 * and trips whose coordinates are longitudes and latitudes. Any others give undefined and a warning.
 */
export function geographic(definition: Parameters<typeof overloaded>[0], always = false): Operator {
  const unchecked = overloaded(definition);
  const { bind } = unchecked;
  return Object.assign(unchecked, {
    bind(call: Call) {
      if (!always && !call.args.some((argument) => argument.is(geoid))) return bind(call);
      const overloads = definition.overloads.map((overload) => ({ ...overload, run: checked(overload.run, call) }));
      return overloaded({ ...definition, overloads }).bind(call);
    },
  });
}

function checked(run: Signature["run"], { args, context }: Call): Signature["run"] {
  const tests = args.map(({ type }) => RANGE_TESTS.get(type));
  const [first, second, ...later] = tests;
  // Joins make such calls by the million, and an array of the arguments would cost more than a distance does.
  if (args.length <= 4 && later.every((test) => !test)) {
    return (a: never, b: never, c: never, d: never) =>
      first?.(a) === false || second?.(b) === false
        ? void context.use(countedWarnings).add(OUT_OF_RANGE)
        : run(a, b, c, d);
  }
  return (...values) => {
    for (let i = 0; i < tests.length; i++) {
      if (tests[i]?.(values[i] as never) === false) return void context.use(countedWarnings).add(OUT_OF_RANGE);
    }
    return run(...values);
  };
}
