// HyperLogLog: the number of distinct values to about 3%, in a kilobyte that can be merged with others.

const INDEX_BITS = 10;
const REGISTERS = 1 << INDEX_BITS;

export const newSketch = (): Uint8Array => new Uint8Array(REGISTERS);

/** `word` is any 32 bits that stand for the value. */
export function addToSketch(sketch: Uint8Array, word: number): void {
  let hash = Math.imul(word ^ (word >>> 16) ^ 0x2545f491, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  hash ^= hash >>> 16;
  const register = hash & (REGISTERS - 1);
  const rank = Math.clz32(hash | (REGISTERS - 1)) + 1;
  if (rank > sketch[register]) sketch[register] = rank;
}

export function addSketch(sketch: Uint8Array, other: Uint8Array): Uint8Array {
  for (let at = 0; at < REGISTERS; at++) if (other[at] > sketch[at]) sketch[at] = other[at];
  return sketch;
}

export const mergeSketches = (a: Uint8Array, b: Uint8Array): Uint8Array => addSketch(Uint8Array.from(a), b);

export function countInSketch(sketch: Uint8Array): number {
  let sum = 0;
  let empty = 0;
  for (const rank of sketch) {
    sum += 1 / (1 << rank);
    if (rank === 0) empty++;
  }
  const estimate = ((0.7213 / (1 + 1.079 / REGISTERS)) * REGISTERS ** 2) / sum;
  // While many registers are empty, their number says more.
  return Math.round(estimate <= 2.5 * REGISTERS && empty > 0 ? REGISTERS * Math.log(REGISTERS / empty) : estimate);
}
