// The operators that simulate trips.

import { type Argument, type Binding, type Call, countedWarnings, type DataType, operator } from "../../core/index.ts";
import { instant } from "../datetime/index.ts";
import { Twister } from "../random/index.ts";
import { type Line, line, point } from "../spatial/index.ts";
import { int, real } from "../standard/index.ts";
import { mpoint } from "../temporal/index.ts";
import { INITIAL_HABITS, simulation, TWISTER_TYPE } from "./settings.ts";
import { type Departure, Vehicle } from "./vehicle.ts";

const SKIPPED = "a simulated trip skipped streets that have no positive limit, are no simple chain, or lie elsewhere";
const ARGUMENTS = "stream(tuple) x line attribute x real attribute x instant x point x real";
const STREET = "[const rel(tuple([Way: line, Limit: real])) value ((((0 0 40 0)) 30.0))] feed";
const DEPARTURE = "Way, Limit, theInstant(2024, 5, 1), makepoint(0, 0), 100.0";

/** `last` is the argument after the top speed, and `start` gets its value. */
function bindTrip(
  call: Call,
  last: () => number | undefined,
  start: (departure: Omit<Departure, "speed">, last: number) => Vehicle | undefined,
): Binding {
  const [stream, streetName, limitName, when, where, top] = call.args;
  const input = stream.tuples();
  const indexOf = (argument: Argument, type: DataType): number => {
    const { name, dataType, index } = argument.attributeOf(input.schema);
    return dataType === type ? index : argument.fail(`expected ${type.name}, but ${name} is ${dataType.name}`);
  };
  const [streets, limits] = [indexOf(streetName, line), indexOf(limitName, real)];
  const operands = [when.value(instant), where.value(point), top.value(real)] as const;
  return {
    type: mpoint.name,
    run() {
      const [time, position, topSpeed, extra] = [operands[0](), operands[1](), operands[2]() ?? 0, last()];
      if (time === undefined || !position || !(topSpeed > 0) || extra === undefined) return undefined;
      const vehicle = start({ instant: time, position, topSpeed }, extra);
      if (!vehicle) return undefined;
      for (const { length, vectors } of input.open()) {
        for (let row = 0; row < length; row++) {
          const street = vectors[streets].get(row) as Line | undefined;
          const limit = vectors[limits].get(row) as number;
          if (!(street && limit > 0 && vehicle.follow(street, limit))) call.context.use(countedWarnings).add(SKIPPED);
        }
      }
      return vehicle.arrive();
    },
  };
}

export const drivingOperators = [
  operator({
    name: "sim_create_trip",
    syntax: "_ op[_]",
    signature: `${ARGUMENTS} [x real] -> mpoint`,
    help:
      "Drives along lines with speed limits, from an instant and a point, with a top speed and perhaps a first speed. " +
      "The vehicle slows down at bends, and brakes and stops at random. Lengths are in metres and speeds in km/h.",
    example: [`val(final(${STREET} sim_create_trip[${DEPARTURE}]))`, "(40.0 0.0)"],
    volatile: true,
    reach: "session",
    pulls: "all",
    reads: "named",
    bind: (call) =>
      bindTrip(call, call.arity(6, 7)[6]?.value(real) ?? (() => 0), (departure, speed) => {
        const { habits, source } = call.context.use(simulation);
        return speed >= 0 ? new Vehicle(habits, source, { ...departure, speed }) : undefined;
      }),
  }),
  operator({
    name: "sim_seeded_trip",
    syntax: "_ op[_]",
    signature: `${ARGUMENTS} x int -> mpoint`,
    help:
      "Like sim_create_trip with its initial settings, but with a seed of its own as the last argument. " +
      "So it gives the same trip on every thread and server.",
    example: [`val(final(${STREET} sim_seeded_trip[${DEPARTURE}, 7]))`, "(40.0 0.0)"],
    pulls: "all",
    reads: "named",
    bind: (call) =>
      bindTrip(
        call,
        call.arity(7)[6].value(int),
        (departure, seed) => new Vehicle(INITIAL_HABITS, new Twister(TWISTER_TYPE, seed), { ...departure, speed: 0 }),
      ),
  }),
];
