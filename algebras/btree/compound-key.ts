import { type Batch, columnOf, type DataType, dataType, readList, Vector, writeList } from "../../core/index.ts";
import { entryBytes } from "./pages.ts";

export interface KeyPart {
  readonly name: string;
  readonly dataType: DataType;
  readonly descending: boolean;
}

/** The values of the parts, which may be undefined. A bound may lack the last ones, and then equals every key that begins so. */
export type Key = readonly unknown[];

export interface CompoundKey extends DataType<Key> {
  readonly parts: readonly KeyPart[];
}

function toStored(type: DataType, value: unknown): unknown {
  if (value === undefined || type.layout !== "object") return value ?? null;
  if (type.packing) return Array.from(type.packing.pack(value));
  return type.toStored ? type.toStored(value) : writeList(type.toList(value));
}

function fromStored(type: DataType, stored: unknown): unknown {
  if (stored === null || type.layout !== "object") return stored ?? undefined;
  if (type.packing) return type.packing.unpack(Float64Array.from(stored as number[]), 0, (stored as number[]).length);
  return type.fromStored ? type.fromStored(stored) : type.fromList(readList(stored as string));
}

/** Undefined comes last in both directions, as SQL sorts it. */
export function compoundKey(parts: readonly KeyPart[]): CompoundKey {
  const types = parts.map((part) => part.dataType);
  const type = dataType<Key>({
    name: types.map(({ name }) => name).join(" "),
    help: "The key of a keytree.",
    example: "()",
    fromList: () => undefined,
    toList: (key) => key.map((value, i) => (value === undefined ? "undefined" : types[i].toList(value))),
    compare(a, b) {
      for (let i = 0; i < a.length && i < b.length; i++) {
        const isKnown = a[i] !== undefined && b[i] !== undefined;
        const order = isKnown ? types[i].compare(a[i], b[i]) : Number(a[i] === undefined) - Number(b[i] === undefined);
        if (order !== 0) return isKnown && parts[i].descending ? -order : order;
      }
      return 0;
    },
    hash: ([first]) => (first === undefined ? 0 : types[0].hash(first)),
    toStored: (key) => key.map((value, i) => toStored(types[i], value)),
    fromStored: (stored) => (stored as unknown[]).map((value, i) => fromStored(types[i], value)),
    byteLength(key) {
      let bytes = 16;
      for (let i = 0; i < key.length; i++) bytes += key[i] === undefined ? 8 : entryBytes(types[i], key[i]);
      return bytes;
    },
  });
  return { ...type, parts };
}

/** For a batch that begins with the parts. */
export function keysOf(type: CompoundKey, { length, vectors }: Batch): Vector {
  const keys = new Array<unknown[]>(length);
  for (let row = 0; row < length; row++) keys[row] = new Array(type.parts.length);
  for (let part = 0; part < type.parts.length; part++) {
    const vector = vectors[part];
    for (let row = 0; row < length; row++) keys[row][part] = vector.get(row);
  }
  return new Vector(columnOf(type, keys));
}
