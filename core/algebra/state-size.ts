// States of aggregates may be any JavaScript values, and change with every row, so their size is taken from a sample.

const SAMPLES = 16;
/** Of the states, more are looked at than of the items within one. */
const SAMPLED_STATES = 64;
const MOST_DEPTH = 4;
const OBJECT_BYTES = 32;
/** More than a string or object takes: V8's heap cannot reuse the memory that the cache gives up for it. */
const HEAP_SURCHARGE = 448;

function bytesOfSome(items: readonly unknown[], samples: number, depth: number): number {
  const count = Math.min(items.length, samples);
  let bytes = 0;
  for (let at = 0; at < count; at++) bytes += bytesOf(items[Math.floor(((at + 0.5) * items.length) / count)], depth);
  return count && (bytes * items.length) / count;
}

function bytesOf(value: unknown, depth: number): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null || depth > MOST_DEPTH) return 0;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (value instanceof Map || value instanceof Set) {
    const [first] = value;
    return value.size * (OBJECT_BYTES + bytesOf(first, depth + 1));
  }
  const items = Array.isArray(value) ? value : Object.values(value);
  return OBJECT_BYTES + 8 * items.length + bytesOfSome(items, depth === 0 ? SAMPLES : 4, depth + 1);
}

/** Roughly what the states hold. A type that knows the size of its values should say so in `weigh`. */
export function bytesOfStates(states: readonly unknown[], weigh?: (state: unknown) => number): number {
  if (!weigh) return bytesOfSome(states, SAMPLED_STATES, 0);
  const step = Math.ceil(states.length / SAMPLED_STATES);
  let bytes = 0;
  for (let at = step >> 1; at < states.length; at += step) bytes += step * (HEAP_SURCHARGE + weigh(states[at]));
  return bytes;
}
