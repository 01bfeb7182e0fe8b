import type { Layout } from "../columns/column.ts";
import { compareStrings, hashString } from "../columns/dictionary.ts";
import type { NestedList } from "../language/nested-list.ts";

/** Values as plain numbers: the fast way to store and send a type whose values are objects. */
export interface Packing<T> {
  /** How many numbers each value has, if that is fixed. */
  readonly width?: number;
  pack(value: T): ArrayLike<number>;
  /** Reads `numbers[start]` up to `numbers[end]`. They never change, so the value may keep a view of them. */
  unpack(numbers: Float64Array, start: number, end: number): T;
}

/** A type of kind DATA. Its functions only ever see defined values: undefined is JavaScript's `undefined`. */
export interface DataTypeDefinition<T> {
  readonly name: string;
  readonly help: string;
  /** A value in list form, such as `"(1.5 2.0)"`. */
  readonly example: string;
  /** More values in list form, on which `terzo test` tries the type's laws. */
  readonly samples?: readonly string[];
  /** Kinds besides DATA, such as INDEXABLE. */
  readonly kinds?: readonly string[];
  /** Default `object`. The other layouts bring their own order and hash. */
  readonly layout?: Layout;
  /** Gives undefined for a list of the wrong shape, or throws a UserError that says more. */
  fromList(list: NestedList): T | undefined;
  toList(value: T): NestedList;
  /** The total order: negative, zero or positive. */
  compare?(a: T, b: T): number;
  /** A non-negative integer, the same in every process and for values that compare equal. */
  hash?(value: T): number;
  /** Checks what a plug-in's operator gives. Default: it has the JavaScript type and base class of the example. */
  isValue?(value: unknown): boolean;
  /** Without a packing, values are stored as `toStored` gives them, or else in list form. */
  readonly packing?: Packing<T>;
  /** Plain data (numbers, strings, arrays, plain objects, typed arrays) that `fromStored` turns back into the value. */
  toStored?(value: T): unknown;
  fromStored?(stored: unknown): T;
  /** Roughly the memory that a value takes, for types whose values may be large. */
  byteLength?(value: T): number;
  /** Reads a field of a text file; undefined if it is not a value of this type. */
  fromText?(text: string): T | undefined;
  /** The value in a table or text file. Default: its list form. */
  toText?(value: T): string;
  /** The value for JSON output and for programs. Default: the value itself for primitive layouts, else its text. */
  toPlain?(value: T): unknown;
  /** Undoes `toPlain` for rows that a program loads; undefined if that is no value. Default: see docs/api.md. */
  fromPlain?(plain: unknown): T | undefined;
  /** The value as a GeoJSON geometry, for types that have one. */
  toGeoJson?(value: T): unknown;
  /**
   * For a type of kind SPATIAL2D or SPATIAL3D, which R-trees and spatial joins then accept:
   * `[xmin, xmax, ymin, ymax]`, followed by `zmin, zmax` in three dimensions. Undefined for an empty value.
   */
  boundingBox?(value: T): readonly number[] | undefined;
}

export interface DataType<T = unknown> extends DataTypeDefinition<T> {
  readonly kinds: readonly string[];
  readonly layout: Layout;
  /** For a type that a constructor has made: `int` for `vector(int)`. */
  readonly parameterType?: DataType;
  compare(a: T, b: T): number;
  hash(value: T): number;
}

const realBits = new Float64Array(1);
const realWords = new Int32Array(realBits.buffer);

/** A non-negative 31-bit hash of a number, folded into the hash of those before it. */
export function hashNumber(value: number, seed = 0): number {
  // Adding zero turns -0 into 0; NaNs differ in their bits.
  realBits[0] = Number.isNaN(value) ? Number.MAX_VALUE : value + 0;
  let hash = Math.imul(seed ^ realWords[0], 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ realWords[1], 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) & 0x7fffffff;
}

/** NaN equals itself and comes last, which makes the order total. */
export function compareNumbers(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return a === b ? 0 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

const LAYOUT_ORDER = {
  int: { compare: compareNumbers, hash: Math.abs },
  real: { compare: compareNumbers, hash: (value: number) => hashNumber(value) },
  bool: { compare: (a: boolean, b: boolean) => Number(a) - Number(b), hash: Number },
  string: { compare: compareStrings, hash: hashString },
  object: {},
};

type Ordered<T> = Pick<DataType<T>, "compare" | "hash"> | { readonly layout: Exclude<Layout, "object"> };

export function dataType<T>(definition: DataTypeDefinition<T> & Ordered<T>): DataType<T> {
  const layout = definition.layout ?? "object";
  const kinds = ["DATA"].concat(definition.kinds ?? []);
  return { ...definition, ...LAYOUT_ORDER[layout], layout, kinds } as DataType<T>;
}

/** The type's order extended to undefined, which equals itself and comes first. */
export function compareValues<T>(type: DataType<T>, a: T | undefined, b: T | undefined): number {
  if (a === undefined || b === undefined) return Number(a !== undefined) - Number(b !== undefined);
  return type.compare(a, b);
}
