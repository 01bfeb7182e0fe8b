// Parquet's encodings, decoded into typed arrays. Nothing is allocated for values that a page cannot hold.
import type { Encoding, SchemaElement } from "hyparquet";
import { Cursor } from "./cursor.ts";
import { ByteValues, type Stored, wordsOf } from "./stored.ts";

export const MAX_PAGE_BYTES = 1 << 30;

const NUMBER_ARRAYS = { INT32: Int32Array, INT64: BigInt64Array, FLOAT: Float32Array, DOUBLE: Float64Array };
const INT96_BYTES = 12;

/** Up to 32 bits that start so many bits after the byte at `start`. */
function bitsAt(bytes: Buffer, start: number, bit: number, width: number): number {
  let at = start + Math.floor(bit / 8);
  let filled = 8 - (bit & 7);
  let value = bytes[at] >>> (bit & 7);
  for (; filled < width; filled += 8) value |= bytes[++at] << filled;
  return width === 32 ? value : value & ~(-1 << width);
}

/** So many bits lie within one word, at whichever bit of a byte they start. */
const WORD_BITS = 25;

function unpack(cursor: Cursor, width: number, into: Uint8Array | Int32Array, from: number, to: number): void {
  const start = cursor.skip(Math.ceil(((to - from) * width) / 8));
  const { bytes, view } = cursor;
  let i = from;
  if (width <= WORD_BITS) {
    const mask = ~(-1 << width);
    const last = bytes.length - 4;
    for (let at = start, bit = 0; i < to && at <= last; i++) {
      into[i] = (view.getInt32(at, true) >>> bit) & mask;
      bit += width;
      at += bit >> 3;
      bit &= 7;
    }
  }
  if (width > 0) for (; i < to; i++) into[i] = bitsAt(bytes, start, (i - from) * width, width);
}

/** Runs of one number, mixed with groups of eight packed ones. */
export function readRuns<T extends Uint8Array | Int32Array>(cursor: Cursor, width: number, into: T): T {
  if (width > 32) throw new Error(`numbers of ${width} bits are packed`);
  for (let done = 0; done < into.length; ) {
    const header = cursor.varint();
    const packed = header % 2 === 1;
    const end = Math.min(into.length, done + Math.floor(header / 2) * (packed ? 8 : 1));
    if (packed) unpack(cursor, width, into, done, end);
    else into.fill(bitsAt(cursor.bytes, cursor.skip(Math.ceil(width / 8)), 0, width), done, end);
    done = end;
  }
  return into;
}

/** Fills 32-bit words, one or two for each number. The sums wrap around, as the writer's differences did. */
function readDeltas(cursor: Cursor, words: Int32Array, stride: 1 | 2): Int32Array {
  const [blockSize, miniblocks, count] = [cursor.varint(), cursor.varint(), cursor.varint()];
  const perMiniblock = blockSize / miniblocks;
  if (!(perMiniblock > 0 && perMiniblock % 8 === 0) || count * stride !== words.length) {
    throw new Error("the header of delta-encoded values does not fit its page");
  }
  const { bytes } = cursor;
  let [low, high] = cursor.zigzag();
  words[0] = low;
  if (stride === 2) words[1] = high;
  for (let at = stride; at < words.length; ) {
    const [leastLow, leastHigh] = cursor.zigzag();
    for (const width of cursor.take(miniblocks)) {
      if (at === words.length) break;
      if (width > 64) throw new Error(`numbers of ${width} bits are packed`);
      const end = Math.min(words.length, at + perMiniblock * stride);
      const start = cursor.skip(Math.ceil((((end - at) / stride) * width) / 8));
      // The last miniblock is padded, though not by every writer.
      cursor.at = Math.min(bytes.length, start + (perMiniblock * width) / 8);
      for (let bit = 0; at < end; at += stride, bit += width) {
        const sum = (low >>> 0) + (leastLow >>> 0) + (bitsAt(bytes, start, bit, Math.min(width, 32)) >>> 0);
        words[at] = low = sum | 0;
        if (stride === 1) continue;
        const above = width > 32 ? bitsAt(bytes, start, bit + 32, width - 32) : 0;
        words[at + 1] = high = (high + leastHigh + above + Math.floor(sum / 2 ** 32)) | 0;
      }
    }
  }
  return words;
}

function offsetsOf(count: number, lengthAt: (index: number) => number): Int32Array {
  const offsets = new Int32Array(count + 1);
  for (let index = 0; index < count; index++) {
    const length = lengthAt(index);
    if (!(length >= 0 && offsets[index] + length <= MAX_PAGE_BYTES))
      throw new Error("a value has an impossible length");
    offsets[index + 1] = offsets[index] + length;
  }
  return offsets;
}

/** All lengths, then all bytes. */
function readDeltaLengths(cursor: Cursor, count: number): ByteValues {
  const lengths = readDeltas(cursor, new Int32Array(count), 1);
  const offsets = offsetsOf(count, (index) => lengths[index]);
  return new ByteValues(cursor.take(offsets[count]), offsets);
}

/** How much each value shares with the one before, then the rest of each. */
function readPrefixed(cursor: Cursor, count: number): ByteValues {
  const shared = readDeltas(cursor, new Int32Array(count), 1);
  const rests = readDeltaLengths(cursor, count);
  let previous = 0;
  const offsets = offsetsOf(count, (index) => {
    if (shared[index] < 0 || shared[index] > previous) return -1;
    previous = shared[index] + rests.offsets[index + 1] - rests.offsets[index];
    return previous;
  });
  const bytes = Buffer.allocUnsafe(offsets[count]);
  for (let index = 0; index < count; index++) {
    if (index > 0) bytes.copyWithin(offsets[index], offsets[index - 1], offsets[index - 1] + shared[index]);
    rests.bytes.copy(bytes, offsets[index] + shared[index], rests.offsets[index], rests.offsets[index + 1]);
  }
  return new ByteValues(bytes, offsets);
}

/** Below this length, a loop copies faster than a call. */
const SHORT_BYTES = 96;

/** Each value follows its length. They are moved together within the page. */
function readCounted(cursor: Cursor, count: number): ByteValues {
  if (4 * count > cursor.left) throw new Error("a page ends before its values do");
  const { bytes, view } = cursor;
  const offsets = new Int32Array(count + 1);
  const end = bytes.length;
  let { at } = cursor;
  for (let index = 0, out = 0; index < count; index++) {
    const length = at + 4 <= end ? view.getInt32(at, true) : -1;
    at += 4;
    if (length < 0 || length > end - at) throw new Error("a page ends before its values do");
    // A word may reach past the value, but not as far as the next length, which is at least a word further on.
    if (length > SHORT_BYTES || at + length + 4 > end) bytes.copyWithin(out, at, at + length);
    else for (let i = 0; i < length; i += 4) view.setInt32(out + i, view.getInt32(at + i, true), true);
    at += length;
    offsets[index + 1] = out += length;
  }
  return new ByteValues(bytes, offsets);
}

/** Values of one width: one after the other, or `split` into all first bytes, all second bytes and so on. */
function readFixed(cursor: Cursor, count: number, { type, type_length = 0 }: SchemaElement, split: boolean): Stored {
  const NumberArray = NUMBER_ARRAYS[type as keyof typeof NUMBER_ARRAYS];
  const width = NumberArray?.BYTES_PER_ELEMENT ?? (type === "INT96" ? INT96_BYTES : type_length);
  const source = cursor.take(count * width);
  const bytes = Buffer.allocUnsafeSlow(source.length);
  if (!split) bytes.set(source);
  for (let byte = 0; split && byte < width && count > 0; byte++) {
    for (let index = 0; index < count; index++) bytes[index * width + byte] = source[byte * count + index];
  }
  return NumberArray
    ? new NumberArray(bytes.buffer as ArrayBuffer)
    : new ByteValues(
        bytes,
        offsetsOf(count, () => width),
      );
}

function readPlain(cursor: Cursor, count: number, element: SchemaElement): Stored {
  if (element.type === "BYTE_ARRAY") return readCounted(cursor, count);
  if (element.type !== "BOOLEAN") return readFixed(cursor, count, element, false);
  const truths = new Int32Array(count);
  unpack(cursor, 1, truths, 0, count);
  return truths;
}

/** The defined values of a page that does not use the dictionary. Its bytes may be overwritten. */
export function readValues(cursor: Cursor, count: number, encoding: Encoding, element: SchemaElement): Stored {
  const { type } = element;
  const holdsBytes = type === "BYTE_ARRAY" || type === "FIXED_LEN_BYTE_ARRAY";
  if (encoding === "PLAIN" || count === 0) return readPlain(cursor, count, element);
  if (encoding === "RLE" && type === "BOOLEAN") {
    return readRuns(new Cursor(cursor.take(cursor.uint32())), 1, new Int32Array(count));
  }
  if (encoding === "DELTA_BINARY_PACKED" && type === "INT32") return readDeltas(cursor, new Int32Array(count), 1);
  if (encoding === "DELTA_BINARY_PACKED" && type === "INT64") {
    const values = new BigInt64Array(count);
    readDeltas(cursor, wordsOf(values), 2);
    return values;
  }
  if (encoding === "DELTA_LENGTH_BYTE_ARRAY" && holdsBytes) return readDeltaLengths(cursor, count);
  if (encoding === "DELTA_BYTE_ARRAY" && holdsBytes) return readPrefixed(cursor, count);
  if (encoding === "BYTE_STREAM_SPLIT" && type !== "BYTE_ARRAY" && type !== "BOOLEAN") {
    return readFixed(cursor, count, element, true);
  }
  throw new Error(`${type} values have the encoding ${encoding}`);
}
