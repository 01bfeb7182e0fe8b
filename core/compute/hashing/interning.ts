// Gives equal strings one number: those that are bytes, and those that are JavaScript strings.

import { allocate } from "../../columns/allocator.ts";
import { Dictionary, quickHash, viewOf } from "../../columns/dictionary.ts";
import { UserError } from "../../errors.ts";
import { prefetch, type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

const MAX_BYTES = 0x7fffffff;

/** Numbers strings from 0 by their UTF-8 bytes. A string's hash is that of `StringTable.hash`. */
export class StringTable {
  size = 0;
  #bytes = allocate.bytes(64);
  #view = viewOf(this.#bytes);
  #offsets = allocate.ints(16);
  #slots: Slots = slotsFor(0);

  static readonly hash = quickHash;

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
    const at = this.#offsets[this.size];
    if (at + end - start > this.#bytes.length) this.#grow(at + end - start);
    const view = this.#view;
    const shift = at - start;
    if (end - start < 4) for (let read = start; read < end; read++) view.setUint8(read + shift, from.getUint8(read));
    else {
      for (let read = start; read < end - 4; read += 4) view.setInt32(read + shift, from.getInt32(read, true), true);
      view.setInt32(end - 4 + shift, from.getInt32(end - 4, true), true);
    }
    this.#offsets[++this.size] = end + shift;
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
    const shift = this.#offsets[number] - start;
    if (this.#offsets[number + 1] - shift !== end) return false;
    // Without an early end, only the length decides the branches; and with equal hashes, the bytes rarely differ.
    let different = 0;
    if (end - start < 4)
      for (let at = start; at < end; at++) different |= view.getUint8(at + shift) ^ from.getUint8(at);
    else {
      for (let at = start; at < end - 4; at += 4)
        different |= view.getInt32(at + shift, true) ^ from.getInt32(at, true);
      different |= view.getInt32(end - 4 + shift, true) ^ from.getInt32(end - 4, true);
    }
    return different === 0;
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
