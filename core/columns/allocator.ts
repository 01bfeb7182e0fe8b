// All arrays of columns, row numbers and tables come from here.

import { countShared } from "../threads/garbage-watch.ts";

interface ArrayType<A> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): A;
}

/** Small shared arrays are cut from slabs, since each buffer costs an entry in every message that refers to it. */
const SLAB_BYTES = 1 << 20;
/** Smaller arrays are made as quickly as they are cleared. */
const LEAST_REUSED_BYTES = 1 << 16;
const LEAST_SLACK = 16 << 20;
const MOST_SPARE_BYTES = 64 << 20;

let isSharing: "in slabs" | "apart" | false = false;
let slab = new SharedArrayBuffer(0);
let slabUsed = 0;

/** Buffers that were given back, and their size. */
const spares: ArrayBuffer[] = [];
let spareBytes = 0;

/** The memory that may lie unused: as spares, and as decoded text. */
let slack = LEAST_SLACK;

/** Unused memory is kept to a small part of the budget. */
export function allocateWithin(budget: number): void {
  slack = Math.max(budget / 16, LEAST_SLACK);
}

/** How much a cache that the budget does not count may hold. */
export const slackBytes = (): number => slack;

/** For a message from another thread, whose arrays this one will hold on to until its next collection. */
export function countSharedIn(message: unknown): void {
  const seen = new Set<object>();
  let bytes = 0;
  const visit = (part: unknown): void => {
    if (typeof part !== "object" || part === null || seen.has(part)) return;
    seen.add(part);
    if (ArrayBuffer.isView(part)) bytes += part.byteLength;
    else for (const inner of Array.isArray(part) ? part : Object.values(part)) visit(inner);
  };
  visit(message);
  countShared(bytes);
}

function sharedBuffer(bytes: number): SharedArrayBuffer {
  countShared(bytes);
  return new SharedArrayBuffer(bytes);
}

function shared<A>(type: ArrayType<A>, length: number): A {
  const bytes = Math.ceil((length * type.BYTES_PER_ELEMENT) / 8) * 8;
  if (isSharing === "apart" || bytes > SLAB_BYTES / 4) return new type(sharedBuffer(bytes), 0, length);
  if (slabUsed + bytes > slab.byteLength) [slab, slabUsed] = [sharedBuffer(SLAB_BYTES), 0];
  slabUsed += bytes;
  return new type(slab, slabUsed - bytes, length);
}

/** Arrays of zeros. They last as long as anything refers to them. */
export const allocate = {
  ints: (length: number): Int32Array => (isSharing ? shared<Int32Array>(Int32Array, length) : new Int32Array(length)),
  intsOf(numbers: ArrayLike<number>): Int32Array {
    const ints = allocate.ints(numbers.length);
    ints.set(numbers);
    return ints;
  },
  doubles: (length: number): Float64Array =>
    isSharing ? shared<Float64Array>(Float64Array, length) : new Float64Array(length),
  bytes: (length: number): Uint8Array => (isSharing ? shared<Uint8Array>(Uint8Array, length) : new Uint8Array(length)),
};

/** What `make` allocates lies in memory that all threads of the process can read. */
export const sharing = <T>(make: () => T): T => allocating("in slabs", make);

/** For what is kept long, and must not keep its neighbours alive. */
export const sharingApart = <T>(make: () => T): T => allocating("apart", make);

function allocating<T>(wanted: typeof isSharing, make: () => T): T {
  const before = isSharing;
  isSharing = wanted;
  try {
    return make();
  } finally {
    isSharing = before;
  }
}

/** Room for bytes that are about to be read, which need not be cleared first. */
export const bytesToFill = (length: number): Uint8Array =>
  isSharing ? allocate.bytes(length) : Buffer.allocUnsafeSlow(length);

export const isShared = ({ buffer }: ArrayBufferView): boolean => buffer instanceof SharedArrayBuffer;

/** Zeros for a table or for working space, to be handed to `giveBack`. Used memory spares the system's page faults. */
export function borrowInts(length: number): Int32Array {
  const bytes = 4 * length;
  const at = bytes < LEAST_REUSED_BYTES ? -1 : spares.findLastIndex((spare) => spare.byteLength === bytes);
  if (at < 0) return new Int32Array(length);
  spareBytes -= bytes;
  return new Int32Array(spares.splice(at, 1)[0]).fill(0);
}

/** Only for a borrowed array that never was part of a batch: a plug-in may keep one of those for as long as it likes. */
export function giveBack({ buffer, byteLength }: Int32Array): void {
  const room = Math.min(slack, MOST_SPARE_BYTES);
  if (byteLength < LEAST_REUSED_BYTES || byteLength > room) return;
  spares.push(buffer as ArrayBuffer);
  for (spareBytes += byteLength; spareBytes > room; ) spareBytes -= (spares.shift() as ArrayBuffer).byteLength;
}
