// PostGIS's implicit casts, and its choice between the plane and the earth.

import { geoid, WGS84 } from "../../algebras/geodesy/index.ts";
import { SPHERE } from "../../algebras/postgis/index.ts";
import { geometry, planarTypes } from "../../algebras/spatial/index.ts";
import { overloadsOf } from "../../core/host.ts";
import { type Context, type DataType, UserError } from "../../core/index.ts";
import { constant, type Expression, UNTYPED } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { cast, isCharacters, isOpenParameter } from "./coercion.ts";

export const isPostgisName = (name: string): boolean => /^(st_|geometrytype$)/.test(name);
export const isFeature = ({ type }: Expression): boolean => type === "geometry" || type === "geography";

const NO_SRID = "a geometry carries no SRID";

/** A cast to geography only tells how to measure, and a point is quicker to work with as it is. */
function uncast(argument: Expression): Expression {
  const inner = argument.kind === "call" && argument.name === "sqlcast" && isFeature(argument) && argument.args[0];
  return inner && planarTypes.some(({ name }) => name === inner.type) ? uncast(inner) : argument;
}

/** `use_spheroid`, the last argument of some functions, chooses between two geoids. */
function withGeoid(name: string, args: readonly Expression[]): Expression[] {
  const last = args[args.length - 1];
  if (last.type === geoid.name) return [...args];
  if (last.type !== "bool") return [...args, constant(geoid.name, WGS84)];
  if (last.kind !== "constant") throw new UserError(`the last argument of ${name} must be written as true or false`);
  return args.with(-1, constant(geoid.name, last.value === undefined ? undefined : last.value ? WGS84 : SPHERE));
}

/** Undefined if there is no such function, and no more to say about it. */
export function postgisCall(name: string, given: readonly Expression[], context: Context): Expression | undefined {
  if (name === "st_srid") throw new UserError(`st_srid is not supported: ${NO_SRID}`);
  if (name === "st_transform" && given.length === 2) {
    throw new UserError(`st_transform needs both coordinate systems, since ${NO_SRID}`, {
      hint: "write st_transform(g, 4326, 3857), or st_transform(g, 'EPSG:4326', 'EPSG:3857')",
    });
  }
  const signatures = context.registry.operators(name).flatMap(overloadsOf);
  if (signatures.length === 0) return undefined;
  const takes = (type: DataType, at: number) => signatures.some(({ args }) => [args.at(at)].flat().includes(type));
  const args = given.map((argument, at) => {
    const mayBeOne =
      isCharacters(argument) || isOpenParameter(argument) || [UNTYPED, "rect", "sline"].includes(argument.type);
    return mayBeOne && takes(geometry, at) ? cast(argument, geometry.name, context) : argument;
  });
  if (name === "st_setsrid" && args[1]?.kind === "constant" && args[1].value !== undefined) {
    operatorCall(name, args, context);
    return args[0];
  }
  const isOnEarth = args.some(({ type }) => type === "geography");
  if (isOnEarth && takes(geoid, -1)) return operatorCall(name, withGeoid(name, args).map(uncast), context);
  if (isOnEarth && !signatures.some(({ args }) => args.flat().some((type) => type.name === "geography"))) {
    throw new UserError(`${name} does not apply to a geography`, {
      hint: "cast it to geometry to work in the plane of longitude and latitude",
    });
  }
  return operatorCall(name, args, context);
}
