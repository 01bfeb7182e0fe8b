// A collection is stored in the way of its elements: packed, as plain data, or else in list form.

import type { DataType, Packing } from "../../core/index.ts";

type Storage = Pick<DataType<readonly unknown[]>, "packing" | "toStored" | "fromStored">;

const NUMBER: Packing<number> = { pack: (value) => [value], unpack: (numbers, start) => numbers[start] };
const BOOL: Packing<boolean> = { pack: (value) => [Number(value)], unpack: (numbers, start) => numbers[start] !== 0 };

/** In the place of an element's count of numbers. */
const UNDEFINED = -1;

/** Each element is its count of numbers, and then those. */
function packed(element: Packing<unknown>): Packing<readonly unknown[]> {
  return {
    pack(values) {
      const parts = values.map((value) => (value === undefined ? undefined : Array.from(element.pack(value))));
      return parts.flatMap((part) => (part ? [part.length].concat(part) : UNDEFINED));
    },
    unpack(numbers, start, end) {
      const values: unknown[] = [];
      for (let at = start; at < end; ) {
        const count = numbers[at++];
        values.push(count === UNDEFINED ? undefined : element.unpack(numbers, at, at + count));
        at += Math.max(count, 0);
      }
      return values;
    },
  };
}

/** Each element is a list of its stored form, which is empty for undefined. */
function plain(store: (value: unknown) => unknown, load: (stored: unknown) => unknown): Storage {
  return {
    toStored: (values) => values.map((value) => (value === undefined ? [] : [store(value)])),
    fromStored: (stored) => (stored as unknown[][]).map((item) => (item.length === 0 ? undefined : load(item[0]))),
  };
}

export function storageOf(element: DataType): Storage {
  const { layout, packing } = element;
  if (layout === "string") return plain(String, String);
  if (layout !== "object") return { packing: packed(layout === "bool" ? BOOL : NUMBER) };
  if (packing) return { packing: packed(packing) };
  return element.toStored && element.fromStored
    ? plain(element.toStored.bind(element), element.fromStored.bind(element))
    : {};
}
