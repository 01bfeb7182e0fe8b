/** A JavaScript string is a symbol, a number is an int atom and a boolean a bool atom. */
export type NestedList = string | number | boolean | RealAtom | StringAtom | TextAtom | readonly NestedList[];

export class RealAtom {
  readonly atom = "real";
  constructor(readonly value: number) {}
}

export class StringAtom {
  readonly atom = "string";
  constructor(readonly value: string) {}
}

export class TextAtom {
  readonly atom = "text";
  constructor(readonly value: string) {}
}

export function isList(list: NestedList | undefined): list is readonly NestedList[] {
  return Array.isArray(list);
}

/** The number in an int or real atom. */
export function numberIn(list: NestedList | undefined): number | undefined {
  if (typeof list === "number") return list;
  return list instanceof RealAtom ? list.value : undefined;
}

/** The numbers in a list of exactly `count` finite ones. */
export function numbersIn(list: NestedList, count: number): number[] | undefined {
  const numbers = isList(list) && list.length === count ? list.map(numberIn) : undefined;
  return numbers?.every(Number.isFinite) ? (numbers as number[]) : undefined;
}

export function sameList(a: NestedList, b: NestedList): boolean {
  if (a === b) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, i) => sameList(item, b[i]));
  if (typeof a !== "object" || typeof b !== "object" || isList(b)) return false;
  return a.atom === b.atom && a.value === b.value;
}

/** The list on one line, with reals at full precision. */
export function writeList(list: NestedList): string {
  if (isList(list)) return `(${list.map(writeList).join(" ")})`;
  if (typeof list === "boolean") return list ? "TRUE" : "FALSE";
  if (typeof list !== "object") return String(list);
  if (list.atom === "real") return writeReal(list.value);
  return quoted(list.value, list.atom === "string" ? '"' : "'");
}

// Most strings need no escape, and a large result has many.
function quoted(text: string, quote: string): string {
  const isPlain = !text.includes(quote) && !text.includes("\\");
  return quote + (isPlain ? text : text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`)) + quote;
}

function writeReal(value: number): string {
  if (Number.isNaN(value)) return "nan";
  // Too large a literal reads back as infinity.
  if (!Number.isFinite(value)) return value > 0 ? "1e999" : "-1e999";
  const text = Object.is(value, -0) ? "-0" : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
