// The arguments that say where and when a tuple is, and how near a partner must be.

import {
  type Argument,
  type Attribute,
  type Batch,
  type Context,
  countedWarnings,
  type Schema,
} from "../../core/index.ts";
import { duration } from "../datetime/index.ts";
import { type Geoid, geoid, OUT_OF_RANGE } from "../geodesy/index.ts";
import { int, real } from "../standard/index.ts";
import { Boxes, type Covering, coveringOf, isTrip } from "./boxes.ts";

/** `Place [, Time]` or `Place, From, To`. */
export interface Place {
  readonly shape: Attribute;
  readonly cover: Covering;
  readonly times: readonly [from: Attribute, to: Attribute] | undefined;
  /** It holds the distance. */
  readonly radius?: Attribute | undefined;
}

/** Where the time of a box comes from. */
export type Clock = "units" | "attributes" | "none";

export interface Reach {
  readonly distance: number;
  readonly lag: number;
  readonly geoid: Geoid | undefined;
}

const isNumeric = ({ dataType: { layout } }: Attribute): boolean => layout === "int" || layout === "real";

export function placeIn(list: Argument, schema: Schema, length?: number): Place {
  const [first, ...rest] = list.items().slice(0, length);
  if (!first || rest.length > 2) list.fail("expected a geometry or trip, and perhaps a time, or a start and an end");
  const shape = first.attributeOf(schema);
  const cover =
    coveringOf(shape.dataType) ??
    first.fail(`expected a geometry in the plane or a trip, but ${shape.name} is of type ${shape.dataType.name}`);
  const [from, to = from] = rest.map((item) => {
    const time = item.attributeOf(schema);
    return isNumeric(time)
      ? time
      : item.fail(`expected an instant or number, but ${time.name} is a ${time.dataType.name}`);
  });
  return { shape, cover, times: from && [from, to] };
}

/** The two places of a join, which either both have a time or both lack one. */
export function placesIn(lists: readonly Argument[], schemas: readonly Schema[]): [Place, Place] {
  const [first, second] = lists.map((list, side) => placeIn(list, schemas[side]));
  if (!first.times !== !second.times) lists[1].fail("expected a time for both streams, or for neither");
  return [first, second];
}

export const clockOf = (places: readonly Place[]): Clock =>
  places.every(({ shape }) => isTrip(shape.dataType)) ? "units" : places[0].times ? "attributes" : "none";

const numberFrom = (argument: Argument, ...more: (typeof real)[]): (() => number | undefined) =>
  argument.value([int, ...more].find((type) => argument.is(type)) ?? real);

/** Of `[geoid] [, lag]` and a distance. It gives undefined if one of them is. */
function reachIn(options: readonly Argument[], distance: () => number | undefined): () => Reach | undefined {
  const onGeoid = options[0]?.is(geoid) ? options[0].value(geoid) : undefined;
  const [last, surplus] = options.slice(onGeoid ? 1 : 0);
  surplus?.fail("expected only a geoid and a lag here");
  const lag = last ? numberFrom(last, duration) : () => 0;
  return () => {
    const reach = { distance: distance(), lag: lag(), geoid: onGeoid?.() };
    const isKnown = reach.distance !== undefined && reach.lag !== undefined && !onGeoid === !reach.geoid;
    return isKnown ? (reach as Reach) : undefined;
  };
}

export function reachList(list: Argument): [distance: Argument, options: Argument[]] {
  const [distance = list.fail("expected a distance"), ...options] = list.items();
  return [distance, options];
}

/** The distance is a number or the attribute that holds one. Without it, the reach has no end. */
export function withReach(
  places: readonly Place[],
  schemas: readonly Schema[],
  distance: Argument | undefined,
  options: readonly Argument[],
) {
  if (distance?.plan.kind !== "identifier")
    return { places, reach: reachIn(options, distance ? numberFrom(distance) : () => Infinity) };
  const holder = schemas.find((schema) => schema.find(distance.name())) ?? schemas[0];
  const radius = distance.attributeOf(holder);
  if (radius.dataType !== int && radius.dataType !== real) distance.fail(`expected a number in ${radius.name}`);
  const side = schemas.indexOf(holder);
  return { places: places.with(side, { ...places[side], radius }), reach: reachIn(options, () => 0) };
}

/** NaN is the greatest real. */
export const ordered = (number: number): number => (Number.isNaN(number) ? Infinity : number);

/** A little further that way, since a predicate's sums and differences of reals are rounded. */
const beyond = (number: number, sign: number): number =>
  ordered(number) * (1 + sign * Math.sign(number || 0) * 2 ** -48);

/** Gives the boxes of a row, in an object that it uses again. An undefined place, time or radius has none. */
export function boxesOf(place: Place, clock: Clock, reach: Reach, { vectors }: Batch, context: Context) {
  const boxes = new Boxes(reach.geoid);
  const { cover } = place;
  const shapes = vectors[place.shape.index];
  const radii = place.radius && vectors[place.radius.index];
  const [starts, ends] = clock === "attributes" ? (place.times ?? []).map(({ index }) => vectors[index]) : [];
  const hasUnits = clock === "none" && isTrip(place.shape.dataType);
  const [distance, lag] = [ordered(reach.distance), Math.min(Math.max(ordered(reach.lag), 0), 1e300)];
  return (row: number): Boxes => {
    boxes.end = 0;
    const shape = shapes.get(row);
    const radius = radii ? (radii.get(row) as number | undefined) : 0;
    const from = starts ? (starts.get(row) as number | undefined) : 0;
    const to = ends ? (ends.get(row) as number | undefined) : 0;
    if (shape === undefined || radius === undefined || from === undefined || to === undefined) return boxes;
    if (!cover(shape as never, boxes)) context.use(countedWarnings).add(OUT_OF_RANGE, 1);
    if (starts || hasUnits) boxes.during(beyond(from, -1), beyond(to, 1));
    boxes.widen(distance + ordered(radius), starts ? beyond(lag, 1) : 0);
    return boxes;
  };
}
