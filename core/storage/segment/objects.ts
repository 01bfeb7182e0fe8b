import type { DataType, Packing } from "../../algebra/data-type.ts";
import { allocate } from "../../columns/allocator.ts";
import type { Validity } from "../../columns/column.ts";
import { UserError } from "../../errors.ts";
import { dataFromList } from "../../types/data-lists.ts";
import { listFromPlain, listToPlain, packPlain, unpackPlain } from "../bytes/plain.ts";
import type { ArrayWriter } from "./arrays.ts";

/** A value of a type without packing as plain data. */
export function toPlainData(type: DataType, value: unknown): unknown {
  return type.toStored && type.fromStored ? type.toStored(value) : listToPlain(type.toList(value));
}

export function fromPlainData(type: DataType, data: unknown): unknown {
  return type.toStored && type.fromStored ? type.fromStored(data) : dataFromList(type, listFromPlain(data));
}

export const objectsToBytes = (type: DataType, values: readonly unknown[]): Uint8Array =>
  packPlain(values.map((value) => toPlainData(type, value)));

export const objectsFromBytes = (type: DataType, bytes: Uint8Array): unknown[] =>
  (unpackPlain(bytes) as unknown[]).map((data) => fromPlainData(type, data));

export const validityOf = (values: readonly unknown[]): Validity =>
  values.includes(undefined) ? Uint8Array.from(values, (value) => +(value !== undefined)) : undefined;

/** How a type's values are written. Recorded, so that a changed plug-in cannot misread what it wrote before. */
export function storedForm({ layout, packing, toStored, fromStored, parameterType }: DataType): string {
  if (parameterType) return `${packing ? "packed" : "plain"}, of ${storedForm(parameterType)}`;
  if (layout !== "object") return layout;
  if (packing) return packing.width === undefined ? "packed" : `packed in ${packing.width} numbers`;
  return toStored && fromStored ? "plain data" : "list";
}

/** The defined values of a column, each object once however many rows hold it. */
export function distinctObjects(values: readonly unknown[]): { entries: unknown[]; codes: Int32Array } {
  const entries: unknown[] = [];
  const codes = allocate.ints(values.length);
  const seen = new Map<unknown, number>();
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === undefined) continue;
    const shareable = typeof value === "object";
    let code = shareable ? seen.get(value) : undefined;
    if (code === undefined) {
      code = entries.push(value) - 1;
      if (shareable) seen.set(value, code);
    }
    codes[row] = code;
  }
  return { entries, codes };
}

export const spreadObjects = (entries: readonly unknown[], codes: Int32Array, valid: Validity): unknown[] =>
  Array.from(codes, (code, row) => (valid?.[row] === 0 ? undefined : entries[code]));

/** Adds two arrays to `out`: where each value's numbers begin, and the numbers. */
export function packEach(packing: Packing<unknown>, values: readonly unknown[], out: ArrayWriter) {
  const packed = values.map((value) => packing.pack(value));
  const offsets = out.add(Int32Array, values.length + 1);
  offsets[0] = 0;
  for (let at = 0; at < packed.length; at++) offsets[at + 1] = offsets[at] + packed[at].length;
  const numbers = out.add(Float64Array, offsets[packed.length]);
  for (let at = 0; at < packed.length; at++) numbers.set(packed[at], offsets[at]);
  return { offsets, numbers };
}

export function unpackEach(packing: Packing<unknown>, offsets: Int32Array, numbers: Float64Array): unknown[] {
  const values = new Array<unknown>(offsets.length - 1);
  for (let at = 0; at < values.length; at++) values[at] = packing.unpack(numbers, offsets[at], offsets[at + 1]);
  return values;
}

export function unpackFixed(type: DataType, numbers: Float64Array, valid?: Validity): unknown[] {
  const packing = type.packing as Required<Packing<unknown>>;
  const { width } = packing;
  const values = new Array<unknown>(numbers.length / width);
  for (let row = 0; row < values.length; row++) {
    values[row] = valid?.[row] === 0 ? undefined : packing.unpack(numbers, row * width, (row + 1) * width);
  }
  return values;
}

export function packFixed(type: DataType, values: readonly unknown[], into: Float64Array): void {
  const packing = type.packing as Required<Packing<unknown>>;
  const { width } = packing;
  for (let row = 0, at = 0; row < values.length; row++, at += width) {
    if (values[row] === undefined) {
      into.fill(0, at, at + width);
      continue;
    }
    const numbers = packing.pack(values[row]);
    if (numbers.length !== width) {
      throw new UserError(`type ${type.name} declares a packing of ${width} numbers, but packed ${numbers.length}`);
    }
    for (let i = 0; i < width; i++) into[at + i] = numbers[i];
  }
}
