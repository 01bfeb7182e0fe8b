import { StringColumn } from "../../columns/column.ts";
import { Vector } from "../../columns/vector.ts";
import { Scratch } from "./arrays.ts";

/** Looking up all combinations pays if there are this many rows for each. */
const ROWS_PER_COMBINATION = 16;

type Find = (keys: readonly Vector[], length: number, ids: Int32Array) => void;

/** For keys of strings from small dictionaries: looks up each combination of codes instead of each row. */
export class CodeCombinations {
  readonly #codes: Scratch[] = [];
  readonly #ids = new Scratch();

  /** Fills in the ids, and says whether all keys were found. Undefined if the keys are not of that kind. */
  lookUp(keys: readonly Vector[], length: number, ids: Int32Array, find: Find): boolean | undefined {
    let combinations = 1;
    for (const { source } of keys) {
      combinations *= source.kind === "string" && !source.valid ? source.dictionary.size : Infinity;
    }
    if (keys.length === 0 || !(combinations * ROWS_PER_COMBINATION <= length)) return undefined;
    const columns = keys.map(({ source }) => source as StringColumn);
    const known = this.#ids.take(combinations);
    find(this.#all(columns, combinations), combinations, known);
    const last = keys.length - 1;
    // The first attribute's codes are the most significant digits of a combination's number.
    let numbers = columns[0].codes;
    let through = keys[0].rows;
    for (let key = 1; key < last; key++) {
      addDigit(numbers, through, columns[key].dictionary.size, columns[key].codes, keys[key].rows, length, ids);
      numbers = ids;
      through = undefined;
    }
    const radix = last === 0 ? 0 : columns[last].dictionary.size;
    return readIds(numbers, through, radix, columns[last].codes, keys[last].rows, length, ids, known);
  }

  #all(columns: readonly StringColumn[], combinations: number): Vector[] {
    let stride = combinations;
    return columns.map(({ dictionary }, key) => {
      this.#codes[key] ??= new Scratch();
      const codes = this.#codes[key].take(combinations);
      stride /= dictionary.size;
      for (let at = 0; at < combinations; at++) codes[at] = Math.floor(at / stride) % dictionary.size;
      return new Vector(new StringColumn(codes, dictionary));
    });
  }
}

type Rows = Int32Array | undefined;

function addDigit(
  numbers: Int32Array,
  through: Rows,
  radix: number,
  codes: Int32Array,
  rows: Rows,
  length: number,
  to: Int32Array,
): void {
  for (let row = 0; row < length; row++) {
    to[row] =
      Math.imul(numbers[through === undefined ? row : through[row]], radix) +
      codes[rows === undefined ? row : rows[row]];
  }
}

/** `addDigit`, and a look into `known`, in one pass. */
function readIds(
  numbers: Int32Array,
  through: Rows,
  radix: number,
  codes: Int32Array,
  rows: Rows,
  length: number,
  ids: Int32Array,
  known: Int32Array,
): boolean {
  let signs = 0;
  for (let row = 0; row < length; row++) {
    const number = Math.imul(numbers[through === undefined ? row : through[row]], radix);
    const id = known[(number + codes[rows === undefined ? row : rows[row]]) | 0];
    ids[row] = id;
    signs |= id;
  }
  return signs >= 0;
}
