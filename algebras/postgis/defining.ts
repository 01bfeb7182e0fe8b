import { type DataType, type Operator, overloaded, type Signature, signature, UserError } from "../../core/index.ts";
import {
  type AnyGeometry,
  type Figure,
  figureOf,
  geography,
  geometry,
  type Kind,
  type Point,
  planarTypes,
  SimpleFeature,
} from "../spatial/index.ts";
import { int, real } from "../standard/index.ts";

export const number = [real, int] as const;
export const planar = planarTypes;
export const anyGeometry: readonly DataType<AnyGeometry>[] = [...planarTypes, geography];

export const define = (name: string, help: string, example: Operator["example"], ...overloads: Signature[]) =>
  overloaded({ name, help, example, overloads });

export const alsoNamed = (aliases: string, operator: Operator): Operator =>
  Object.assign(operator, { aliases: aliases.split(" ") });

/** For examples. */
export const wkt = (text: string): string => `st_geomfromtext('${text}')`;
export const PATH = wkt("LINESTRING(0 0,3 0,3 4)");
export const FIELD = wkt("POLYGON((0 0,4 0,4 4,0 4,0 0),(1 1,1 2,2 1,1 1))");

export const valueFor = (figure: Figure | undefined): SimpleFeature | undefined => figure && SimpleFeature.of(figure);

/** A function from a geometry, and perhaps numbers, to a geometry. */
export const reshaping = (numbers: number, run: (figure: Figure, ...numbers: number[]) => Figure | undefined) =>
  signature([planar, ...new Array(numbers).fill(number)] as [typeof planar], geometry, (value, ...rest) =>
    valueFor(run(figureOf(value), ...rest)),
  );

/** Undefined unless the value is one point. */
export const asPoint = (value: AnyGeometry): Point | undefined =>
  value instanceof SimpleFeature ? value.point : "x" in value ? value : undefined;

export function expectKind(name: string, kind: Kind, figure: Figure): Figure {
  if (figure.kind !== kind) throw new UserError(`${name} takes a ${kind}, not a ${figure.kind}`);
  return figure;
}

/** Undefined if it is empty. */
export function pointFor(name: string, value: AnyGeometry): Point | undefined {
  const point = asPoint(value);
  if (!point) expectKind(name, "Point", figureOf(value));
  return point;
}

/** Inside out if it is empty. */
export function boxOf(value: AnyGeometry): readonly number[] {
  return "box" in value ? value.box : [value.x, value.x, value.y, value.y];
}
