// Chooses among the encodings of 64-bit floats.

import { gatherNumbers } from "../../../columns/gather.ts";
import type { ArrayReader, ArrayWriter } from "../arrays.ts";
import { readDecimals, writeDecimals } from "./decimals.ts";
import { readInts, writeInts } from "./ints.ts";
import { dictionaryOf, MOST_ENTRIES, scratchDoubles, scratchInts, wordsOf } from "./working.ts";
import { guessXorBytes, readXor, writeXor } from "./xor.ts";

const PLAIN = 0;
const DECIMALS = 1;
const DICTIONARY = 2;
const XOR = 3;
const LANES = 4;

/** Fewer values are smallest as they are. */
const LEAST_ENCODED = 16;
/** XOR is the slowest to read, so it must be this much smaller than the next best. */
const XOR_RATIO = 0.8;

/** Replaces whatever has been written from `start` on. */
function begin(out: ArrayWriter, start: number, encoding: number, count = 0): void {
  out.size = start;
  out.add(Int32Array, 2).set([encoding, count]);
}

function writeSingles(out: ArrayWriter, values: Float64Array): void {
  const start = out.size;
  if (values.length >= LEAST_ENCODED) {
    begin(out, start, DECIMALS);
    if (writeDecimals(out, values) && out.size - start < values.byteLength) return;
    const dictionary = dictionaryOf(wordsOf(values), 2, Math.min(MOST_ENTRIES, values.length >> 2));
    if (dictionary) {
      const { entries, codes } = dictionary;
      begin(out, start, DICTIONARY, entries.length / 2);
      out.add(Int32Array, entries.length).set(entries);
      writeInts(out, codes);
      return;
    }
  }
  begin(out, start, PLAIN);
  out.add(Float64Array, values.length).set(values);
}

function writeLanes(out: ArrayWriter, values: Float64Array, width: number): void {
  begin(out, out.size, LANES, width);
  const lane = scratchDoubles(values.length / width);
  for (let first = 0; first < width; first++) {
    for (let at = 0; at < lane.length; at++) lane[at] = values[first + at * width];
    writeSingles(out, lane);
  }
}

function readLanes(input: ArrayReader, width: number, into: Float64Array): void {
  const lane = scratchDoubles(into.length / width);
  for (let first = 0; first < width; first++) {
    readDoubles(input, lane);
    for (let at = 0; at < lane.length; at++) into[first + at * width] = lane[at];
  }
}

/** The reader must know how many there are. With a `width`, they are records of so many numbers. */
export function writeDoubles(out: ArrayWriter, values: Float64Array, width = 1): void {
  const start = out.size;
  if (width > 1 && values.length >= width * LEAST_ENCODED) writeLanes(out, values, width);
  else writeSingles(out, values);
  const toBeat = (out.size - start) * XOR_RATIO;
  if (values.length < LEAST_ENCODED || toBeat < 2 * values.length || guessXorBytes(values) >= toBeat) return;
  begin(out, start, XOR);
  writeXor(out, values);
}

/** Fills `into`, and gives it back. */
export function readDoubles(input: ArrayReader, into: Float64Array): Float64Array {
  const heading = input.next(Int32Array, 2);
  const encoding = heading[0];
  if (encoding === PLAIN) into.set(input.next(Float64Array, into.length));
  else if (encoding === DECIMALS) readDecimals(input, into);
  else if (encoding === XOR) readXor(input, into);
  else if (encoding === LANES) readLanes(input, heading[1], into);
  else gatherNumbers(input.next(Float64Array, heading[1]), readInts(input, scratchInts(into.length)), into, 0);
  return into;
}
