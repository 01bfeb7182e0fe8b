import { overloaded, scalar, signature } from "../../../core/index.ts";
import { int, real, string } from "../../standard/index.ts";
import { geoidNamed, geoidOf, WGS84 } from "../model/geoid.ts";
import { geoid } from "../types.ts";

export const geoidOperators = [
  scalar({
    name: "wgs84",
    help: "The geoid of GPS. As a last argument it says that x is longitude and y latitude, and asks for metres.",
    example: ["getRadius(wgs84())", "6378137.0"],
    args: [],
    result: geoid,
    run: () => WGS84,
  }),
  overloaded({
    name: "create_geoid",
    help: "The known geoid of that name, or a new one from a name, a radius and a flattening.",
    example: ['create_geoid("Moon", 1737400, 0)', '("Moon" 1737400.0 0.0)'],
    overloads: [signature([string], geoid, geoidNamed), signature([string, [int, real], [int, real]], geoid, geoidOf)],
  }),
  scalar({
    name: "getRadius",
    help: "The radius of a geoid at its equator.",
    example: ['getRadius(create_geoid("UnitSphere"))', "1.0"],
    args: [geoid],
    result: real,
    run: ({ radius }) => radius,
  }),
  scalar({
    name: "getFlattening",
    help: "By which part of its radius the poles of a geoid are nearer to the centre than the equator.",
    example: ["round(1 / getFlattening(wgs84()), 3)", "298.257"],
    args: [geoid],
    result: real,
    run: ({ flattening }) => flattening,
  }),
];
