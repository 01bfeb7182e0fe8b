import { isAscii } from "node:buffer";
import { allocate } from "./allocator.ts";

/** Up to this many entries, decoded strings are kept. */
const SMALL = 1024;
const MAX_DECODED_BYTES = 1 << 28;
// Decoded text doubles a dictionary's size, so only the most recently decoded ones keep theirs.
const recentlyDecoded: Dictionary[] = [];

/**
 * The strings that a column's codes stand for, as UTF-8 bytes with offsets or as JavaScript strings;
 * either form is made from the other on demand. Entries need not be distinct.
 */
export class Dictionary {
  #strings: (string | undefined)[] | undefined;
  #bytes: Buffer | undefined;
  #offsets: Int32Array | undefined;
  #hashes: Int32Array | undefined;
  #asciiText: string | undefined;
  #readsUntilDecode: number;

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
    if (dictionary.size <= SMALL) dictionary.#strings = new Array(dictionary.size);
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

  /** 1 for each entry that contains the text, which must not be empty. */
  entriesContaining(text: string): Uint8Array {
    const { bytes, offsets, size } = this;
    const needle = Buffer.from(text);
    const marks = allocate.bytes(size);
    const searched = bytes.subarray(0, offsets[size]);
    let code = 0;
    for (let at = searched.indexOf(needle, offsets[0]); at >= 0; at = searched.indexOf(needle, offsets[++code])) {
      while (offsets[code + 1] <= at) code++;
      // A match that runs on into the next entry is none, and no later one can fit either.
      if (at + needle.length <= offsets[code + 1]) marks[code] = 1;
    }
    return marks;
  }

  get byteLength(): number {
    const { offsets } = this;
    return offsets[this.size] - offsets[0] + offsets.byteLength;
  }

  #decodeOne(code: number): string {
    const { offsets } = this;
    return this.bytes.toString("utf8", offsets[code], offsets[code + 1]);
  }

  // Slicing one long string is several times cheaper than a native call per entry.
  #decode(code: number): string {
    const offsets = this.#offsets as Int32Array;
    if (this.#asciiText !== undefined) return this.#asciiText.slice(offsets[code], offsets[code + 1]);
    if (this.#readsUntilDecode-- === 0 && this.bytes.length < MAX_DECODED_BYTES && isAscii(this.bytes)) {
      this.#asciiText = this.bytes.toString("latin1");
      const oldest = recentlyDecoded.push(this) > 8 ? recentlyDecoded.shift() : undefined;
      if (oldest) {
        oldest.#asciiText = undefined;
        oldest.#readsUntilDecode = oldest.size >> 5;
      }
    }
    return this.#decodeOne(code);
  }

  #encode(): Dictionary {
    const strings = this.#strings as string[];
    const joined = strings.join("");
    const bytes = Buffer.from(joined);
    const ascii = bytes.length === joined.length;
    const offsets = allocate.ints(strings.length + 1);
    for (let code = 0; code < strings.length; code++) {
      offsets[code + 1] = offsets[code] + (ascii ? strings[code].length : Buffer.byteLength(strings[code]));
    }
    // Encoded singly, halves of a surrogate pair in neighbouring entries stay apart.
    this.#bytes = offsets[strings.length] === bytes.length ? bytes : Buffer.concat(strings.map((s) => Buffer.from(s)));
    this.#offsets = offsets;
    return this;
  }
}

/** FNV-1a, as a non-negative 31-bit number. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x7fffffff;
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
