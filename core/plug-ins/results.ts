import type { DataType } from "../algebra/data-type.ts";
import { checkValue } from "../columns/column.ts";
import { readList } from "../language/list-reader.ts";
import { brief } from "./shapes.ts";

const tests = new WeakMap<DataType, (value: unknown) => boolean>();

/** For a type of the layout `object`: its `isValue`, or else whether a value is the same sort of thing as its example. */
export function valueTestOf(type: DataType): (value: unknown) => boolean {
  let test = tests.get(type);
  if (!test) {
    test = type.isValue?.bind(type) ?? likeness(type.fromList(readList(type.example)));
    tests.set(type, test);
  }
  return test;
}

function likeness(example: unknown): (value: unknown) => boolean {
  if (typeof example !== "object") return (value) => typeof value === typeof example;
  let base = Object.getPrototypeOf(example);
  while (base && Object.getPrototypeOf(base) && Object.getPrototypeOf(Object.getPrototypeOf(base))) {
    base = Object.getPrototypeOf(base);
  }
  const isPlain = base === null || base === Object.prototype;
  return (value) =>
    typeof value === "object" && value !== null && (isPlain || Object.prototype.isPrototypeOf.call(base, value));
}

/** Gives back what a plug-in made, if that is undefined or a value of the type. */
export function checkResult(type: DataType, value: unknown): unknown {
  if (type.layout !== "object") return checkValue(type, value);
  if (value === undefined || valueTestOf(type)(value)) return value;
  throw new TypeError(`${brief(value)} is not a value of type ${type.name}`);
}
