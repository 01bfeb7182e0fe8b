import { dataType, numberIn, RealAtom, StringAtom, TextAtom } from "../../core/index.ts";
import { parseInteger, parseReal } from "./number-text.ts";

const kinds = ["BASE", "INDEXABLE", "CSVIMPORTABLE", "CSVEXPORTABLE"];

const NON_FINITE = new Map<unknown, number>([
  ["nan", Number.NaN],
  ["inf", Infinity],
  ["infinity", Infinity],
  ["-inf", -Infinity],
  ["-infinity", -Infinity],
]);

const TRUTH_VALUES = new Map([
  ["true", true],
  ["t", true],
  ["1", true],
  ["false", false],
  ["f", false],
  ["0", false],
]);

export const int = dataType<number>({
  name: "int",
  help: "A whole number of up to 53 bits.",
  example: "-7",
  samples: ["0", "1", "12", "3"],
  kinds,
  layout: "int",
  fromList: (list) => (Number.isSafeInteger(list) ? (list as number) + 0 : undefined),
  toList: (value) => value,
  fromText: parseInteger,
  toText: String,
});

export const real = dataType<number>({
  name: "real",
  help: "A double-precision number.",
  example: "2.5",
  samples: ["0.0", "-1.25", "40.0", "0.1"],
  kinds,
  layout: "real",
  fromList: (list) => numberIn(list) ?? NON_FINITE.get(list),
  toList: (value) => new RealAtom(value),
  fromText: (field) => parseReal(field) ?? NON_FINITE.get(field.trim().toLowerCase()),
  toText: String,
});

export const bool = dataType<boolean>({
  name: "bool",
  help: "FALSE or TRUE, in that order.",
  example: "TRUE",
  samples: ["FALSE"],
  kinds,
  layout: "bool",
  fromList: (list) => (typeof list === "boolean" ? list : undefined),
  toList: (value) => value,
  fromText: (field) => TRUTH_VALUES.get(field.trim().toLowerCase()),
  toText: String,
});

export const string = dataType<string>({
  name: "string",
  help: "A Unicode string, written in double quotes.",
  example: '"abc"',
  samples: ['""', '"Zoë"', '"ab"'],
  kinds,
  layout: "string",
  fromList: (list) => (list instanceof StringAtom ? list.value : undefined),
  toList: (value) => new StringAtom(value),
  fromText: (field) => field,
  toText: (value) => value,
});

export const text = dataType<string>({
  name: "text",
  help: "A Unicode text, written in single quotes.",
  example: "'abc'",
  samples: ["''", "'Zoë'", "'ab'"],
  kinds,
  layout: "string",
  fromList: (list) => (list instanceof TextAtom ? list.value : undefined),
  toList: (value) => new TextAtom(value),
  fromText: (field) => field,
  toText: (value) => value,
});

/** The choices that signatures use most. */
export const num = [int, real] as const;
export const chars = [string, text] as const;
