import { type Operator, overloaded, signature, streamOf } from "../../../core/index.ts";
import { duration } from "../../datetime/index.ts";
import { geographic, geoid, type Metric, PLANE, withOptions } from "../../geodesy/index.ts";
import { num } from "../../standard/index.ts";
import { mpoint } from "../../temporal/index.ts";
import {
  exceeding,
  runsBetween,
  simplified,
  type UnitTest,
  withGapsFilled,
  withoutNoise,
  withoutOutliers,
} from "../model/cleaning.ts";
import { resampled } from "../model/timing.ts";
import { BROKEN, MINUTE, RIDE, SPIKED } from "./samples.ts";

function splitter(
  name: string,
  word: string,
  limit: string,
  testOf: (limit: number, on: Metric) => UnitTest,
): Operator {
  return geographic({
    name,
    help: `The parts of a trip between the units that are ${word} than the limit. The last is given even if it is empty.`,
    example: [`${name}(${SPIKED}, ${limit}) count`, "2"],
    overloads: withOptions([mpoint, num], [geoid], streamOf(mpoint), (trip, most, on) =>
      runsBetween(trip, testOf(most, on ?? PLANE)),
    ),
  });
}

export const cleaningOperators = [
  geographic({
    name: "dropOutliers",
    help: "Drops as few fixes as it must for a trip never to exceed a speed, in length per second.",
    example: [`length(dropOutliers(${SPIKED}, 10))`, "150.0"],
    overloads: withOptions([mpoint, num], [geoid], mpoint, (trip, speed, on) =>
      withoutOutliers(trip, speed, on ?? PLANE),
    ),
  }),
  geographic({
    name: "removeNoise",
    syntax: "_ op[_, _]",
    help: "Drops the units above a speed or a length, and extends the next moving one back over them if that is within both.",
    example: [`length(${SPIKED} removeNoise[10.0, 1000.0])`, "150.0"],
    overloads: withOptions([mpoint, num, num], [geoid], mpoint, (trip, speed, length, on) =>
      withoutNoise(trip, exceeding(speed, length, on ?? PLANE)),
    ),
  }),
  splitter("splitAtSpeed", "faster", "10.0", (speed, on) => exceeding(speed, Infinity, on)),
  splitter("splitAtLength", "longer", "1000.0", (length, on) => exceeding(Infinity, length, on)),
  geographic({
    name: "simplify",
    help: "Drops fixes as long as the trip stays within the tolerance of where it was at each. Rests longer than the duration are kept.",
    example: [`no_components(simplify(${RIDE}, 100.0))`, "1"],
    overloads: withOptions([mpoint, num], [duration, geoid], mpoint, (trip, tolerance, rest = Infinity, on) =>
      simplified(trip, tolerance, rest, on ?? PLANE),
    ),
  }),
  geographic({
    name: "resample",
    help: "The trip with fixes at even steps of time from the start of each leg, and at the leg's end.",
    example: [`no_components(resample(${RIDE}, ${MINUTE}))`, "5"],
    overloads: withOptions([mpoint, duration], [geoid], mpoint, (trip, step, on) => resampled(trip, step, on ?? PLANE)),
  }),
  overloaded({
    name: "fillGaps",
    help: "Bridges each gap of a trip, or those up to the duration, by a straight unit.",
    example: [`length(fillGaps(${BROKEN}))`, "150.0"],
    overloads: [
      signature([mpoint], mpoint, (trip) => withGapsFilled(trip, Infinity)),
      signature([mpoint, duration], mpoint, withGapsFilled),
    ],
  }),
];
