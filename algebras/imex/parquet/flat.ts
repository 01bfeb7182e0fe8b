// A column with one value or null for each row goes from its pages straight into batches.
import {
  allocate,
  type Column,
  columnOf,
  concatVectors,
  type DataType,
  NumberColumn,
  ObjectColumn,
  StringColumn,
  Vector,
} from "../../../core/index.ts";
import { BadValue, type Conversion } from "./conversions.ts";
import { occurrences, type Page, type Pages } from "./pages.ts";
import type { Stored } from "./stored.ts";

/** Gives the next rows of one column in one row group. A BadValue counts from the first of them, or is -1. */
export interface ChunkReader {
  take(length: number): Column;
}

export class FlatReader implements ChunkReader {
  #page: Page | undefined;
  /** How many of the page's entries, and of its values, are used up. */
  #entry = 0;
  #value = 0;
  /** It is converted once, and all batches of strings share it. */
  #dictionary: { readonly stored: Stored; readonly column: Column } | undefined;

  constructor(
    private readonly pages: Pages,
    private readonly dataType: DataType,
    private readonly convert: Conversion,
  ) {}

  take(length: number): Column {
    const parts: Column[] = [];
    for (let done = 0; done < length; ) {
      if (!this.#page || this.#entry === this.#page.count) {
        this.#page = this.pages.next();
        this.#entry = this.#value = 0;
      }
      const count = Math.min(length - done, this.#page.count - this.#entry);
      parts.push(this.#part(this.#page, count, done));
      done += count;
    }
    return parts.length === 1
      ? parts[0]
      : concatVectors(
          parts.map((part) => new Vector(part)),
          length,
        );
  }

  #part(page: Page, count: number, rowsBefore: number): Column {
    // In a flat column, the definition levels are 1 for a value and 0 for a null.
    const valid = page.definitions?.subarray(this.#entry, this.#entry + count);
    const defined = valid ? occurrences(valid, 1) : count;
    const start = this.#value;
    this.#entry += count;
    this.#value += defined;
    if (defined === 0) return columnOf(this.dataType, new Array(count).fill(undefined));
    const codes = page.codes?.subarray(start, start + defined);
    let source: Column;
    try {
      source = codes ? this.#converted(page.values) : this.convert(page.values.subarray(start, start + defined));
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      const position = codes ? codes.indexOf(error.index) : error.index;
      if (position >= 0) throw new BadValue(rowsBefore + rowOfValue(valid, position), error.message);
      // The row that uses the bad entry is still to come.
      throw new BadValue(-1, error.message);
    }
    return valid && defined < count ? withNulls(source, codes, valid) : new Vector(source, codes).column;
  }

  #converted(stored: Stored): Column {
    if (this.#dictionary?.stored !== stored) this.#dictionary = { stored, column: this.convert(stored) };
    return this.#dictionary.column;
  }
}

function rowOfValue(valid: Uint8Array | undefined, position: number): number {
  let seen = 0;
  return valid?.findIndex((defined) => defined === 1 && seen++ === position) ?? position;
}

/** Spreads the values over the rows that are valid. */
function withNulls(source: Column, codes: Int32Array | undefined, levels: Uint8Array): Column {
  const valid = allocate.bytes(levels.length);
  valid.set(levels);
  const rows = allocate.ints(valid.length);
  for (let row = 0, next = 0; row < rows.length; row++) if (valid[row]) rows[row] = codes ? codes[next++] : next++;
  const spread = new Vector(source, rows).column as NumberColumn | StringColumn | ObjectColumn;
  if (spread.kind === "object") {
    return new ObjectColumn(
      spread.dataType,
      spread.values.map((value, row) => (valid[row] ? value : undefined)),
    );
  }
  for (let row = 0; spread.valid && row < rows.length; row++) valid[row] &= spread.valid[row];
  if (spread.kind === "string") return new StringColumn(spread.codes, spread.dictionary, valid);
  for (let row = 0; row < rows.length; row++) if (!valid[row]) spread.data[row] = 0;
  return new NumberColumn(spread.layout, spread.data, valid);
}
