import { overloaded, signature, UserError } from "../../core/index.ts";
import {
  type AnyGeometry,
  boxesIntersect,
  boxInside,
  dimensionOf,
  EPSILON,
  EXTERIOR,
  figureOf,
  INTERIOR,
  intersects,
  placeIn,
  relate,
  shapesOf,
} from "../spatial/index.ts";
import { bool, chars, string } from "../standard/index.ts";
import { asPoint, boxOf, define, FIELD, PATH, planar, wkt } from "./defining.ts";

type Test = (a: AnyGeometry, b: AnyGeometry) => boolean;

/** Whether a matrix of `relate` fits a pattern, in which T stands for any dimension and * for anything. */
const fits = (matrix: string, pattern: string): boolean =>
  [...pattern].every((wanted, at) => wanted === "*" || wanted === matrix[at] || (wanted === "T" && matrix[at] !== "F"));

const boxesMeet: Test = (a, b) => boxesIntersect(boxOf(a), boxOf(b), EPSILON);

const related = (a: AnyGeometry, b: AnyGeometry, ...patterns: string[]): boolean => {
  const matrix = boxesMeet(a, b) ? relate(a, b) : undefined;
  return matrix !== undefined && patterns.some((pattern) => fits(matrix, pattern));
};

export const meet: Test = (a, b) => {
  const [first, second] = [asPoint(a), asPoint(b)];
  if (first) return placeIn(b, first.x, first.y) !== EXTERIOR;
  if (second) return placeIn(a, second.x, second.y) !== EXTERIOR;
  return boxesMeet(a, b) && shapesOf(a).some((one) => shapesOf(b).some((other) => intersects(one, other)));
};

/** Whether the first holds the second: a point by its place in the first, anything else by these patterns. */
const holding =
  (isHeld: (place: number) => boolean, ...patterns: string[]): Test =>
  (a, b) => {
    const point = asPoint(b);
    return point ? isHeld(placeIn(a, point.x, point.y)) : boxInside(boxOf(b), widened(a)) && related(a, b, ...patterns);
  };

const widened = (value: AnyGeometry) => boxOf(value).map((bound, at) => (at & 1 ? bound + EPSILON : bound - EPSILON));

const contains = holding((place) => place === INTERIOR, "T*****FF*");
const covers = holding((place) => place !== EXTERIOR, "T*****FF*", "*T****FF*", "***T**FF*", "****T*FF*");
const dimensions = (...values: AnyGeometry[]) => values.map((value) => dimensionOf(figureOf(value)));

const crosses: Test = (a, b) => {
  const [first, second] = dimensions(a, b);
  if (first === second) return first === 1 && related(a, b, "0********");
  return related(a, b, first < second ? "T*T******" : "T*****T**");
};

const overlaps: Test = (a, b) => {
  const [first, second] = dimensions(a, b);
  return first === second && related(a, b, first === 1 ? "1*T***T**" : "T*T***T**");
};

const equals: Test = (a, b) => shapesOf(a).length + shapesOf(b).length === 0 || related(a, b, "T*F**FFF*");

/** It holds only for geometries that share a point. */
const sharing = (name: string, help: string, example: string, test: Test) =>
  overloaded({
    name,
    help,
    example: [`${name}(${example})`, "TRUE"],
    proximity: {},
    overloads: [signature([planar, planar], bool, test)],
  });

export const predicates = [
  sharing("st_intersects", "Whether two geometries share a point.", `${PATH}, st_point(3, 1)`, meet),
  sharing(
    "st_contains",
    "Whether the second lies in the first, and not only on its boundary.",
    `${FIELD}, st_point(3, 3)`,
    contains,
  ),
  sharing(
    "st_within",
    "Whether the first lies in the second, and not only on its boundary.",
    `st_point(3, 3), ${FIELD}`,
    (a, b) => contains(b, a),
  ),
  sharing(
    "st_containsproperly",
    "Whether the second lies in the first, and nowhere on its boundary.",
    `${FIELD}, st_point(3, 3)`,
    holding((place) => place === INTERIOR, "T**FF*FF*"),
  ),
  sharing("st_covers", "Whether every point of the second belongs to the first.", `${FIELD}, ${PATH}`, covers),
  sharing("st_coveredby", "Whether every point of the first belongs to the second.", `${PATH}, ${FIELD}`, (a, b) =>
    covers(b, a),
  ),
  sharing("st_touches", "Whether two geometries meet, but their interiors do not.", `${PATH}, st_point(0, 0)`, (a, b) =>
    related(a, b, "FT*******", "F**T*****", "F***T****"),
  ),
  sharing(
    "st_crosses",
    "Whether the interiors meet in a lower dimension than that of the larger, and neither holds the other.",
    `${PATH}, ${wkt("LINESTRING(2 2,5 2)")}`,
    crosses,
  ),
  sharing(
    "st_overlaps",
    "Whether two geometries of one dimension share a part of that dimension, and neither holds the other.",
    `${FIELD}, st_makeenvelope(3, 3, 5, 5)`,
    overlaps,
  ),
  define(
    "st_intersects_extent",
    "Whether the boxes around two geometries meet. In SQL it is &&.",
    [`st_intersects_extent(${PATH}, st_point(1, 1))`, "TRUE"],
    signature([planar, planar], bool, boxesMeet),
  ),
  define(
    "st_equals",
    "Whether two geometries have the same points, whatever their vertices.",
    [`st_equals(${PATH}, ${wkt("LINESTRING(3 4,3 2,3 0,0 0)")})`, "TRUE"],
    signature([planar, planar], bool, equals),
  ),
  define(
    "st_disjoint",
    "Whether two geometries share no point.",
    [`st_disjoint(${PATH}, st_point(1, 1))`, "TRUE"],
    signature([planar, planar], bool, (a, b) => !meet(a, b)),
  ),
  define(
    "st_relate",
    "The matrix of how interiors, boundaries and exteriors meet (DE-9IM), or whether it fits a pattern.",
    [`st_relate(st_point(3, 3), ${FIELD})`, '"0FFFFF212"'],
    signature([planar, planar], string, relate),
    signature([planar, planar, chars], bool, (a, b, pattern) => {
      if (!/^[012TF*]{9}$/i.test(pattern))
        throw new UserError("a pattern of st_relate has nine of 0, 1, 2, T, F and *");
      return fits(relate(a, b), pattern.toUpperCase());
    }),
  ),
];
