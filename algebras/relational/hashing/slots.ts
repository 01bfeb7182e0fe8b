/**
 * The slots of an open-addressing table, probed linearly and at most half full. A slot is two ints: a hash, and its
 * entry's id plus one, or 0 if it is free. The search for a hash starts at `(hash << 1) & (slots.length - 1)`.
 */
export type Slots = Int32Array;

export const hasRoom = (slots: Slots, entries: number): boolean => entries * 4 <= slots.length;

export const slotsFor = (entries: number): Slots => new Int32Array(2 ** Math.ceil(Math.log2(4 * Math.max(entries, 4))));

export function addSlot(slots: Slots, hash: number, id: number): void {
  const mask = slots.length - 1;
  let at = (hash << 1) & mask;
  while (slots[at + 1] !== 0) at = (at + 2) & mask;
  slots[at] = hash;
  slots[at + 1] = id + 1;
}

/** The same slots if they have room for that many entries, else more with the same content. */
export function slotsWithRoom(slots: Slots, entries: number): Slots {
  if (hasRoom(slots, entries)) return slots;
  const larger = slotsFor(entries);
  for (let at = 0; at < slots.length; at += 2) if (slots[at + 1] !== 0) addSlot(larger, slots[at], slots[at + 1] - 1);
  return larger;
}
