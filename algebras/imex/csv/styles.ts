// A style is a way of writing in which each value has one text. Sets of styles are bit masks.
import type { Column } from "../../../core/index.ts";

const [MINUS, POINT, COMMA, ZERO, COLON, LETTER_Z] = Buffer.from("-.,0:Z");
const EXACT_DIGITS = 15;

/** 1 and 2.5 */
const SHORTEST = 1;
/** 1.0 and 2.5 */
const SHORTEST_WITH_FRACTION = 2;
/** Shifted left by the number of decimals. */
const FIXED = 4;
export const WHOLE = SHORTEST | FIXED;
/** Shifted left by the position in ISO_LENGTHS, and once more for a T before the time. */
const ISO = FIXED << (EXACT_DIGITS + 1);
const ISO_LENGTHS = [10, 16, 19, 20, 23, 24];

export function stylesOfInstant(bytes: Buffer, start: number, length: number): number {
  const form = ISO_LENGTHS.indexOf(length);
  const hasOffset = length > 19 && bytes[start + 19] !== POINT && bytes[start + 19] !== LETTER_Z;
  const rounded = length === 24 && bytes[start + 23] !== LETTER_Z;
  if (form < 0 || bytes[start + 7] !== MINUS || hasOffset || rounded) return 0;
  if (length > 16 && bytes[start + 16] !== COLON) return 0;
  return ISO << (2 * form + Number(length > 10 && bytes[start + 10] > COLON));
}

export function stylesOf(bytes: Buffer, start: number, end: number): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let mark = end;
  for (let at = first; at < end; at++) {
    const byte = bytes[at];
    if ((byte - ZERO) >>> 0 <= 9) continue;
    if (byte === MINUS && at === start + 4) return stylesOfInstant(bytes, start, end - start);
    if (mark < end || (byte !== POINT && byte !== COMMA)) return 0;
    mark = at;
  }
  const decimals = mark < end ? end - mark - 1 : 0;
  if (mark === first || mark === end - 1 || (bytes[first] === ZERO && mark > first + 1)) return 0;
  if (first > start && bytes[first] === ZERO && !/[1-9]/.test(bytes.toString("latin1", first, end))) return 0;
  if (decimals === 0) return WHOLE;
  if (end - first - 1 > EXACT_DIGITS) {
    const text = bytes.toString("latin1", start, end);
    return String(Number(text)) === text ? SHORTEST | SHORTEST_WITH_FRACTION : 0;
  }
  return stylesOfFraction(bytes, mark, end);
}

/** For a number with few enough digits, of which some follow the mark. */
export function stylesOfFraction(bytes: Buffer, mark: number, end: number): number {
  const decimals = end - mark - 1;
  const padded = bytes[end - 1] === ZERO;
  // A mark before three digits may group thousands, and 1,234 is also 1234.
  const shortest = padded || (decimals === 3 && bytes[mark] === COMMA) ? 0 : SHORTEST;
  return (FIXED << decimals) | shortest | (padded && decimals > 1 ? 0 : SHORTEST_WITH_FRACTION);
}

/** The styles that all fields of a column have, where its reader has seen them on the way. */
export const sharedStyles = new WeakMap<Column, number>();
