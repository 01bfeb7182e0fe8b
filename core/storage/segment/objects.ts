import type { DataType, Packing } from "../../algebra/data-type.ts";
import { allocate } from "../../columns/allocator.ts";
import { UserError } from "../../errors.ts";
import { dataFromList } from "../../types/data-lists.ts";
import { listFromPlain, listToPlain } from "../bytes/plain.ts";

/** A value of a type without packing as plain data. */
export function toPlainData(type: DataType, value: unknown): unknown {
  return type.toStored && type.fromStored ? type.toStored(value) : listToPlain(type.toList(value));
}

export function fromPlainData(type: DataType, data: unknown): unknown {
  return type.toStored && type.fromStored ? type.fromStored(data) : dataFromList(type, listFromPlain(data));
}

/** How a type's values are written. Recorded, so that a changed plug-in cannot misread what it wrote before. */
export function storedForm({ layout, packing, toStored, fromStored }: DataType): string {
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
