// Reals that are whole numbers of hundredths or the like, and whole numbers too large for 32 bits, such as instants.
// A value is (base + step * count) / scale. Those that this would not give back bit for bit are listed apart.

import { gatherNumbers } from "../../../columns/gather.ts";
import type { ArrayReader, ArrayWriter } from "../arrays.ts";
import { readInts, writeInts } from "./ints.ts";
import { commonStep, scratchDoubles, scratchInts } from "./working.ts";

const MOST_SCALE = 1e10;
/** Sums and differences of whole numbers below this are exact. */
const MOST_WHOLE = 2 ** 50;
const MOST_EXCEPTIONS = 1 / 8;
const SAMPLE = 32;
/** A count that needs more than 31 bits is written in two parts. */
const LOW_PART = 2 ** 24;

/** NaN if there is none that gives the value back. */
function wholeOf(value: number, scale: number): number {
  const whole = Math.floor(value * scale + 0.5);
  const isExact = whole / scale === value && Math.abs(whole) < MOST_WHOLE && !Object.is(value, -0);
  return isExact ? whole : Number.NaN;
}

/** The least power of ten that makes nearly all of a sample whole. */
function scaleOf(values: Float64Array): number | undefined {
  const stride = Math.ceil(values.length / SAMPLE);
  let [scale, misses] = [1, 0];
  for (let at = 0; at < values.length; at += stride) {
    let needed = scale;
    while (needed <= MOST_SCALE && Number.isNaN(wholeOf(values[at], needed))) needed *= 10;
    if (needed <= MOST_SCALE) scale = needed;
    else misses += stride;
  }
  return misses > values.length * MOST_EXCEPTIONS ? undefined : scale;
}

/** Notes the positions of the exceptions, whose wholes are NaN. */
function scaleUp(values: Float64Array, scale: number, wholes: Float64Array, positions: Int32Array) {
  let least = Infinity;
  let most = -Infinity;
  let exceptions = 0;
  for (let at = 0; at < values.length; at++) {
    const whole = wholeOf(values[at], scale);
    wholes[at] = whole;
    if (whole < least) least = whole;
    if (whole > most) most = whole;
    if (Number.isNaN(whole)) positions[exceptions++] = at;
  }
  return { least, most, exceptions };
}

function countSteps(wholes: Float64Array, base: number, step: number, counts: Int32Array): Int32Array {
  for (let at = 0; at < counts.length; at++) counts[at] = (wholes[at] - base) / step;
  return counts;
}

/** False, with nothing written, if the values are not of this kind. */
export function writeDecimals(out: ArrayWriter, values: Float64Array): boolean {
  const scale = scaleOf(values);
  if (scale === undefined) return false;
  const wholes = scratchDoubles(values.length);
  const positions = scratchInts(values.length);
  const { least, most, exceptions } = scaleUp(values, scale, wholes, positions);
  if (exceptions > values.length * MOST_EXCEPTIONS) return false;
  // A neighbour's value disturbs neither runs nor deltas.
  const apart = positions.subarray(0, exceptions);
  for (const at of apart) wholes[at] = at > 0 ? wholes[at - 1] : least;

  const step = commonStep(wholes, least);
  const isWide = (most - least) / step >= 2 ** 31;
  out.add(Float64Array, 5).set([least, step, scale, exceptions, Number(isWide)]);
  const counts = countSteps(wholes, least, step, scratchInts(values.length));
  if (isWide) for (let at = 0; at < counts.length; at++) counts[at] &= LOW_PART - 1;
  writeInts(out, counts);
  if (isWide) writeInts(out, countSteps(wholes, least, step * LOW_PART, counts));
  if (exceptions === 0) return true;
  writeInts(out, apart);
  gatherNumbers(values, apart, out.add(Float64Array, exceptions), 0);
  return true;
}

// The terms come in an array, since V8 would compile the loop anew when a small integer is followed by a large one.
function scaleDown(counts: Int32Array, terms: Float64Array, into: Float64Array): void {
  const base = terms[0];
  const step = terms[1];
  const scale = terms[2];
  for (let at = 0; at < into.length; at++) into[at] = (base + step * counts[at]) / scale;
}

function scaleDownWide(low: Int32Array, high: Int32Array, terms: Float64Array, into: Float64Array): void {
  for (let at = 0; at < into.length; at++) {
    into[at] = (terms[0] + terms[1] * (high[at] * LOW_PART + low[at])) / terms[2];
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
