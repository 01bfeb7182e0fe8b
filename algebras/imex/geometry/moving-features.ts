// The temporal geometries and properties of OGC Moving Features JSON, also as MobilityDB writes them.
import { UserError } from "../../../core/index.ts";
import { DAY } from "../../datetime/index.ts";
import { type Fix, HALF, POINT, REAL, type Timeline, TimelineBuilder } from "../../temporal/index.ts";
import { excerpt } from "../io/files.ts";
import { asText, isObject, type JsonObject } from "../json/values.ts";
import { fixesOf, instantOf } from "./trips.ts";

const INTERPOLATIONS = ["linear", "step", "discrete"] as const;
type Interpolation = (typeof INTERPOLATIONS)[number];

function interpolationOf({ interpolation, interpolations }: JsonObject, fallback: Interpolation): Interpolation {
  const given = interpolation ?? (Array.isArray(interpolations) ? interpolations[0] : interpolations) ?? fallback;
  const name = asText(given)
    .toLowerCase()
    .replace("stepwise", "step")
    .replace(/^none$/, "discrete");
  const known = INTERPOLATIONS.find((each) => each === name);
  if (known) return known;
  throw new UserError(
    `the interpolation ${excerpt(asText(given))} is not supported: only Linear, Step and Discrete are`,
  );
}

/** Values at rising instants, and whether the first and the last instant belong to them. */
interface Sequence<V> {
  readonly instants: readonly number[];
  readonly values: readonly V[];
  readonly interpolation: Interpolation;
  readonly closed: readonly [start: boolean, end: boolean];
}

/** `coefficients` gives those of a unit that goes from one value to another in so many milliseconds. */
function timelineOf<V>(
  builder: TimelineBuilder,
  all: Sequence<V>[],
  coefficients: (from: V, to: V, length: number) => number[],
): Timeline {
  const sequences = all.filter(({ instants }) => instants.length > 0).sort((a, b) => a.instants[0] - b.instants[0]);
  let reached = -Infinity;
  for (const [number, { instants, values, interpolation, closed }] of sequences.entries()) {
    const next = sequences[number + 1];
    const [first, last] = [instants[0], instants[instants.length - 1]];
    const start = closed[0] ? first : first + HALF;
    // An instant that two sequences claim goes to the later.
    const end = closed[1] && !(next?.closed[0] && next.instants[0] === last) ? last : last - HALF;
    for (const [at, instant] of instants.entries()) {
      if (instant < reached) throw new UserError("the times are not in order");
      reached = instant;
      const [from, following] = [Math.max(instant, start, builder.next), instants[at + 1]];
      if (following === undefined || interpolation === "discrete") {
        if (following !== instant)
          builder.add(from, Math.min(instant, end), ...coefficients(values[at], values[at], 1));
      } else if (following > instant) {
        const moves = interpolation === "linear";
        const to = moves && at === instants.length - 2 ? end : following - HALF;
        builder.add(from, to, ...coefficients(values[at], values[moves ? at + 1 : at], following - instant));
      }
    }
  }
  return builder.finish();
}

function sequencesOf(geometry: unknown, inherited: Interpolation = "linear"): Sequence<Fix["position"]>[] {
  if (!isObject(geometry)) throw new UserError("a temporal geometry is an object");
  const { type = "MovingPoint", coordinates, datetimes, lower_inc: hasStart, upper_inc: hasEnd } = geometry;
  if (!/^Moving((Geom|Geog)?Point|GeometryCollection)$/.test(asText(type))) {
    throw new UserError(`the temporal geometry ${excerpt(asText(type))} is not supported: only moving points are`);
  }
  const interpolation = interpolationOf(geometry, inherited);
  const parts = geometry.prisms ?? geometry.members ?? geometry.sequences;
  if (Array.isArray(parts)) return parts.flatMap((part) => sequencesOf(part, interpolation));
  const isLone = Array.isArray(coordinates) && typeof coordinates[0] === "number";
  const fixes = isLone ? fixesOf([coordinates], [datetimes].flat()) : fixesOf(coordinates, datetimes);
  const [instants, values] = [fixes.map(({ instant }) => instant), fixes.map(({ position }) => position)];
  return [{ instants, values, interpolation, closed: [hasStart !== false, hasEnd !== false] }];
}

/** An mpoint. */
export const movingPointOf = (geometry: unknown): Timeline =>
  timelineOf(new TimelineBuilder(POINT), sequencesOf(geometry), (from, to) => [...from, ...to]);

/** A temporal property: its members `values` and `interpolation`, and the `datetimes` of its group. */
export type Series = JsonObject;

/** By name. A property may occur in several groups. */
export function seriesIn(temporalProperties: unknown): Map<string, Series[]> {
  const found = new Map<string, Series[]>();
  for (const group of [temporalProperties ?? []].flat()) {
    if (!isObject(group)) throw new UserError("a group of temporal properties is an object");
    const { datetimes, ...properties } = group;
    for (const [name, property] of Object.entries(properties)) {
      const values = isObject(property) ? property.values : undefined;
      if (!Array.isArray(values) || !Array.isArray(datetimes) || values.length !== datetimes.length) {
        throw new UserError(`the temporal property ${excerpt(name)} has not one value for each time`);
      }
      found.set(name, [...(found.get(name) ?? []), { datetimes, ...(property as JsonObject) }]);
    }
  }
  return found;
}

export const isMeasure = ({ values, interpolation = "Linear" }: Series): boolean =>
  /^(linear|step|discrete)$/i.test(asText(interpolation)) && (values as unknown[]).every(Number.isFinite);

/** An mreal. */
export function movingRealOf(series: readonly Series[]): Timeline {
  const sequences = series.map((each) => ({
    instants: (each.datetimes as unknown[]).map(instantOf),
    values: each.values as number[],
    interpolation: interpolationOf(each, "discrete"),
    closed: [true, true] as const,
  }));
  return timelineOf(new TimelineBuilder(REAL), sequences, (from, to, length) => [
    0,
    ((to - from) * DAY) / length,
    from,
  ]);
}
