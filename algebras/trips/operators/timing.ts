import { scalar, signature } from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { point } from "../../spatial/index.ts";
import { int, num } from "../../standard/index.ts";
import { mpoint } from "../../temporal/index.ts";
import { reversed, samplesOf, spedUp, standing, stretched } from "../model/timing.ts";
import { MINUTE, RIDE, STRAIGHT } from "./samples.ts";
import { ROWS, tupleSource } from "./tuple-source.ts";

export const timingOperators = [
  tupleSource(
    {
      name: "gps",
      help: "The positions of a trip at even steps of time. A time in a gap moves on to the gap's end.",
      example: [
        `gps(${STRAIGHT}, create_duration(0, 30000)) consume`,
        '(("2024-05-01-08:00" (0.0 0.0)) ("2024-05-01-08:00:30" (30.0 0.0)))',
      ],
      overloads: [signature([mpoint, duration], ROWS, samplesOf)],
    },
    { Time: instant, Position: point },
  ),
  scalar({
    name: "reverse",
    help: "The trip backwards, over the same span of time.",
    example: [`initial(reverse(${RIDE}))`, '("2024-05-01-08:00" (60.0 120.0))'],
    args: [mpoint],
    result: mpoint,
    run: reversed,
  }),
  scalar({
    name: "speedup",
    syntax: "_ op[_]",
    help: "The trip so many times as fast, from the same start and without its gaps.",
    example: [`inst(final(${RIDE} speedup[5.0]))`, '"2024-05-01-08:01"'],
    args: [mpoint, num],
    result: mpoint,
    run: spedUp,
  }),
  scalar({
    name: "stretch",
    syntax: "_ op[_]",
    help: "The trip scaled to last the duration, from the same start. Its gaps become rests.",
    example: [`inst(final(${RIDE} stretch[${MINUTE}]))`, '"2024-05-01-08:01"'],
    args: [mpoint, duration],
    result: mpoint,
    run: stretched,
  }),
  scalar({
    name: "p2mp",
    help: "A trip that stands at a point from one instant to another, in so many units.",
    example: ["no_components(p2mp(makepoint(1, 2), theInstant(2024), theInstant(2025), 4))", "4"],
    args: [point, instant, instant, int],
    result: mpoint,
    run: standing,
  }),
];
