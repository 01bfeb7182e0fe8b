const WORDS = 624;
const TWIST = 397;
export const RANGE = 2 ** 32;

interface TwisterType {
  readonly name: string;
  fill(words: Int32Array, seed: number): void;
}

/** The ways to seed the generator, under the numbers that SECONDO gives them. */
const TYPES = new Map<number, TwisterType>([
  [
    13,
    {
      name: "mt19937",
      fill(words, seed) {
        words[0] = seed;
        for (let i = 1; i < WORDS; i++) words[i] = Math.imul(1812433253, words[i - 1] ^ (words[i - 1] >>> 30)) + i;
      },
    },
  ],
  [
    14,
    {
      name: "mt19937_1999",
      fill(words, seed) {
        const next = (x: number) => (Math.imul(69069, x) + 1) | 0;
        for (let i = 0, s = seed; i < WORDS; i++, s = next(next(s))) words[i] = (s & 0xffff0000) | (next(s) >>> 16);
      },
    },
  ],
]);

export const nameOfType = (type: number): string | undefined => TYPES.get(type)?.name;

/** The 32-bit Mersenne Twister. */
export class Twister {
  type = 0;
  seed = 0;
  readonly #words = new Int32Array(WORDS);
  #used = WORDS;

  constructor(type: number, seed: number) {
    this.restart(type, seed);
  }

  /** False, with nothing changed, for an unknown type. */
  restart(type: number, seed: number): boolean {
    const known = TYPES.get(type);
    if (!known) return false;
    known.fill(this.#words, seed | 0 || 4357);
    this.type = type;
    this.seed = seed;
    this.#used = WORDS;
    return true;
  }

  /** From 0 to 2^32 - 1. */
  raw(): number {
    if (this.#used === WORDS) this.#regenerate();
    let word = this.#words[this.#used++];
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  /** In [0, 1). */
  uniform(): number {
    return this.raw() / RANGE;
  }

  /** In (0, 1). */
  positive(): number {
    for (;;) {
      const u = this.uniform();
      if (u > 0) return u;
    }
  }

  #regenerate(): void {
    const words = this.#words;
    for (let i = 0; i < WORDS; i++) {
      const mixed = (words[i] & 0x80000000) | (words[(i + 1) % WORDS] & 0x7fffffff);
      words[i] = words[(i + TWIST) % WORDS] ^ (mixed >>> 1) ^ (-(mixed & 1) & 0x9908b0df);
    }
    this.#used = 0;
  }
}
