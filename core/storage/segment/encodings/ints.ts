// 32-bit integers in few bits. Each loop is a function of its own, which V8 compiles quickly and once.
// Nothing follows a loop but a plain return: code that has not run when V8 compiles the loop ends it on every call.

import { gatherInt32 } from "../../../columns/gather.ts";
import { commonStep } from "../../../compute/hashing/arrays.ts";
import type { ArrayReader, ArrayWriter } from "../arrays.ts";
import { dictionaryOf, MOST_ENTRIES, scratchInts } from "./working.ts";

const PACKED = 0;
const DELTAS = 1;
const RUNS = 2;
const DICTIONARY = 3;

/** For fewer values, a second heading costs more than any encoding saves. */
const LEAST_NESTED = 32;
/** Shorter runs are slow to unfold. */
const LEAST_MEAN_RUN = 8;
/** What a further step of decoding must save per value. */
const LEAST_BITS_SAVED = 3;

const bitsFor = (range: number): number => 32 - Math.clz32(range);

function writeHeading(out: ArrayWriter, encoding: number, count: number, base = 0, step = 0): void {
  out.add(Int32Array, 4).set([encoding, count, base, step]);
}

/** The least and greatest value, and the least and greatest difference between neighbours. */
const extremes = new Int32Array(4);

/** Finds the `extremes`, and gives the number of runs. */
function survey(values: Int32Array): number {
  const first = values.length > 0 ? values[0] : 0;
  extremes.set([first, first, 0x7fffffff, -0x80000000]);
  let runs = 1;
  for (let at = 1, previous = first; at < values.length; at++) {
    const value = values[at];
    const delta = (value - previous) | 0;
    if (value < extremes[0]) extremes[0] = value;
    if (value > extremes[1]) extremes[1] = value;
    if (delta < extremes[2]) extremes[2] = delta;
    if (delta > extremes[3]) extremes[3] = delta;
    runs += (delta | (0 - delta)) >>> 31;
    previous = value;
  }
  return runs;
}

function pack(values: Int32Array, bits: number, base: number, step: number, words: Int32Array): void {
  let word = 0;
  let filled = 0;
  let next = 0;
  for (let at = 0; at < values.length; at++) {
    const distance = (values[at] - base) | 0;
    const field = step === 1 ? distance : ((distance >>> 0) / step) | 0;
    word |= field << filled;
    words[next] = word;
    filled += bits;
    if (filled >= 32) {
      filled -= 32;
      word = (field >>> 1) >>> (bits - filled - 1);
      words[++next] = word;
    }
  }
}

function unpack(words: Int32Array, bits: number, base: number, step: number, into: Int32Array): void {
  const mask = (-1 >>> (32 - bits)) | 0;
  for (let at = 0, bit = 0; at < into.length; at++, bit = (bit + bits) | 0) {
    const word = bit >>> 5;
    const field = (words[word] >>> bit) | ((words[word + 1] << 1) << ~bit);
    into[at] = base + Math.imul(field & mask, step);
  }
}

/** With one to spare, so that every value can be read from two words. */
const wordsFor = (count: number, bits: number): number => (bits === 0 ? 0 : Math.floor((count * bits) / 32) + 2);

function writePacked(out: ArrayWriter, values: Int32Array, bits: number, base: number, step: number): void {
  writeHeading(out, PACKED, bits, base, step);
  if (bits > 0) pack(values, bits, base, step, out.add(Int32Array, wordsFor(values.length, bits)).fill(0));
}

function readPacked(input: ArrayReader, bits: number, base: number, step: number, into: Int32Array): void {
  const words = input.next(Int32Array, wordsFor(into.length, bits));
  const whole = base === 0 && step === 1 && (bits === 8 ? Uint8Array : bits === 16 && Uint16Array);
  if (bits === 0) into.fill(base);
  else if (whole) into.set(new whole(words.buffer as ArrayBuffer, words.byteOffset, into.length));
  else unpack(words, bits, base, step, into);
}

function deltasOf(values: Int32Array): Int32Array {
  const deltas = scratchInts(values.length - 1);
  for (let at = 0; at < deltas.length; at++) deltas[at] = values[at + 1] - values[at];
  return deltas;
}

function addUp(values: Int32Array): void {
  for (let at = 0, sum = 0; at < values.length; at++) {
    sum = (sum + values[at]) | 0;
    values[at] = sum;
  }
}

/** For values whose differences are known to be small, such as the offsets of strings. Needs at least one. */
export function writeDeltas(out: ArrayWriter, values: Int32Array, first = values[0]): void {
  writeHeading(out, DELTAS, 0, first);
  writeInts(out, deltasOf(values));
}

function writeRuns(out: ArrayWriter, values: Int32Array, count: number): void {
  const heads = scratchInts(count);
  const lengths = scratchInts(count);
  for (let run = 0, at = 0; run < count; run++) {
    const start = at;
    while (at < values.length && values[at] === values[start]) at++;
    heads[run] = values[start];
    lengths[run] = at - start;
  }
  writeHeading(out, RUNS, count);
  writeInts(out, heads);
  writeInts(out, lengths);
}

function unfold(heads: Int32Array, lengths: Int32Array, into: Int32Array): void {
  for (let run = 0, at = 0; run < heads.length; run++) {
    for (const end = at + lengths[run]; at < end; at++) into[at] = heads[run];
  }
}

/** False, with nothing written, if the values are too many for codes of `codeBits` bits. */
function writeDictionary(out: ArrayWriter, values: Int32Array, codeBits: number): boolean {
  const room = Math.min(MOST_ENTRIES, values.length >> 4, 2 ** codeBits);
  const dictionary = room > 1 && dictionaryOf(values, 1, room);
  if (!dictionary) return false;
  writeHeading(out, DICTIONARY, dictionary.entries.length);
  writeInts(out, dictionary.entries);
  writeInts(out, dictionary.codes);
  return true;
}

/** The reader must know how many there are. */
export function writeInts(out: ArrayWriter, values: Int32Array): void {
  const { length } = values;
  const runs = survey(values);
  const [least, most, leastDelta, mostDelta] = extremes;
  const step = least === most ? 1 : commonStep(values, least);
  const bits = bitsFor((most - least) / step);
  const deltaBits = bitsFor((mostDelta - leastDelta) / step);
  const runsPay =
    runs * LEAST_MEAN_RUN <= length && runs * (bits + bitsFor(length)) < length * Math.min(bits, deltaBits);
  // Whole bytes are widened natively, which is worth an eighth more.
  const whole = bits <= 8 ? 8 : 16;
  const fillsBytes = least >= 0 && most < 2 ** whole && 8 * bits >= 7 * whole;

  if (length < LEAST_NESTED) writePacked(out, values, bits, least, step);
  else if (runsPay) writeRuns(out, values, runs);
  else if (deltaBits + LEAST_BITS_SAVED <= bits) writeDeltas(out, values);
  else if (writeDictionary(out, values, bits - LEAST_BITS_SAVED)) return;
  else if (fillsBytes) writePacked(out, values, whole, 0, 1);
  else writePacked(out, values, bits, least, step);
}

/** Fills `into`, and gives it back. */
export function readInts(input: ArrayReader, into: Int32Array): Int32Array {
  const heading = input.next(Int32Array, 4);
  const encoding = heading[0];
  const count = heading[1];
  if (encoding === PACKED) readPacked(input, count, heading[2], heading[3], into);
  else if (encoding === DELTAS) {
    into[0] = heading[2];
    readInts(input, into.subarray(1));
    addUp(into);
  } else {
    const entries = readInts(input, scratchInts(count));
    if (encoding === RUNS) unfold(entries, readInts(input, scratchInts(count)), into);
    else gatherInt32(entries, readInts(input, into), into, 0);
  }
  return into;
}
