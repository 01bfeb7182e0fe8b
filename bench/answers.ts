/** Instants are text, as in `1995-03-15`. */
export type Value = number | string | boolean | null;
export type Answer = readonly (readonly Value[])[];

/** Sums of reals depend on the order of adding. */
const TOLERANCE = 1e-9;

function sameValue(a: Value, b: Value): boolean {
  if (typeof a !== "number" || typeof b !== "number") return a === b;
  return a === b || Math.abs(a - b) <= TOLERANCE * Math.max(Math.abs(a), Math.abs(b));
}

function compareRows(a: readonly Value[], b: readonly Value[]): number {
  const at = a.findIndex((value, index) => !sameValue(value, b[index]));
  if (at < 0) return a.length - b.length;
  const [x, y] = [a[at], b[at]];
  if (x === null || y === null) return x === null ? -1 : 1;
  return x < y ? -1 : 1;
}

/** Says how two answers differ, if they do. The order of rows does not count, since engines break ties differently. */
export function differenceBetween(found: Answer | undefined, expected: Answer | undefined): string | undefined {
  if (!found || !expected) return found === expected ? undefined : "only one side has an answer";
  if (found.length !== expected.length) return `${found.length} rows instead of ${expected.length}`;
  const [ours, theirs] = [found, expected].map((rows) => rows.toSorted(compareRows));
  const at = ours.findIndex((row, index) => compareRows(row, theirs[index]) !== 0);
  return at < 0 ? undefined : `the row ${JSON.stringify(ours[at])} instead of ${JSON.stringify(theirs[at])}`;
}
