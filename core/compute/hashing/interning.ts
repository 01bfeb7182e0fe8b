// Gives equal strings one number: those that are bytes, and those that are JavaScript strings.

import { allocate } from "../../columns/allocator.ts";
import { Dictionary } from "../../columns/dictionary.ts";
import { UserError } from "../../errors.ts";
import { prefetch, type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

const MAX_BYTES = 0x7fffffff;

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Numbers strings from 0 by their UTF-8 bytes. All hashes given to one table must come from one function. */
export class StringTable {
  size = 0;
  #bytes = allocate.bytes(64);
  #view = viewOf(this.#bytes);
  #offsets = allocate.ints(16);
  #slots: Slots = slotsFor(0);

  /** Several times as quick as `hashBytes`, but for use within one process. */
  static hash(from: DataView, start: number, end: number): number {
    let hash = end - start;
    let at = start;
    for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ from.getInt32(at, true), 0x9e3779b1);
    let rest = 0;
    for (; at < end; at++) rest = (rest << 8) | from.getUint8(at);
    hash = Math.imul(hash ^ (hash >>> 15) ^ rest, 0x85ebca6b);
    return hash ^ (hash >>> 15);
  }

  get byteLength(): number {
    return this.#bytes.length + this.#offsets.byteLength + this.#slots.byteLength;
  }

  /** Required before up to that many strings are added. */
  expect(count: number): void {
    this.#slots = slotsWithRoom(this.#slots, this.size + count);
    if (this.size + count < this.#offsets.length) return;
    const offsets = allocate.ints(Math.max(this.size + count + 1, 2 * this.#offsets.length));
    offsets.set(this.#offsets);
    this.#offsets = offsets;
  }

  /** Brings into the processor's cache what looking up these hashes will read. */
  prefetch(hashes: Int32Array, start: number, end: number): void {
    prefetch(this.#slots, hashes, start, end, this.#offsets, this.#bytes);
  }

  /** -1 for a string that is missing, unless `adding`. */
  numberOf(from: DataView, start: number, end: number, hash: number, adding: boolean): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let at = (hash << 1) & mask;
    for (; slots[at + 1] !== 0; at = (at + 2) & mask) {
      if (slots[at] === hash && this.#holds(slots[at + 1] - 1, from, start, end)) return slots[at + 1] - 1;
    }
    if (!adding) return -1;
    slots[at] = hash;
    slots[at + 1] = this.size + 1;
    return this.append(from, start, end);
  }

  /** Gives the string a new number, under which no later one will find it. */
  append(from: DataView, start: number, end: number): number {
    let at = this.#offsets[this.size];
    if (at + end - start > this.#bytes.length) this.#grow(at + end - start);
    const view = this.#view;
    let read = start;
    for (; read + 4 <= end; read += 4, at += 4) view.setInt32(at, from.getInt32(read, true), true);
    for (; read < end; read++, at++) view.setUint8(at, from.getUint8(read));
    this.#offsets[++this.size] = at;
    return this.size - 1;
  }

  /** The strings so far, by their numbers. */
  dictionary(): Dictionary {
    const { size } = this;
    return Dictionary.ofBytes(this.#bytes.subarray(0, this.#offsets[size]), this.#offsets.subarray(0, size + 1));
  }

  /** A copy of `dictionary()` without spare room. The table starts afresh, and keeps its memory. */
  drain(): Dictionary {
    const { size } = this;
    const [bytes, offsets] = [allocate.bytes(this.#offsets[size]), allocate.ints(size + 1)];
    bytes.set(this.#bytes.subarray(0, bytes.length));
    offsets.set(this.#offsets.subarray(0, size + 1));
    this.#slots.fill(0);
    this.size = 0;
    return Dictionary.ofBytes(bytes, offsets);
  }

  #holds(number: number, from: DataView, start: number, end: number): boolean {
    const view = this.#view;
    let at = this.#offsets[number];
    if (this.#offsets[number + 1] - at !== end - start) return false;
    let read = start;
    for (; read + 4 <= end; read += 4, at += 4) if (view.getInt32(at, true) !== from.getInt32(read, true)) return false;
    for (; read < end; read++, at++) if (view.getUint8(at) !== from.getUint8(read)) return false;
    return true;
  }

  #grow(needed: number): void {
    if (needed > MAX_BYTES) {
      throw new UserError("the distinct strings of a key take more than 2 GiB", { hint: "set a lower --memory" });
    }
    const bytes = allocate.bytes(Math.min(2 * needed, MAX_BYTES));
    bytes.set(this.#bytes);
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
  }
}

/** Looking for repeats stops paying once this many strings were all different. */
const MAX_DISTINCT_TRACKED = 512;

/** Fills in the codes of the defined values. */
export function internStrings(values: readonly (string | undefined)[], codes: Int32Array): Dictionary {
  const strings: string[] = [];
  const seen = new Map<string, number>();
  for (let row = 0; row < codes.length; row++) {
    const value = values[row];
    if (value === undefined) continue;
    const tracking = strings.length < MAX_DISTINCT_TRACKED;
    let code = tracking ? seen.get(value) : undefined;
    if (code === undefined) {
      code = strings.push(value) - 1;
      if (tracking) seen.set(value, code);
    }
    codes[row] = code;
  }
  return Dictionary.ofStrings(strings.length > 0 ? strings : [""]);
}
