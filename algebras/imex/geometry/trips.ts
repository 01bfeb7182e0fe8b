// GeoJSON has no times, but several conventions give an instant for each position of a path.
import { UserError } from "../../../core/index.ts";
import { END_OF_TIME, parseInstant, UNIX_TIME_OF_ORIGIN } from "../../datetime/index.ts";
import { type Fix, tripThrough } from "../../temporal/index.ts";
import { plainDate } from "../inference/dates.ts";
import { excerpt } from "../io/files.ts";
import { isObject, type JsonObject, jsonText } from "../json/values.ts";

/** Smaller numbers are seconds since 1970, and larger ones milliseconds. */
const FIRST_MILLISECONDS = 1e11;

export function instantOf(time: unknown): number {
  let instant: number | undefined;
  if (typeof time === "string") instant = parseInstant(time) ?? plainDate(time) ?? undefined;
  if (typeof time === "number") {
    instant = Math.round(Math.abs(time) < FIRST_MILLISECONDS ? 1000 * time : time) - UNIX_TIME_OF_ORIGIN;
  }
  if (instant !== undefined && Math.abs(instant) <= END_OF_TIME) return instant;
  throw new UserError(`${excerpt(typeof time === "string" ? time : jsonText(time))} is no instant`);
}

export function fixesOf(path: unknown, times: unknown): Fix[] {
  if (!Array.isArray(path) || !Array.isArray(times) || path.length !== times.length) {
    throw new UserError("there is not one time for each position");
  }
  return path.map((position, index) => {
    const [x, y] = Array.isArray(position) ? position : [];
    if (!Number.isFinite(x) || !Number.isFinite(y)) throw new UserError("a position needs two finite numbers");
    return { instant: instantOf(times[index]), position: [x, y] };
  });
}

export interface TimedGeometry {
  readonly geometry: JsonObject;
  readonly times: unknown;
}

/** Those of Terzo, of OGC Moving Features JSON, and of converters from GPX and KML. */
export function timesOf(geometry: unknown, properties: JsonObject): TimedGeometry | undefined {
  if (!isObject(geometry)) return undefined;
  if (geometry.datetimes !== undefined && geometry.datetimes !== null) return { geometry, times: geometry.datetimes };
  if (geometry.type !== "LineString" && geometry.type !== "MultiLineString") return undefined;
  const { datetimes, coordTimes, coordinateProperties: perPosition, times, timestamps } = properties;
  const listed = [datetimes, coordTimes, isObject(perPosition) && perPosition.times, times, timestamps].find(
    Array.isArray,
  );
  return listed && { geometry, times: listed };
}

/** An mpoint. */
export function tripOf({ geometry, times }: TimedGeometry): unknown {
  const { type, coordinates, interpolation = "Linear" } = geometry;
  if (interpolation !== "Linear") throw new UserError(`the interpolation is ${jsonText(interpolation)}, not "Linear"`);
  let paths: Fix[][];
  if (type === "Point") paths = [fixesOf([coordinates], [times].flat())];
  else if (type !== "MultiLineString") paths = [fixesOf(coordinates, times)];
  else {
    const paired = Array.isArray(coordinates) && Array.isArray(times) && coordinates.length === times.length;
    if (!paired) throw new UserError("there is not one list of times for each path");
    paths = coordinates.map((path, index) => fixesOf(path, times[index]));
  }
  const trip = tripThrough(paths);
  if (!trip) throw new UserError("the times are not in order");
  return trip;
}
