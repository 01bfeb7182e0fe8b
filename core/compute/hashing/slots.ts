import { borrowInts, giveBack } from "../../columns/allocator.ts";

/**
 * The slots of an open-addressing table, probed linearly and at most half full. A slot is two ints: a hash, and its
 * entry's id plus one, or 0 if it is free. The search for a hash starts at `(hash << 1) & (slots.length - 1)`.
 */
export type Slots = Int32Array;

export const hasRoom = (slots: Slots, entries: number): boolean => entries * 4 <= slots.length;

export const slotsFor = (entries: number): Slots => borrowInts(2 ** Math.ceil(Math.log2(4 * Math.max(entries, 4))));

export function addSlot(slots: Slots, hash: number, id: number): void {
  const mask = slots.length - 1;
  let at = (hash << 1) & mask;
  while (slots[at + 1] !== 0) at = (at + 2) & mask;
  slots[at] = hash;
  slots[at + 1] = id + 1;
}

/** The same slots if they have room for that many entries, else more with the same content, and the old ones are gone. */
export function slotsWithRoom(slots: Slots, entries: number): Slots {
  if (hasRoom(slots, entries)) return slots;
  const larger = slotsFor(entries);
  for (let at = 0; at < slots.length; at += 2) if (slots[at + 1] !== 0) addSlot(larger, slots[at], slots[at + 1] - 1);
  giveBack(slots);
  return larger;
}

/** Rows whose slots are fetched together; the addresses of their pages must stay in the processor's cache too. */
export const PREFETCH_ROWS = 256;
/** Smaller tables are in the cache anyway. */
const CACHED_SLOTS = 1 << 17;
const sink = new Int32Array(1);

/**
 * Reads the first slot of each hash, and in `entries` the place of the id found there, and in `bytes` the place that this names. No branch depends on what is
 * read, so the processor waits for many cache misses at once, where a search would wait for each in turn.
 */
export function prefetch(
  slots: Slots,
  hashes: Int32Array,
  start: number,
  end: number,
  entries?: Int32Array,
  bytes?: Uint8Array,
): void {
  if (slots.length <= CACHED_SLOTS) return;
  const mask = slots.length - 1;
  let sum = 0;
  for (let row = start; row < end; row++) sum ^= slots[(hashes[row] << 1) & mask];
  if (entries) {
    for (let row = start; row < end; row++) {
      const id = slots[((hashes[row] << 1) & mask) + 1] - 1;
      sum ^= entries[id & ~(id >> 31)];
    }
  }
  if (entries && bytes) {
    for (let row = start; row < end; row++) {
      const id = slots[((hashes[row] << 1) & mask) + 1] - 1;
      sum ^= bytes[entries[id & ~(id >> 31)]];
    }
  }
  sink[0] = sum;
}
