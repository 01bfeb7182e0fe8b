import type { DataType } from "../../algebra/data-type.ts";
import { allocate } from "../../columns/allocator.ts";
import type { Column } from "../../columns/column.ts";
import type { Vector } from "../../columns/vector.ts";
import { CodeCombinations } from "./code-combinations.ts";
import type { Coder } from "./coder.ts";
import { IntCoder, RealCoder } from "./number-coders.ts";
import { ObjectCoder } from "./object-coder.ts";
import { StringCoder } from "./string-coder.ts";
import { WordTable } from "./word-table.ts";

/**
 * Numbers distinct keys from 0, in order of first appearance. A key has any number of attributes, and undefined equals
 * undefined. The table keeps no batch alive.
 */
export class KeyTable {
  readonly #coders: readonly Coder[];
  readonly #table: WordTable;
  readonly #combinations = new CodeCombinations();

  constructor(dataTypes: readonly DataType[]) {
    this.#coders = dataTypes.map(coderFor);
    this.#table = new WordTable(dataTypes.length);
  }

  get size(): number {
    return this.#table.size;
  }

  /** The cells that a grid for the keys so far would have. */
  get span(): number {
    return this.#coders.reduce((cells, { least, most }) => cells * Math.max(most - least + 1, 1), 1);
  }

  get byteLength(): number {
    return this.#coders.reduce((sum, coder) => sum + coder.byteLength, this.#table.byteLength);
  }

  /** The id of each row's key. A caller that does not keep the ids may pass an array to fill. */
  insert(keys: readonly Vector[], length: number, ids: Int32Array = allocate.ints(length)): Int32Array {
    if (length === 0 || this.#combinations.lookUp(keys, length, ids, this.#findRows) === true) return ids;
    const words = this.#coders.map((coder, column) => {
      const encoded = coder.encode(keys[column], length, true);
      this.#table.expect(column, coder.least, coder.most);
      return encoded;
    });
    this.#table.insert(words, length, ids);
    return ids;
  }

  /** Like `insert`, but a key that is missing gets -1. */
  find(keys: readonly Vector[], length: number, ids: Int32Array = allocate.ints(length)): Int32Array {
    if (this.#combinations.lookUp(keys, length, ids, this.#findRows) === undefined) this.#findRows(keys, length, ids);
    return ids;
  }

  readonly #findRows = (keys: readonly Vector[], length: number, ids: Int32Array): void => {
    const words = this.#coders.map((coder, column) => coder.encode(keys[column], length, false));
    this.#table.find(words, length, ids);
  };

  /** The distinct keys by id, one column for each attribute. */
  keys(): Column[] {
    return this.#coders.map((coder, column) => coder.decode(this.#table.words[column].subarray(0, this.size)));
  }
}

function coderFor(dataType: DataType): Coder {
  switch (dataType.layout) {
    case "int":
    case "bool":
      return new IntCoder(dataType.layout);
    case "real":
      return new RealCoder();
    case "string":
      return new StringCoder();
    case "object":
      return new ObjectCoder(dataType);
  }
}
