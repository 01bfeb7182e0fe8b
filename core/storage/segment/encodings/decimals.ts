// Reals that are whole numbers of hundredths or the like, and whole numbers too large for 32 bits, such as instants.
// A value is (base + step * count) / scale. Those that this would not give back bit for bit are listed apart.

import { gatherNumbers } from "../../../columns/gather.ts";
import { commonStep } from "../../../compute/hashing/arrays.ts";
import type { ArrayReader, ArrayWriter } from "../arrays.ts";
import { readInts, writeInts } from "./ints.ts";
import { scratchDoubles, scratchInts } from "./working.ts";

const MOST_SCALE = 1e10;
/** Sums and differences of whole numbers below this are exact. */
const MOST_WHOLE = 2 ** 50;
const MOST_EXCEPTIONS = 1 / 8;
const SAMPLE = 32;
/** A count that needs more than 31 bits is written in two parts. */
const LOW_PART = 2 ** 24;

const wholeOf = (value: number, scale: number): number => Math.floor(value * scale + 0.5);

const givesBack = (whole: number, scale: number, value: number): boolean =>
  whole / scale === value && Math.abs(whole) < MOST_WHOLE && (value !== 0 || 1 / value > 0);

/** The least power of ten that makes nearly all of a sample whole. */
function scaleOf(values: Float64Array): number | undefined {
  const stride = Math.ceil(values.length / SAMPLE);
  let [scale, misses] = [1, 0];
  for (let at = 0; at < values.length; at += stride) {
    let needed = scale;
    while (needed <= MOST_SCALE && !givesBack(wholeOf(values[at], needed), needed, values[at])) needed *= 10;
    if (needed <= MOST_SCALE) scale = needed;
    else misses += stride;
  }
  return misses > values.length * MOST_EXCEPTIONS ? undefined : scale;
}

// The loops get their terms in an array: V8 would compile them anew when a small integer is followed by a large one.
const BASE = 0;
const STEP = 1;
const SCALE = 2;
const MOST = 3;

/** Finds the terms BASE and MOST. Notes the positions of the exceptions, and gives their number. */
function scaleUp(values: Float64Array, terms: Float64Array, wholes: Float64Array, positions: Int32Array): number {
  const scale = terms[SCALE];
  let exceptions = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    const whole = wholeOf(value, scale);
    wholes[at] = whole;
    if (!givesBack(whole, scale, value)) positions[exceptions++] = at;
    else {
      if (whole < terms[BASE]) terms[BASE] = whole;
      if (whole > terms[MOST]) terms[MOST] = whole;
    }
  }
  return exceptions;
}

function countSteps(wholes: Float64Array, terms: Float64Array, counts: Int32Array): Int32Array {
  const base = terms[BASE];
  const step = terms[STEP];
  for (let at = 0; at < counts.length; at++) counts[at] = (wholes[at] - base) / step;
  return counts;
}

/** False, with nothing written, if the values are not of this kind. */
export function writeDecimals(out: ArrayWriter, values: Float64Array): boolean {
  const scale = scaleOf(values);
  if (scale === undefined) return false;
  const wholes = scratchDoubles(values.length);
  const positions = scratchInts(values.length);
  const terms = Float64Array.of(Infinity, 1, scale, -Infinity);
  const exceptions = scaleUp(values, terms, wholes, positions);
  const [least, most] = [terms[BASE], terms[MOST]];
  if (exceptions > values.length * MOST_EXCEPTIONS) return false;
  // A neighbour's value disturbs neither runs nor deltas.
  const apart = positions.subarray(0, exceptions);
  for (const at of apart) wholes[at] = at > 0 ? wholes[at - 1] : least;

  const step = commonStep(wholes, least);
  const isWide = (most - least) / step >= 2 ** 31;
  out.add(Float64Array, 5).set([least, step, scale, exceptions, Number(isWide)]);
  terms[STEP] = step;
  const counts = countSteps(wholes, terms, scratchInts(values.length));
  if (isWide) for (let at = 0; at < counts.length; at++) counts[at] &= LOW_PART - 1;
  writeInts(out, counts);
  if (isWide) writeInts(out, countSteps(wholes, terms.with(STEP, step * LOW_PART), counts));
  if (exceptions === 0) return true;
  writeInts(out, apart);
  gatherNumbers(values, apart, out.add(Float64Array, exceptions), 0);
  return true;
}

function scaleDown(counts: Int32Array, terms: Float64Array, into: Float64Array): void {
  const base = terms[BASE];
  const step = terms[STEP];
  const scale = terms[SCALE];
  for (let at = 0; at < into.length; at++) into[at] = (base + step * counts[at]) / scale;
}

function scaleDownWide(low: Int32Array, high: Int32Array, terms: Float64Array, into: Float64Array): void {
  for (let at = 0; at < into.length; at++) {
    into[at] = (terms[BASE] + terms[STEP] * (high[at] * LOW_PART + low[at])) / terms[SCALE];
  }
}

export function readDecimals(input: ArrayReader, into: Float64Array): void {
  const terms = input.next(Float64Array, 5);
  const exceptions = terms[3];
  const counts = readInts(input, scratchInts(into.length));
  if (terms[4]) scaleDownWide(counts, readInts(input, scratchInts(into.length)), terms, into);
  else scaleDown(counts, terms, into);
  if (exceptions === 0) return;
  const positions = readInts(input, scratchInts(exceptions));
  const values = input.next(Float64Array, exceptions);
  for (let at = 0; at < exceptions; at++) into[positions[at]] = values[at];
}
