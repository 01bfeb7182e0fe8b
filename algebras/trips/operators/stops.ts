import { overloaded, scalar, signature } from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { geoid, PLANE, unitDuration, withOptions } from "../../geodesy/index.ts";
import { holds, type Point, point, pointAt, pointSet, points } from "../../spatial/index.ts";
import { num } from "../../standard/index.ts";
import {
  mpoint,
  PERIOD,
  periods,
  standsStill,
  type Timeline,
  TimelineBuilder,
  trajectoryOf,
} from "../../temporal/index.ts";
import { staysOf, stopsOf } from "../model/stops.ts";
import { MINUTE, RIDE } from "./samples.ts";
import { ROWS, tupleSource } from "./tuple-source.ts";

const restsOf = ({ units }: Timeline, longerThan: number): Point[] =>
  units.flatMap(({ numbers, start }) =>
    standsStill(numbers, start) && unitDuration(numbers, start) > longerThan
      ? pointAt(numbers[start + 2], numbers[start + 3])
      : [],
  );

export const stopOperators = [
  tupleSource(
    {
      name: "stops",
      help: "Where and when a trip stays, for at least the duration, among fixes of which no two are further apart than the number.",
      example: [`stops(${RIDE}, 10, ${MINUTE}) consume`, '(((60.0 0.0) "2024-05-01-08:01" "2024-05-01-08:04"))'],
      overloads: withOptions([mpoint, num, duration], [geoid], ROWS, (trip, diameter, shortest, on) =>
        stopsOf(trip, diameter, shortest, on ?? PLANE),
      ),
    },
    { Place: point, StartTime: instant, EndTime: instant },
  ),
  overloaded({
    name: "breakpoints",
    help: "Where one unit stands for longer than the duration; with a radius, the first points of the stays that breaks finds.",
    example: [`breakpoints(${RIDE}, ${MINUTE})`, "((60.0 0.0))"],
    overloads: [
      signature([mpoint, duration], points, (trip, longerThan) => pointSet(restsOf(trip, longerThan))),
      signature([mpoint, duration, num], points, (trip, shortest, radius) =>
        pointSet(staysOf(trip, shortest, radius).map(([place]) => place)),
      ),
    ],
  }),
  scalar({
    name: "breaks",
    help: "When a trip stays within a radius of a unit's first point for at least the duration, in the plane.",
    example: [`breaks(${RIDE}, ${MINUTE}, 5.0)`, '(("2024-05-01-08:01" "2024-05-01-08:04" TRUE TRUE))'],
    args: [mpoint, duration, num],
    result: periods,
    run(trip, shortest, radius) {
      const stays = staysOf(trip, shortest, radius);
      const times = new TimelineBuilder(PERIOD);
      for (const [, start, end] of stays) times.merge(Math.max(start, times.next), end);
      return times.finish();
    },
  }),
  scalar({
    name: "locations",
    help: "The places where a trip stands and that are not on its trajectory.",
    example: ["locations(p2mp(makepoint(1, 2), theInstant(2024), theInstant(2025), 1))", "((1.0 2.0))"],
    args: [mpoint],
    result: points,
    run(trip) {
      const way = trajectoryOf(trip);
      return pointSet(restsOf(trip, -1).filter(({ x, y }) => !holds(way, x, y)));
    },
  }),
];
