import { type DataType, type Operator, scalar, service } from "../../core/index.ts";
import { int, intOrUndefined, real, string } from "../standard/index.ts";
import { below, binomial, exponential, flat, gaussian, geometric, poisson } from "./distributions.ts";
import { drawing, setting } from "./stateful.ts";
import { nameOfType, RANGE, Twister } from "./twister.ts";

const generator = service("random.generator", () => new Twister(13, 0));

interface Draw {
  readonly help: string;
  /** A test of the result that always holds. */
  readonly holds: string;
  readonly args?: readonly DataType[];
  readonly result: DataType;
  /** Gives undefined, and draws nothing, for arguments out of range. */
  run(source: Twister, a: number, b: number): number | undefined;
}

const DRAWS: Record<string, Draw> = {
  rng_getType: { help: "The generator's type.", holds: "() between[13, 14]", result: int, run: ({ type }) => type },
  rng_getSeed: {
    help: "The seed that was set last.",
    holds: "() = rng_getSeed()",
    result: int,
    run: ({ seed }) => seed,
  },
  rng_int: { help: "A random int from 0 to 2^32 - 1.", holds: "() >= 0", result: int, run: (source) => source.raw() },
  rng_intN: {
    help: "A random int from 0 to n - 1; undefined unless n is from 1 to 2^32 - 1.",
    holds: "(6) between[0, 5]",
    args: [int],
    result: int,
    run: (source, n) => (n >= 1 && n < RANGE ? below(source, n) : undefined),
  },
  rng_real: {
    help: "A random real that is at least 0 and less than 1.",
    holds: "() < 1.0",
    result: real,
    run: (source) => source.uniform(),
  },
  rng_realpos: {
    help: "A random real that is greater than 0 and less than 1.",
    holds: "() > 0.0",
    result: real,
    run: (source) => source.positive(),
  },
  rng_flat: {
    help: "A random real between two bounds; undefined if the first is the greater.",
    holds: "(2.0, 3.0) between[2.0, 3.0]",
    args: [real, real],
    result: real,
    run: (source, low, high) => (low <= high ? flat(source, low, high) : undefined),
  },
  rng_exponential: {
    help: "A random real from the exponential distribution with this mean.",
    holds: "(2.0) >= 0.0",
    args: [real],
    result: real,
    run: exponential,
  },
  rng_gaussian: {
    help: "A random real from the normal distribution with mean 0 and this standard deviation.",
    holds: "(1.0) between[-10.0, 10.0]",
    args: [real],
    result: real,
    run: gaussian,
  },
  rng_geometric: {
    help: "The number of trials up to the first success, if each succeeds with this probability.",
    holds: "(0.5) >= 1",
    args: [real],
    result: int,
    run: (source, p) => (p > 0 && p <= 1 ? intOrUndefined(geometric(source, p)) : undefined),
  },
  rng_poisson: {
    help: "A random int from the Poisson distribution with this mean; undefined for a mean above 2^52.",
    holds: "(4.0) >= 0",
    args: [real],
    result: int,
    run: (source, mean) => (mean <= 2 ** 52 ? poisson(source, mean) : undefined),
  },
  rng_binomial: {
    help: "The number of successes in n trials, if each succeeds with this probability.",
    holds: "(10, 0.5) between[0, 10]",
    args: [int, real],
    result: int,
    run: (source, n, p) => (n >= 0 && p >= 0 && p <= 1 ? binomial(source, n, p) : undefined),
  },
};

const drawOperator = ([name, { help, holds, args = [], result, run }]: [string, Draw]): Operator =>
  drawing({ name, help, args, example: [name + holds, "TRUE"] }, result, (context) => {
    const source = context.use(generator);
    return (a, b) => run(source, a, b);
  });

const bound = (name: string, word: string, value: number): Operator =>
  scalar({
    name,
    help: `The ${word} result of rng_int.`,
    example: [`${name}()`, String(value)],
    args: [],
    result: int,
    run: () => value,
  });

export const generatorOperators = [
  setting(
    {
      name: "rng_init",
      help: "Restarts the session's generator for rng_ operators with a type, 13 or 14, and a seed; FALSE for other types.",
      example: ["rng_init(14, 1)", "TRUE"],
      args: [int, int],
    },
    (context) => (type, seed) => context.use(generator).restart(type, seed),
  ),
  setting(
    {
      name: "rng_setSeed",
      help: "Restarts the generator with a seed, and keeps its type.",
      example: ["rng_setSeed(1)", "TRUE"],
      args: [int],
    },
    (context) => {
      const source = context.use(generator);
      return (seed) => source.restart(source.type, seed);
    },
  ),
  scalar({
    name: "rng_GeneratorName",
    help: "The name of a type of generator; undefined for an unknown one.",
    example: ["rng_GeneratorName(13)", '"mt19937"'],
    args: [int],
    result: string,
    run: nameOfType,
  }),
  bound("rng_getMin", "least", 0),
  bound("rng_getMax", "greatest", RANGE - 1),
  ...Object.entries(DRAWS).map(drawOperator),
];
