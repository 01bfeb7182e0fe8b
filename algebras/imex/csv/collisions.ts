// Finds fields that differ in the file and become one value, such as 1.1 and 1.10.
import { excerpt } from "../io/files.ts";
import type { Records } from "./records.ts";
import { isMissing, type Spelling } from "./spellings.ts";
import { stylesOf } from "./styles.ts";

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

  /** The first look, at every row. It is spared if all are known to have one of the styles so far. */
  add(records: Records, field: number, known: number): void {
    if (this.#styles & known) {
      this.#styles &= known;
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
