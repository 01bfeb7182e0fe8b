import { inspect } from "node:util";
import type { DataType } from "../algebra/data-type.ts";
import { internStrings } from "../compute/hashing/interning.ts";
import { allocate } from "./allocator.ts";
import type { Dictionary, Weights } from "./dictionary.ts";

/**
 * How a type's values lie in a column, and what they are in JavaScript: `int` (safe integers) and `real` are numbers,
 * `bool` booleans, `string` strings. These four are ordered and compared as such; `object` is anything else.
 */
export type Layout = "int" | "real" | "bool" | "string" | "object";

export type NumberArray = Int32Array | Float64Array;

/** 1 where a value is defined and 0 where not (a number is then 0, a string any). Missing if all are defined. */
export type Validity = Uint8Array | undefined;

/** Columns never change once made, so batches, caches and tables share them freely. */
export type Column = NumberColumn | StringColumn | ObjectColumn | AbsentColumn;

/** Reals are always a Float64Array and bools an Int32Array; ints may be either. */
export class NumberColumn {
  readonly kind = "number";

  constructor(
    readonly layout: "int" | "real" | "bool",
    readonly data: NumberArray,
    readonly valid: Validity = undefined,
    /** No value lies outside these. A stored column knows tight ones. */
    readonly least = -Infinity,
    readonly most = Infinity,
  ) {}

  get length(): number {
    return this.data.length;
  }

  get byteLength(): number {
    return this.data.byteLength + (this.valid?.length ?? 0);
  }

  get(row: number): number | boolean | undefined {
    if (this.valid !== undefined && this.valid[row] === 0) return undefined;
    return this.layout === "bool" ? this.data[row] !== 0 : this.data[row];
  }
}

export class StringColumn {
  readonly kind = "string";

  constructor(
    readonly codes: Int32Array,
    readonly dictionary: Dictionary,
    readonly valid: Validity = undefined,
  ) {}

  get length(): number {
    return this.codes.length;
  }

  get byteLength(): number {
    return this.codes.byteLength + this.dictionary.byteLength + (this.valid?.length ?? 0);
  }

  get(row: number): string | undefined {
    return this.valid !== undefined && this.valid[row] === 0 ? undefined : this.dictionary.get(this.codes[row]);
  }
}

const DEFAULT_OBJECT_BYTES = 64;
const LARGE_OBJECT_BYTES = 1024;

export class ObjectColumn {
  readonly kind = "object";
  #weights: Weights | undefined;

  constructor(
    readonly dataType: DataType,
    readonly values: readonly unknown[],
  ) {}

  get length(): number {
    return this.values.length;
  }

  /** An estimate. */
  get byteLength(): number {
    return this.length * 8 + this.weights.total;
  }

  /** A value that fills a run of rows is shared and counts once, as does a large one wherever it recurs. */
  get weights(): Weights {
    if (this.#weights) return this.#weights;
    const { values, dataType } = this;
    if (!dataType.byteLength) return { total: values.length * DEFAULT_OBJECT_BYTES, largest: DEFAULT_OBJECT_BYTES };
    let [total, largest] = [0, 0];
    const large = new Set<unknown>();
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (value === undefined || (row > 0 && value === values[row - 1])) continue;
      const size = dataType.byteLength(value);
      if (size < LARGE_OBJECT_BYTES || !large.has(value)) total += size;
      if (size >= LARGE_OBJECT_BYTES) large.add(value);
      if (size > largest) largest = size;
    }
    this.#weights = { total, largest };
    return this.#weights;
  }

  get(row: number): unknown {
    return this.values[row];
  }
}

/** Stands for an attribute that nothing downstream reads. It costs nothing to copy, sort, spill or send. */
export class AbsentColumn {
  readonly kind = "absent";
  readonly length = 0;
  readonly byteLength = 0;

  get(_row: number): undefined {
    return undefined;
  }
}

export const ABSENT = new AbsentColumn();

const JAVASCRIPT_TYPE = { int: "number", real: "number", bool: "boolean", string: "string" };

/** Gives the value back if a column of the type can hold it. Anything else would be stored as a wrong value. */
export function checkValue(type: DataType, value: unknown): unknown {
  const { layout } = type;
  if (value === undefined || layout === "object") return value;
  if (typeof value === JAVASCRIPT_TYPE[layout] && (layout !== "int" || Number.isSafeInteger(value))) return value;
  throw new TypeError(`${inspect(value)} is not a value of type ${type.name}`);
}

/** Takes ownership of `values`. */
export function columnOf(dataType: DataType, values: readonly unknown[]): Column {
  const { layout } = dataType;
  if (layout === "object") return new ObjectColumn(dataType, values);
  for (let row = 0; row < values.length; row++) checkValue(dataType, values[row]);
  const valid = values.includes(undefined) ? validityOf(values) : undefined;
  if (layout === "string") {
    const codes = allocate.ints(values.length);
    return new StringColumn(codes, internStrings(values as (string | undefined)[], codes), valid);
  }
  const numbers = values as (number | undefined)[];
  const narrow = layout === "bool" || (layout === "int" && numbers.every((n = 0) => (n | 0) === n));
  const data = narrow ? allocate.ints(values.length) : allocate.doubles(values.length);
  for (let row = 0; row < data.length; row++) data[row] = numbers[row] ?? 0;
  return new NumberColumn(layout, data, valid);
}

function validityOf(values: readonly unknown[]): Uint8Array {
  const valid = allocate.bytes(values.length);
  for (let row = 0; row < valid.length; row++) valid[row] = values[row] === undefined ? 0 : 1;
  return valid;
}
