// Coordinate reference systems, by way of proj4.

import type Proj4 from "proj4";
import { UserError } from "../../../core/index.ts";
import { onFirstUse, pointAt } from "../../spatial/index.ts";
import { eastwards, isPlace, WGS84 } from "./geoid.ts";
import type { Projection } from "./mapping.ts";

const proj4 = onFirstUse<typeof Proj4>("proj4");
const epsg = onFirstUse<Record<string, [code: string, definition: string] | undefined>>("proj4-list");

type System = InstanceType<typeof Proj4.Proj> & {
  readonly projName?: string;
  readonly datumCode?: string;
  readonly datum: { readonly datum_type: number; readonly a: number; readonly b: number };
};

/** The kinds of datum in proj4 that it cannot shift. */
const [BY_GRID, NO_SHIFT] = [3, 5];

const quoted = (name: string): string => `'${name.length > 60 ? `${name.slice(0, 60)}...` : name}'`;

function definitionOf(name: string): string {
  const [, number] = /^\s*(?:EPSG:+|urn:ogc:def:crs:EPSG:[\d.]*:)?(\d+)\s*$/i.exec(name) ?? [];
  if (number === undefined) return /^(OGC:)?CRS:?84$/i.test(name) ? "EPSG:4326" : name.trim();
  const code = `EPSG:${number}`;
  const definition = proj4().defs(code) ? code : epsg()[code]?.[1];
  if (definition) return definition;
  throw new UserError(`the coordinate system ${code} is not known`, {
    hint: "give its PROJ string, such as '+proj=utm +zone=33 +ellps=GRS80'",
  });
}

function systemNamed(name: string): System {
  const definition = definitionOf(name);
  try {
    const system = new (proj4().Proj)(definition) as System;
    if (system.projName !== "geocent") return system;
  } catch {
    // proj4 throws bare strings that only repeat the definition.
  }
  throw new UserError(`${quoted(name)} is no coordinate system in two dimensions that transform supports`, {
    hint: "give an EPSG code, such as 'EPSG:4326', or a PROJ string, such as '+proj=utm +zone=33 +datum=WGS84'",
  });
}

/** Whether it names a datum, of which proj4 does not know how it lies to WGS 84. Ignoring that can cost hundreds of metres. */
function isAdrift({ datum, datumCode = "none" }: System, name: string): boolean {
  if (datum.datum_type !== NO_SHIFT) return datum.datum_type === BY_GRID;
  if (name.includes("+proj")) return datumCode !== "none";
  return datum.a !== datum.b && Math.abs(datum.a - WGS84.radius) > 1;
}

/** Some systems count to the west or south. proj4 heeds that only together with the order of the axes. */
const signsOf = ({ axis }: System) => ({ x: axis.includes("w") ? -1 : 1, y: axis.includes("s") ? -1 : 1 });

export interface Transformation {
  readonly project: Projection;
  readonly takesDegrees: boolean;
}

function transformationOf(from: string, to: string): Transformation {
  const [source, target] = [systemNamed(from), systemNamed(to)];
  const adrift = isAdrift(source, from) ? from : isAdrift(target, to) ? to : undefined;
  if (adrift !== undefined && JSON.stringify(source.datum) !== JSON.stringify(target.datum)) {
    throw new UserError(`the shift from the datum of ${quoted(adrift)} to others is not known, or needs a grid file`, {
      hint: "give a PROJ string with +ellps and +towgs84 instead",
    });
  }
  const { forward } = proj4()(source, target);
  const [takesDegrees, givesDegrees] = [source, target].map(({ projName }) => projName === "longlat");
  const [before, after] = [signsOf(source), signsOf(target)];
  const project: Projection = (x, y) => {
    if (takesDegrees && !isPlace(x, y)) return undefined;
    const [east, north] = forward([before.x * x, before.y * y]);
    if (!givesDegrees) return pointAt(after.x * east, after.y * north);
    return Math.abs(north) <= 90 ? pointAt(eastwards(0, east), north) : undefined;
  };
  return { project, takesDegrees };
}

const MAX_KEPT = 256;
const kept = new Map<string, Transformation>();
let last: { from: string; to: string; transformation: Transformation } | undefined;

/** Between EPSG codes, PROJ strings or WKT. In all of them x comes before y, and so longitude before latitude. */
export function transformation(from: string, to: string): Transformation {
  if (last?.from !== from || last.to !== to) {
    const key = JSON.stringify([from, to]);
    if (kept.size === MAX_KEPT) kept.clear();
    last = { from, to, transformation: kept.get(key) ?? transformationOf(from, to) };
    kept.set(key, last.transformation);
  }
  return last.transformation;
}
