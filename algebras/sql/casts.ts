import { type DataType, operator, UserError, writeList } from "../../core/index.ts";
import { checkedInt, checkedLongint, real, string } from "../standard/index.ts";

type Conversion = (value: never) => unknown;

function roundToEven(value: number): number {
  if (!Number.isFinite(value)) throw new UserError(`${value} is not a whole number`);
  const rounded = Math.round(value);
  return (rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) + 0;
}

const BETWEEN_NUMBERS: Record<string, Conversion> = {
  "int real": Number,
  "int longint": BigInt,
  "int bool": Boolean,
  "real int": (value: number) => checkedInt(roundToEven(value)),
  "real longint": (value: number) => checkedLongint(BigInt(roundToEven(value))),
  "real bool": (value: number) => value !== 0,
  "longint int": (value: bigint) => checkedInt(Number(value)),
  "longint real": Number,
  "bool int": Number,
  "bool real": Number,
};

/** The function that casts a defined value, if there is one for these types. */
export function conversion(from: DataType, to: DataType): Conversion | undefined {
  if (from === to || (from.layout === "string" && to.layout === "string")) return (value) => value;
  if (to.layout === "string") {
    const asText = from === real ? undefined : from.toText;
    return asText ?? ((value) => writeList(from.toList(value)));
  }
  const { fromText } = to;
  if (from.layout !== "string" || !fromText) return BETWEEN_NUMBERS[`${from.name} ${to.name}`];
  return (text: string) => {
    const value = fromText(text);
    if (value === undefined) throw new UserError(`'${text}' is not a value of type ${to.name}`);
    return value;
  };
}

export const castOperators = [
  operator({
    name: "sqlcast",
    signature: "T x string -> the type that the string names",
    help: "Converts between numbers, and to and from strings; a value that does not fit is an error.",
    example: ['sqlcast("42", "int")', "42"],
    bind(call) {
      const [value, target] = call.arity(2);
      const to = call.context.registry.dataType(target.constant(string) ?? "") ?? target.reject("the name of a type");
      const from = value.dataType();
      return {
        type: to.name,
        scalar: conversion(from, to) ?? call.fail(`there is no cast from ${from.name} to ${to.name}`),
      };
    },
  }),
];
