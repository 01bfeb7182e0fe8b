import { overloaded, scalar, signature } from "../../core/index.ts";
import { bool, comparisonExample, comparisons, int, noResult, num } from "../standard/index.ts";
import { asDuration, asInstant, duration, instant } from "./types.ts";

const scaled = (a: number, b: number): number | undefined => asDuration(Math.round(a * b));
const quotient = (a: number, b: number): number | undefined => (b === 0 ? noResult() : Math.trunc(a / b) + 0);

export const arithmeticOperators = [
  overloaded({
    name: "+",
    help: "A later instant, or the sum of two durations.",
    example: ['theInstant(2024, 2, 28) + create_duration(2, "d")', '"2024-03-01"'],
    overloads: [
      signature([instant, duration], instant, (a, b) => asInstant(a + b)),
      signature([duration, instant], instant, (a, b) => asInstant(a + b)),
      signature([duration, duration], duration, (a, b) => asDuration(a + b)),
    ],
  }),
  overloaded({
    name: "-",
    help: "An earlier instant, the time between two instants, or the difference of two durations.",
    example: ["theInstant(2025) - theInstant(2024)", "(366 0)"],
    overloads: [
      signature([instant, duration], instant, (a, b) => asInstant(a - b)),
      signature([instant, instant], duration, (a, b) => a - b),
      signature([duration, duration], duration, (a, b) => asDuration(a - b)),
    ],
  }),
  overloaded({
    name: "*",
    help: "A multiple of a duration, rounded to the millisecond.",
    example: ["create_duration(1, 0) * 1.5", "(1 43200000)"],
    overloads: [signature([duration, num], duration, scaled), signature([num, duration], duration, scaled)],
  }),
  scalar({
    name: "/",
    help: "How often the second duration fits wholly into the first.",
    example: ["create_duration(7, 0) / create_duration(2, 0)", "3"],
    args: [duration, duration],
    result: int,
    run: quotient,
  }),
  scalar({
    name: "div",
    help: "A part of a duration, truncated to the millisecond.",
    example: ["create_duration(0, 7) div 2", "(0 3)"],
    args: [duration, int],
    result: duration,
    run: quotient,
  }),
  scalar({
    name: "abs",
    help: "The duration without its sign.",
    example: ["abs(create_duration(-2, 0))", "(2 0)"],
    args: [duration],
    result: duration,
    run: Math.abs,
  }),
  // Unlike other types, instants give undefined for an undefined operand. Durations need no overloads of their own.
  ...comparisons.map((comparison) =>
    scalar({
      name: comparison.name,
      help: comparison.help,
      example: comparisonExample(comparison, "theInstant(1999)", "theInstant(2001)"),
      args: [instant, instant],
      result: bool,
      run: comparison.ints,
    }),
  ),
];
