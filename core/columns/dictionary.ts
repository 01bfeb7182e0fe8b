import { isAscii } from "node:buffer";
import { UserError } from "../errors.ts";
import { allocate, slackBytes } from "./allocator.ts";

/** Up to this many entries, decoded strings are kept. */
const SMALL = 1024;
/** A dictionary of fewer bytes may stay in both forms for good. */
const LIGHT_BYTES = 1 << 16;
/** From this length on, a native call per string costs little beside its bytes. */
export const LONG_STRING = 256;
const MOST_RECENT = 16;
// Having both forms doubles a dictionary's size, so only the most recently decoded ones keep their strings.
const recent: Dictionary[] = [];

/** The bytes of some values. */
export interface Weights {
  readonly total: number;
  readonly largest: number;
}

/** Room for the strings of one column, whose offsets have 32 bits. */
export function bytesForStrings(length: number): Uint8Array {
  if (length <= 0x7fffffff) return allocate.bytes(length);
  throw new UserError("more than 2 GiB of strings would have to be held at once", { hint: "set a lower --memory" });
}

/** So many entries are decoded as one string. V8 would ask the system for fresh memory for each much longer one. */
const PAGE_ENTRIES = 512;

/** The same string for keeping. One that was read from a column may be a slice that holds on to all the others. */
export const detached = (text: string): string => (text.length < LONG_STRING ? ` ${text}`.slice(1) : text);

/**
 * The strings that a column's codes stand for, as UTF-8 bytes with offsets or as JavaScript strings;
 * either form is made from the other on demand. Entries need not be distinct.
 */
export class Dictionary {
  #strings: (string | undefined)[] | undefined;
  #bytes: Buffer | undefined;
  #offsets: Int32Array | undefined;
  #hashes: Int32Array | undefined;
  #quickHashes: Int32Array | undefined;
  /** The bytes as text, if they are ASCII. */
  #pages: (string | undefined)[] | undefined;
  #readsUntilDecode: number;
  #weights: Weights | undefined;

  private constructor(readonly size: number) {
    this.#readsUntilDecode = size >> 5;
  }

  static ofStrings(strings: readonly string[]): Dictionary {
    const dictionary = new Dictionary(strings.length);
    dictionary.#strings = strings as string[];
    return dictionary;
  }

  /** Entry i is `bytes[offsets[i]]` up to `bytes[offsets[i + 1]]`. */
  static ofBytes(bytes: Uint8Array, offsets: Int32Array): Dictionary {
    const dictionary = new Dictionary(offsets.length - 1);
    dictionary.#bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    dictionary.#offsets = offsets;
    if (dictionary.size <= SMALL && bytes.length < LIGHT_BYTES) dictionary.#strings = new Array(dictionary.size);
    return dictionary;
  }

  get(code: number): string {
    const strings = this.#strings;
    if (strings === undefined) return this.#decode(code);
    strings[code] ??= this.#decodeOne(code);
    return strings[code];
  }

  get bytes(): Buffer {
    return this.#bytes ?? this.#encode().bytes;
  }

  get offsets(): Int32Array {
    return this.#offsets ?? this.#encode().offsets;
  }

  /** `hashBytes` of every entry. */
  get hashes(): Int32Array {
    if (this.#hashes) return this.#hashes;
    const { bytes, offsets } = this;
    const hashes = allocate.ints(this.size);
    for (let code = 0; code < hashes.length; code++) hashes[code] = hashBytes(bytes, offsets[code], offsets[code + 1]);
    this.#hashes = hashes;
    return hashes;
  }

  /** `quickHash` of every entry. */
  get quickHashes(): Int32Array {
    this.#quickHashes ??= quickHashesOf(viewOf(this.bytes), this.offsets, allocate.ints(this.size));
    return this.#quickHashes;
  }

  /** 1 for each entry that contains the text, which must not be empty. */
  entriesContaining(text: string): Uint8Array {
    const { bytes, offsets, size } = this;
    const needle = Buffer.from(text);
    const marks = allocate.bytes(size);
    const searched = bytes.subarray(0, offsets[size]);
    let [code, found] = [0, 0];
    for (let at = searched.indexOf(needle, offsets[0]); at >= 0; at = searched.indexOf(needle, offsets[++code])) {
      while (offsets[code + 1] <= at) code++;
      // A match that runs on into the next entry is none, and no later one can fit either.
      if (at + needle.length <= offsets[code + 1]) marks[code] = 1;
      found++;
    }
    // These will be read next, and so few are no reason to decode all.
    if (found < size / 4 && this.#readsUntilDecode >= 0) this.#readsUntilDecode = found + (size >> 5);
    return marks;
  }

  get byteLength(): number {
    const { offsets } = this;
    return offsets[this.size] - offsets[0] + offsets.byteLength;
  }

  /** In bytes, or in characters while there are only strings. */
  lengthOf(code: number): number {
    const offsets = this.#offsets;
    return offsets ? offsets[code + 1] - offsets[code] : (this.#strings as string[])[code].length;
  }

  get weights(): Weights {
    if (this.#weights) return this.#weights;
    let [total, largest] = [0, 0];
    for (let code = 0; code < this.size; code++) {
      const length = this.lengthOf(code);
      total += length;
      if (length > largest) largest = length;
    }
    this.#weights = { total, largest };
    return this.#weights;
  }

  #decodeOne(code: number): string {
    const { offsets } = this;
    return this.bytes.toString("utf8", offsets[code], offsets[code + 1]);
  }

  // Slicing one long string is several times cheaper than a native call per entry.
  #decode(code: number): string {
    const offsets = this.#offsets as Int32Array;
    const start = offsets[code];
    const end = offsets[code + 1];
    const pages = this.#pages;
    if (pages !== undefined && end - start < LONG_STRING) {
      const base = offsets[code & -PAGE_ENTRIES];
      const page = pages[(code / PAGE_ENTRIES) | 0] ?? this.#decodePage(pages, code & -PAGE_ENTRIES);
      return page.slice(start - base, end - base);
    }
    if (this.#readsUntilDecode-- === 0) this.#startKeeping();
    return this.#decodeOne(code);
  }

  #decodePage(pages: (string | undefined)[], first: number): string {
    const { bytes, offsets, size } = this;
    const page = bytes.toString("latin1", offsets[first], offsets[Math.min(first + PAGE_ENTRIES, size)]);
    const index = first / PAGE_ENTRIES;
    // Entries are mostly read once and in order, so a page that is left behind may die young. If read again, it stays.
    if (index === pages.length && index > 0) pages[index - 1] = undefined;
    pages[index] = page;
    return page;
  }

  #startKeeping(): void {
    const { bytes, size } = this;
    if (bytes.length > Math.min(slackBytes(), 1 << 28)) return;
    if (size <= SMALL) this.#strings = new Array(size);
    else if (bytes.length < size * LONG_STRING && isAscii(bytes)) this.#pages = [];
    else return;
    recent.push(this);
    let held = recent.reduce((sum, { bytes }) => sum + bytes.length, 0);
    while (recent.length > MOST_RECENT || (recent.length > 1 && held > slackBytes() / 2)) {
      const oldest = recent.shift() as Dictionary;
      held -= oldest.bytes.length;
      oldest.#strings = undefined;
      oldest.#pages = undefined;
      oldest.#readsUntilDecode = oldest.size >> 5;
    }
  }

  #encode(): Dictionary {
    const strings = this.#strings as string[];
    const { total } = this.weights;
    const offsets = allocate.ints(strings.length + 1);
    const joined = total < Math.min(strings.length * LONG_STRING, 1 << 26) ? Buffer.from(strings.join("")) : undefined;
    const ascii = joined?.length === total;
    let length = 0;
    for (let code = 0; code < strings.length; code++) {
      length += ascii ? strings[code].length : Buffer.byteLength(strings[code]);
      offsets[code + 1] = length;
    }
    // Encoded singly, halves of a surrogate pair in neighbouring entries stay apart.
    this.#bytes = joined?.length === length ? joined : encodedSingly(strings, offsets, length);
    this.#offsets = offsets;
    if (length >= LIGHT_BYTES) this.#strings = undefined;
    return this;
  }
}

function encodedSingly(strings: readonly string[], offsets: Int32Array, length: number): Buffer {
  const { buffer, byteOffset } = bytesForStrings(length);
  const bytes = Buffer.from(buffer, byteOffset, length);
  for (let code = 0; code < strings.length; code++) bytes.write(strings[code], offsets[code]);
  return bytes;
}

/** FNV-1a, as a non-negative 31-bit number. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x7fffffff;
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Several times as quick as `hashBytes`, but never stored or sent to another process. */
export function quickHash(from: DataView, start: number, end: number): number {
  let hash = Math.imul(end - start, 0x27d4eb2f);
  let last = 0;
  if (end - start >= 4) {
    for (let at = start; at < end - 4; at += 4)
      hash = Math.imul(hash ^ (hash >>> 15) ^ from.getInt32(at, true), 0x9e3779b1);
    last = from.getInt32(end - 4, true);
  } else for (let at = start; at < end; at++) last = (last << 8) | from.getUint8(at);
  hash = Math.imul(hash ^ (hash >>> 15) ^ last, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad);
  return hash ^ (hash >>> 15);
}

function quickHashesOf(from: DataView, offsets: Int32Array, hashes: Int32Array): Int32Array {
  for (let code = 0; code < hashes.length; code++) hashes[code] = quickHash(from, offsets[code], offsets[code + 1]);
  return hashes;
}

export function hashString(text: string): number {
  const bytes = Buffer.from(text);
  return hashBytes(bytes, 0, bytes.length);
}

/** Orders by code point, as UTF-8 bytes do; `<` on strings puts characters past U+FFFF too early. */
export function compareStrings(a: string, b: string): number {
  if (a === b) return 0;
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    const x = a.charCodeAt(at);
    const y = b.charCodeAt(at);
    if (x !== y) return x >= 0xd800 && y >= 0xd800 ? surrogatesLast(x) - surrogatesLast(y) : x - y;
  }
  return a.length - b.length;
}

const surrogatesLast = (unit: number): number => (unit < 0xe000 ? unit + 0x2000 : unit - 0x800);
