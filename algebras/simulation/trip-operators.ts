// The operators that sample, join and cut trips.

import { operator, overloaded, scalar, signature, streamOf } from "../../core/index.ts";
import { duration, instant } from "../datetime/index.ts";
import { bool, randomness, real } from "../standard/index.ts";
import { fromOf, mpoint, type Timeline, toOf } from "../temporal/index.ts";
import { continuedBy, filledUp, followedBy, tripsOf } from "./histories.ts";
import { whileTogether } from "./meetings.ts";
import { disturbed, resampled } from "./sampling.ts";

const tripOf = (first: number, last: number, way: string): string =>
  `[const mpoint value ((("2024-05-0${first}" "2024-05-0${last}" TRUE FALSE) (${way})))]`;
const OUT = tripOf(1, 3, "0.0 0.0 6.0 8.0");
const BACK = tripOf(5, 6, "6.0 8.0 0.0 0.0");
const ONE_DAY = "create_duration(1, 0)";

export const tripOperators = [
  scalar({
    name: "concat",
    syntax: "_ _ op",
    help: "The units of one moving point, then those of another; undefined if that starts before the first is over.",
    example: [`no_components(${OUT} ${BACK} concat)`, "2"],
    args: [mpoint, mpoint],
    result: mpoint,
    run: followedBy,
  }),
  scalar({
    name: "translateappend",
    syntax: "_ op[_, _]",
    help: "Appends a pause of this duration and then the second moving point, shifted in time and space to start there.",
    example: [`final(${OUT} translateappend[${OUT}, ${ONE_DAY}])`, '("2024-05-06" (12.0 16.0))'],
    args: [mpoint, mpoint, duration],
    result: mpoint,
    run: continuedBy,
  }),
  scalar({
    name: "sim_fillup_mpoint",
    syntax: "_ op[_]",
    help:
      "Lets a moving point stand in its gaps, from the first instant until it starts, and from its end until the second. " +
      "The flags say whether each instant is included, and whether gaps are crossed in a straight line instead.",
    example: [
      `final(${OUT} sim_fillup_mpoint[theInstant(2024, 5, 1), theInstant(2024, 5, 9), TRUE, TRUE, FALSE])`,
      '("2024-05-09" (6.0 8.0))',
    ],
    args: [mpoint, instant, instant, bool, bool, bool],
    result: mpoint,
    run: (trip, start, end, withStart, withEnd, crosses) =>
      filledUp(trip, fromOf(start, withStart), toOf(end, withEnd), crosses),
  }),
  overloaded({
    name: "sim_trips",
    syntax: "_ op[_]",
    help:
      "Cuts a moving point at its gaps, and into drives and the pauses that last at least the duration. " +
      "It pauses while it is slower than the real, in metres per hour (default 1/24).",
    example: [`${OUT} translateappend[${BACK}, ${ONE_DAY}] sim_trips[${ONE_DAY}] count`, "3"],
    overloads: [
      signature([mpoint, duration], streamOf(mpoint), tripsOf),
      signature([mpoint, duration, real], streamOf(mpoint), tripsOf),
    ],
  }),
  overloaded({
    name: "samplempoint",
    help:
      "A moving point through the positions that another has at steps of this duration. " +
      "The first flag keeps the end too, and the second the end and all corners.",
    example: [`no_components(samplempoint(${OUT}, ${ONE_DAY}))`, "2"],
    overloads: [
      signature([mpoint, duration], mpoint, resampled),
      signature([mpoint, duration, bool], mpoint, resampled),
      signature([mpoint, duration, bool, bool], mpoint, resampled),
    ],
  }),
  operator({
    name: "disturb",
    syntax: "_ op[_, _]",
    signature: "mpoint x real x real -> mpoint",
    help: "Adds a random error to x and y, of at most the first real, which changes by at most the second per unit.",
    example: [`maximum(distance(${OUT}, ${OUT} disturb[1.0, 0.5])) < 1.5`, "TRUE"],
    volatile: true,
    bind(call) {
      const [moving, ...bounds] = call.arity(3);
      moving.value(mpoint);
      for (const bound of bounds) bound.value(real);
      const random = call.context.use(randomness);
      const uniform = () => random.below(2 ** 32) / 2 ** 32;
      return {
        type: mpoint.name,
        scalar: (trip: Timeline, most: number, drift: number) => disturbed(trip, most, drift, uniform),
      };
    },
  }),
  scalar({
    name: "intersection",
    help: "A moving point at the times when another is at the same place.",
    example: [`initial(intersection(${OUT}, ${tripOf(1, 3, "6.0 8.0 0.0 0.0")}))`, '("2024-05-02" (3.0 4.0))'],
    args: [mpoint, mpoint],
    result: mpoint,
    run: whileTogether,
  }),
];
