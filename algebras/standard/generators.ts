import { operator, scalar, service } from "../../core/index.ts";
import { remainder } from "./arithmetic.ts";
import { checkedInt, noResult } from "./outcomes.ts";
import { bool, int } from "./types.ts";

/** The generator sfc32: small, quick, and unlike Math.random it takes a seed. */
export class Random {
  readonly #state = new Int32Array(4);

  constructor() {
    this.seed(Math.floor(Math.random() * Number.MAX_SAFE_INTEGER));
  }

  seed(seed: number): void {
    this.#state.set([0, seed, Math.floor(seed / 2 ** 32), 1]);
    for (let round = 0; round < 12; round++) this.#next();
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return Math.floor((((this.#next() >>> 11) * 2 ** 32 + (this.#next() >>> 0)) / 2 ** 53) * bound);
  }

  #next(): number {
    const state = this.#state;
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result;
  }
}

/** The source of chance for all operators, so that `randseed` makes a whole script repeatable. */
export const randomness = service("standard.randomness", () => new Random());

const sequence = service("standard.sequence", () => ({ next: 0 }));

export const generatorOperators = [
  operator({
    name: "randint",
    signature: "int -> int",
    help: "A random number from 0 to n - 1, where an n below 2 counts as 2.",
    example: ["randint(10) between[0, 9]", "TRUE"],
    volatile: true,
    bind(call) {
      call.arity(1)[0].value(int);
      const random = call.context.use(randomness);
      return { type: int.name, scalar: (bound: number) => random.below(Math.max(bound, 2)) };
    },
  }),
  operator({
    name: "randseed",
    signature: "int -> bool",
    help: "Seeds the session's random numbers and gives TRUE.",
    example: ["randseed(1)", "TRUE"],
    reach: "session",
    effects: true,
    bind(call) {
      call.arity(1)[0].value(int);
      return {
        type: bool.name,
        scalar(seed: number) {
          call.context.use(randomness).seed(seed);
          return true;
        },
      };
    },
  }),
  scalar({
    name: "randmax",
    help: "The largest raw value of SECONDO's random generator.",
    example: ["randmax()", "2147483647"],
    args: [],
    result: int,
    run: () => 0x7fffffff,
  }),
  operator({
    name: "seqinit",
    signature: "int -> bool",
    help: "Sets the session's counter and gives TRUE.",
    example: ["seqinit(1)", "TRUE"],
    reach: "session",
    effects: true,
    bind(call) {
      call.arity(1)[0].value(int);
      return {
        type: bool.name,
        scalar(first: number) {
          call.context.use(sequence).next = first;
          return true;
        },
      };
    },
  }),
  operator({
    name: "seqnext",
    signature: "-> int",
    help: "The session's counter, which then goes up by 1.",
    example: ["ifthenelse(seqinit(5), seqnext() + seqnext(), 0)", "11"],
    reach: "session",
    volatile: true,
    bind(call) {
      call.arity(0);
      const counter = call.context.use(sequence);
      return { type: int.name, scalar: () => checkedInt(counter.next++) };
    },
  }),
  operator({
    name: "hashvalue",
    signature: "T x int -> int",
    help: "A hash of the value from 0 to n - 1; undefined unless n is positive.",
    example: ['hashvalue("key", 8) between[0, 7]', "TRUE"],
    bind(call) {
      const [value, buckets] = call.arity(2);
      const type = value.dataType();
      buckets.value(int);
      return { type: int.name, scalar: (x: unknown, n: number) => (n > 0 ? remainder(type.hash(x), n) : noResult()) };
    },
  }),
];
