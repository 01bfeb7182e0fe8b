import { operator } from "../../core/index.ts";
import { int, real } from "../standard/index.ts";
import { RANGE } from "./twister.ts";

/** A permutation of 32-bit words in which each bit of the input affects all of the output. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Users keep data that was made from these numbers, so they must never change. */
function uniformAt(...keys: number[]): number {
  let high = 0x243f6a88;
  let low = 0x13198a2e;
  for (const key of keys) {
    low = scramble((low ^ key) + high);
    high = scramble((high ^ Math.floor(key / RANGE)) + low + 0x9e3779b9);
  }
  return ((high >>> 0) * 2 ** 20 + (low >>> 12) + 0.5) / 2 ** 52;
}

export const keyed = operator({
  name: "rng_keyed",
  signature: "int x ... -> real",
  help: "A random number between 0 and 1 that depends only on the ints, so it is the same on every thread and server.",
  example: ["rng_keyed(7, 1) = rng_keyed(7, 1)", "TRUE"],
  bind(call) {
    for (const key of call.arity(1, Infinity)) key.value(int);
    return { type: real.name, scalar: uniformAt };
  },
});
