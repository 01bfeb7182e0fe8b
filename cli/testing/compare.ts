import { isList, type NestedList, RealAtom, UserError, writeList } from "../../core/index.ts";

export interface Tolerance {
  readonly amount: number;
  /** The amount is a fraction of the expected value. */
  readonly relative: boolean;
}

export const EXACT: Tolerance = { amount: 0, relative: false };
export const ROUNDING: Tolerance = { amount: 1e-10, relative: true };

const EXCERPT_LENGTH = 200;

/** Reads `0.01`, or `%0.5` for a percentage. */
export function parseTolerance(text: string): Tolerance {
  const relative = text.startsWith("%");
  const digits = text.slice(relative ? 1 : 0);
  const amount = digits.trim() === "" ? Number.NaN : Number(digits);
  if (!(amount >= 0)) throw new UserError(`expected a tolerance such as 0.001 or %0.1, but found "${text}"`);
  return { amount: relative ? amount / 100 : amount, relative };
}

/** Says how the lists differ, if they do. Order and the types of atoms count. */
export function difference(expected: NestedList, found: NestedList, tolerance: Tolerance): string | undefined {
  const parts = firstDifference(expected, found, tolerance);
  if (!parts) return undefined;
  const [wanted, got] = [expected, found].map(excerpt);
  const isCut = Math.max(wanted.length, got.length) > EXCERPT_LENGTH;
  const detail = isCut ? `\nthey first differ in ${excerpt(parts[0])} and ${excerpt(parts[1])}` : "";
  return `expected ${wanted}\nbut got  ${got}${detail}`;
}

function firstDifference(expected: NestedList, found: NestedList, tolerance: Tolerance): NestedList[] | undefined {
  if (isList(expected) && isList(found)) {
    for (let i = 0; i < Math.min(expected.length, found.length); i++) {
      const parts = firstDifference(expected[i], found[i], tolerance);
      if (parts) return parts;
    }
    return expected.length === found.length ? undefined : [expected.slice(found.length), found.slice(expected.length)];
  }
  if (expected instanceof RealAtom && found instanceof RealAtom) {
    const allowed = tolerance.amount * (tolerance.relative ? Math.abs(expected.value) : 1);
    if (Number.isFinite(expected.value) && Math.abs(expected.value - found.value) <= allowed) return undefined;
  }
  return writeList(expected) === writeList(found) ? undefined : [expected, found];
}

function excerpt(list: NestedList): string {
  const text = writeList(list);
  return text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}...` : text;
}
