import { aggregate, type DataType, type Operator, overloaded, scalar, signature } from "../../../core/index.ts";
import { int, real } from "../../standard/index.ts";
import { centroidOf } from "../features/measures.ts";
import { unionOfAll, unionOfLines } from "../features/overlay.ts";
import { type AnyGeometry, figureOf } from "../features/simple-feature.ts";
import { geometry, planarTypes } from "../features/types.ts";
import { buffered } from "../geometry/buffer.ts";
import { unionOfRegions } from "../geometry/overlay.ts";
import { type Point, type Points, pointSet } from "../geometry/points.ts";
import { line, point, points, region } from "../types.ts";

type Heading = Pick<Operator, "name" | "help" | "example">;

/** So many values are united at once, which bounds a group's memory by that of its result. */
const MOST_PENDING = 4096;

const UNION_ALL: Heading = {
  name: "unionall",
  help: "The union of an attribute's geometries; undefined if there are none.",
  example: ["area(intstream(0, 2) ts[R: rectangle2(., . + 2, 0, 1) rect2region] unionall[R])", "4.0"],
};

export function unionAggregate<T extends AnyGeometry, R extends AnyGeometry>(
  of: DataType<T>,
  result: DataType<R>,
  unite: (values: (T | R)[]) => R,
  heading = UNION_ALL,
): Operator {
  const finish = (pending: (T | R)[]) => (pending.length > 0 ? unite(pending) : undefined);
  const bounded = (pending: (T | R)[]) => (pending.length > MOST_PENDING ? [unite(pending)] : pending);
  return aggregate<T, (T | R)[], R>({
    ...heading,
    of,
    result,
    start: () => [],
    step(pending, value) {
      pending.push(value);
      return bounded(pending);
    },
    merge: (first, second) => bounded(first.concat(second)),
    finish,
    storedAs: result,
    toStored: finish,
    fromStored: (stored) => (stored ? [stored as R] : []),
    anyOrder: true,
  });
}

const unionOfPoints = (values: (Point | Points)[]): Points =>
  pointSet(values.flatMap((value) => ("elements" in value ? value.elements : value)));

export const derivedOperators = [
  scalar({
    name: "centroid",
    help: "The centre of mass of a geometry's areas, or else of its lines, or else of its points.",
    example: ["centroid(rectangle2(0, 4, 0, 2) rect2region)", "(2.0 1.0)"],
    args: [planarTypes],
    result: point,
    run: (value) => centroidOf(figureOf(value)),
  }),
  overloaded({
    name: "bufferRegion",
    help: "All within a distance of a geometry; a negative one shrinks a region. A quarter circle has 8 or n segments.",
    example: ["area(bufferRegion(makepoint(0, 0), 1.0, 1))", "2.0"],
    overloads: [
      signature([planarTypes, [int, real]], region, (value, distance) => buffered(figureOf(value), distance)),
      signature([planarTypes, [int, real], int], region, (value, distance, n) =>
        buffered(figureOf(value), distance, n),
      ),
    ],
  }),
  unionAggregate(region, region, unionOfRegions),
  unionAggregate(line, line, unionOfLines),
  unionAggregate(point, points, unionOfPoints),
  unionAggregate(points, points, unionOfPoints),
  unionAggregate(geometry, geometry, unionOfAll),
];
