// Reals that resemble one shortly before them, as the times and coordinates of a trip or a line do. Each is written as
// the bits in which it differs from that one, so no type needs to say how its numbers are arranged.

import type { ArrayReader, ArrayWriter } from "../arrays.ts";
import { readBytes, writeBytes } from "./bytes.ts";
import { scratch, wordsOf } from "./working.ts";

// A number's tag is 25 * (how far back the other lies, or 0 for none) + 5 * (bytes of the high word) + (of the low).
const FARTHEST = 9;
const MASKS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, -1);
/** Words are written and read whole, so the last may reach this far past the end. */
const OVERHANG = 4;

const bytesFor = (word: number): number => (39 - Math.clz32(word)) >> 3;
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Gives the number of bytes that the differences take. */
function chooseTags(words: Int32Array, tags: Uint8Array): number {
  let total = 0;
  for (let at = 0; at < tags.length; at++) {
    const low = words[2 * at];
    const high = words[2 * at + 1];
    let fewest = bytesFor(low) + bytesFor(high);
    let tag = 5 * bytesFor(high) + bytesFor(low);
    for (let back = 1; back <= FARTHEST && back <= at && fewest > 0; back++) {
      const lowBytes = bytesFor(low ^ words[2 * (at - back)]);
      const highBytes = bytesFor(high ^ words[2 * (at - back) + 1]);
      if (lowBytes + highBytes >= fewest) continue;
      fewest = lowBytes + highBytes;
      tag = 25 * back + 5 * highBytes + lowBytes;
    }
    tags[at] = tag;
    total += fewest;
  }
  return total;
}

function writeDifferences(words: Int32Array, tags: Uint8Array, to: DataView): void {
  for (let at = 0, next = 0; at < tags.length; at++) {
    const tag = tags[at];
    const other = 2 * (at - ((tag / 25) | 0));
    to.setInt32(next, words[2 * at] ^ (tag < 25 ? 0 : words[other]), true);
    next += tag % 5;
    to.setInt32(next, words[2 * at + 1] ^ (tag < 25 ? 0 : words[other + 1]), true);
    next += ((tag / 5) | 0) % 5;
  }
}

/** The words must be zeros, so that a number which refers to itself refers to none. */
function readDifferences(from: DataView, tags: Uint8Array, words: Int32Array): void {
  for (let at = 0, next = 0; at < tags.length; at++) {
    const tag = tags[at];
    const other = 2 * (at - ((tag / 25) | 0));
    const lowBytes = tag % 5;
    const highBytes = ((tag / 5) | 0) % 5;
    words[2 * at] = words[other] ^ (from.getInt32(next, true) & MASKS[lowBytes]);
    words[2 * at + 1] = words[other + 1] ^ (from.getInt32(next + lowBytes, true) & MASKS[highBytes]);
    next += lowBytes + highBytes;
  }
}

const SAMPLE = 256;

/** The bytes that `writeXor` would take, judged by a stretch in the middle. */
export function guessXorBytes(numbers: Float64Array): number {
  const start = Math.max(0, (numbers.length - SAMPLE) >> 1);
  const sample = numbers.subarray(start, start + SAMPLE);
  return numbers.length * (1 + chooseTags(wordsOf(sample), scratch.add(Uint8Array, sample.length)) / sample.length);
}

export function writeXor(out: ArrayWriter, numbers: Float64Array): void {
  const tags = scratch.add(Uint8Array, numbers.length);
  const size = chooseTags(wordsOf(numbers), tags) + OVERHANG;
  writeBytes(out, tags);
  out.add(Int32Array, 1)[0] = size;
  writeDifferences(wordsOf(numbers), tags, viewOf(out.add(Uint8Array, size).fill(0, -OVERHANG)));
}

export function readXor(input: ArrayReader, into: Float64Array): void {
  const tags = readBytes(input);
  readDifferences(viewOf(input.next(Uint8Array, input.next(Int32Array, 1)[0])), tags, wordsOf(into).fill(0));
}
