import { dataType, numberIn, RealAtom, StringAtom, TextAtom } from "../../core/index.ts";

const kinds = ["BASE", "INDEXABLE", "CSVIMPORTABLE", "CSVEXPORTABLE"];

export const int = dataType<number>({
  name: "int",
  help: "A whole number of up to 53 bits.",
  example: "-7",
  kinds,
  layout: "int",
  fromList: (list) => (Number.isSafeInteger(list) ? (list as number) : undefined),
  toList: (value) => value,
});

export const real = dataType<number>({
  name: "real",
  help: "A double-precision number.",
  example: "2.5",
  kinds,
  layout: "real",
  fromList: numberIn,
  toList: (value) => new RealAtom(value),
});

export const bool = dataType<boolean>({
  name: "bool",
  help: "FALSE or TRUE, in that order.",
  example: "TRUE",
  kinds,
  layout: "bool",
  fromList: (list) => (typeof list === "boolean" ? list : undefined),
  toList: (value) => value,
});

export const string = dataType<string>({
  name: "string",
  help: "A Unicode string, written in double quotes.",
  example: '"abc"',
  kinds,
  layout: "string",
  fromList: (list) => (list instanceof StringAtom ? list.value : undefined),
  toList: (value) => new StringAtom(value),
  toText: (value) => value,
});

export const text = dataType<string>({
  name: "text",
  help: "A Unicode text, written in single quotes.",
  example: "'abc'",
  kinds,
  layout: "string",
  fromList: (list) => (list instanceof TextAtom ? list.value : undefined),
  toList: (value) => new TextAtom(value),
  toText: (value) => value,
});
