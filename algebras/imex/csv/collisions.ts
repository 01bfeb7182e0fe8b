// Finds fields that differ in the file and become one value, such as 1.1 and 1.10.
import { excerpt } from "../io/files.ts";
import type { Records } from "./records.ts";
import { isMissing, type Spelling } from "./spellings.ts";

const [MINUS, POINT, COMMA, ZERO, COLON, LETTER_Z] = Buffer.from("-.,0:Z");
const EXACT_DIGITS = 15;

// A style is a way of writing in which each value has one text. Sets of styles are bit masks.
/** 1 and 2.5 */
const SHORTEST = 1;
/** 1.0 and 2.5 */
const SHORTEST_WITH_FRACTION = 2;
/** Shifted left by the number of decimals. */
const FIXED = 4;
const WHOLE = SHORTEST | FIXED;
/** Shifted left by the position in ISO_LENGTHS, and once more for a T before the time. */
const ISO = FIXED << (EXACT_DIGITS + 1);
const ISO_LENGTHS = [10, 16, 19, 20, 23, 24];

function stylesOfInstant(bytes: Buffer, start: number, length: number): number {
  const form = ISO_LENGTHS.indexOf(length);
  const hasOffset = length > 19 && bytes[start + 19] !== POINT && bytes[start + 19] !== LETTER_Z;
  const rounded = length === 24 && bytes[start + 23] !== LETTER_Z;
  if (form < 0 || bytes[start + 7] !== MINUS || hasOffset || rounded) return 0;
  if (length > 16 && bytes[start + 16] !== COLON) return 0;
  return ISO << (2 * form + Number(length > 10 && bytes[start + 10] > COLON));
}

function stylesOf(bytes: Buffer, start: number, end: number): number {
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
  const padded = bytes[end - 1] === ZERO;
  // A mark before three digits may group thousands, and 1,234 is also 1234.
  const shortest = padded || (decimals === 3 && bytes[mark] === COMMA) ? 0 : SHORTEST;
  return (FIXED << decimals) | shortest | (padded && decimals > 1 ? 0 : SHORTEST_WITH_FRACTION);
}

/** A search as plain data. */
export type SearchState = readonly [styles: number, odd: ReadonlyMap<string, string>];

/** Fields of one style cannot collide, so only the others are kept, and most columns need no second look. */
export class CollisionSearch {
  /** Names two fields that became equal. */
  found: string | undefined;
  #styles: number;
  /** The place of each text that is out of style. */
  readonly #odd: Map<string, string>;
  #oddByValue: Map<unknown, string> | undefined;

  /** So many different fields that are out of style are kept. */
  constructor(
    private readonly capacity: number,
    state?: SearchState,
  ) {
    [this.#styles, this.#odd] = [state?.[0] ?? -1, new Map(state?.[1])];
  }

  get state(): SearchState {
    return [this.#styles, this.#odd];
  }

  /** The first look, at every row. */
  add(records: Records, field: number, arePlainInts: boolean): void {
    if (arePlainInts && this.#styles & WHOLE) {
      this.#styles &= WHOLE;
      return;
    }
    const { bytes, offsets, count } = records;
    const stride = records.width + 1;
    for (let row = 0, at = field; row < count && this.#odd.size < this.capacity; row++, at += stride) {
      const end = offsets[at + 1] - 1;
      if (offsets[at] === end) continue;
      const shared = this.#styles & stylesOf(bytes, offsets[at], end);
      if (shared !== 0) this.#styles = shared;
      else this.#keep(records.text(row, field).trim(), records, row);
    }
  }

  get isOpen(): boolean {
    return this.#odd.size > 0 && this.found === undefined;
  }

  /** The second look, once the column's spelling is known. */
  compare(records: Records, field: number, spelling: Spelling): void {
    this.#oddByValue ??= new Map([...this.#odd.keys()].map((text) => [spelling.parse(text), text]));
    const column = spelling.read(records, field);
    for (let row = 0; row < records.count && this.found === undefined; row++) {
      const odd = this.#oddByValue.get(column.get(row));
      const text = odd && records.text(row, field).trim();
      if (!odd || !text || text === odd) continue;
      this.found = `${excerpt(text)} in ${records.place(row)} and ${excerpt(odd)} in ${this.#odd.get(odd)}`;
    }
  }

  #keep(text: string, records: Records, row: number): void {
    if (!this.#odd.has(text) && !isMissing(text)) this.#odd.set(text, records.place(row));
  }
}
