/** Stands for a copy that cannot be made. */
export const NO_COPY = Symbol("no copy");

const MOST_DEPTH = 32;

/** A deep copy of plain values, arrays, objects, maps and sets. That of a class's instance could lack private fields. */
export function copyOfState(state: unknown): unknown {
  return isPlain(state, 0) ? (typeof state === "object" ? structuredClone(state) : state) : NO_COPY;
}

function isPlain(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "function" && typeof value !== "symbol";
  if (ArrayBuffer.isView(value)) return !Buffer.isBuffer(value);
  const { constructor: type } = value;
  if (depth === MOST_DEPTH || ![Object, Array, Map, Set].some((plain) => plain === type)) return false;
  const parts = type === Object ? Object.values(value) : [...(value as Iterable<unknown>)];
  return parts.every((part) => isPlain(part, depth + 1));
}
