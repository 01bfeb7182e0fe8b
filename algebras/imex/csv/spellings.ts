// The ways in which a column of a CSV file may spell the values of a type.
import type { DataType } from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { bool, int, longint, real } from "../../standard/index.ts";
import { dayFirstDate, monthFirstDate, plainDate } from "../inference/dates.ts";
import { type FieldReader, parsedBy, parsingReader } from "./columns.ts";
import { instantReader } from "./instants.ts";
import { type Fallback, readInts, readReals } from "./numbers.ts";

/** Something that files disagree on, as the option that settles it. */
export type Convention = "decimal=." | "decimal=," | "dates=dmy" | "dates=mdy";

export const OPPOSITE: Record<Convention, Convention> = {
  "decimal=.": "decimal=,",
  "decimal=,": "decimal=.",
  "dates=dmy": "dates=mdy",
  "dates=mdy": "dates=dmy",
};

export interface Spelling {
  readonly dataType: DataType;
  readonly convention: Convention | undefined;
  /** It reads every plain int, so it need not be tried where those are all that there is. */
  readonly coversInts: boolean;
  readonly parse: Fallback<unknown>;
  readonly read: FieldReader;
}

/** How programs and spreadsheets write that a value is missing. In a column of strings, these are just strings. */
export const isMissing = (field: string): boolean => /^\s*(|n\/?a|#n\/a|null|none|undefined|\\N)\s*$/i.test(field);

/** A leading zero marks a code, and a plus before many digits a telephone number. */
export const looksLikeCode = (field: string): boolean => /^\s*([+-]?0\d|\+\d{7,}\s*$)/.test(field);

/** Nobody writes a number as 510002212E2. */
export const hasCodeExponent = (field: string): boolean => /^\s*[-+−]?\d{3,}e[+-]?\d+\s*$/i.test(field);

const NEUTRAL_GROUPING = "\u00a0\u202f\u2009'’";

/** Gives a function that rewrites a number as scripts spell it; null for anything else. */
function normalizer(decimalMark: string, groupMarks: string, takesCodes: boolean): (field: string) => string | null {
  const whole = String.raw`\d*|[1-9]\d{0,2}(?<group>[${groupMarks}])\d{3}(?:\k<group>\d{3})*`;
  const fraction = String.raw`(?<fraction>[${decimalMark}]\d*)?(?<exponent>e[+-]?\d+)?`;
  const pattern = new RegExp(`^(?<sign>[-+−]?)(?<whole>${whole})${fraction}$`, "i");
  return (field) => {
    const isCode = !takesCodes && (looksLikeCode(field) || hasCodeExponent(field));
    const parts = isCode ? undefined : pattern.exec(field)?.groups;
    if (!parts) return null;
    const { sign, whole, fraction = "", exponent = "" } = parts;
    return sign.replace("−", "-") + whole.replace(/\D/g, "") + fraction.replace(",", ".") + exponent;
  };
}

function spelling(
  dataType: DataType,
  parseValue: Fallback<unknown>,
  reader: (parse: Fallback) => FieldReader = (parse) => parsingReader(dataType, parse),
  convention?: Convention,
): Spelling {
  const parse = (field: string) => (isMissing(field) ? undefined : parseValue(field.trim()));
  const coversInts = dataType === int || dataType === longint || dataType === real;
  return { dataType, convention, coversInts, parse, read: reader(parse as Fallback) };
}

function wholeNumbers(dataType: DataType, takesCodes: boolean, groupMark = "", convention?: Convention): Spelling {
  const normalize = normalizer("", NEUTRAL_GROUPING + groupMark, takesCodes);
  const parse = (field: string) => parsedBy(dataType, normalize(field) ?? "");
  const reader =
    (fallback: Fallback): FieldReader =>
    (records, field) =>
      readInts(records, field, fallback);
  return spelling(dataType, parse, dataType === int ? reader : undefined, convention);
}

function reals(takesCodes: boolean, decimalMark: "." | "," | "" = "", groupMark = ""): Spelling {
  const normalize = normalizer(decimalMark, NEUTRAL_GROUPING + groupMark, takesCodes);
  const parse = (field: string) => {
    if (/^[+-]?(inf|infinity|nan)$/i.test(field)) return parsedBy(real, field.replace(/^\+|^-(?=n)/i, ""));
    const written = normalize(field) ?? "";
    const value = parsedBy(real, written);
    // A long row of digits is a code, and would lose its last ones.
    const rounded = !takesCodes && /^-?\d{16,}$/.test(written) && String(value) !== written;
    return Number.isFinite(value) && !rounded ? value : null;
  };
  const mark = decimalMark.charCodeAt(0);
  const reader =
    (fallback: Fallback): FieldReader =>
    (records, field) =>
      readReals(records, field, fallback, mark);
  return spelling(real, parse, reader, decimalMark ? `decimal=${decimalMark}` : undefined);
}

const numbers = (takesCodes: boolean): Spelling[] => [
  wholeNumbers(int, takesCodes),
  wholeNumbers(longint, takesCodes),
  reals(takesCodes),
  wholeNumbers(int, takesCodes, ",", "decimal=."),
  wholeNumbers(int, takesCodes, ".", "decimal=,"),
  reals(takesCodes, ".", ","),
  reals(takesCodes, ",", "."),
];

const instants = (): Spelling[] => [
  spelling(instant, plainDate, instantReader),
  spelling(instant, dayFirstDate, undefined, "dates=dmy"),
  spelling(instant, monthFirstDate, undefined, "dates=mdy"),
];

/** In order of preference, plain ints first. */
export function allSpellings(): Spelling[] {
  const truthValues = spelling(bool, (field) => (/^(true|false)$/i.test(field) ? parsedBy(bool, field) : null));
  return [...numbers(false), truthValues, ...instants()];
}

/** For a column whose type is given. Those of ints come with a real's, since they show what a mark in 1,234 may be. */
export function spellingsOf(dataType: DataType): Spelling[] {
  if (dataType === real) return numbers(true);
  if (dataType === int || dataType === longint) {
    const grouped = [wholeNumbers(dataType, true, ",", "decimal=."), wholeNumbers(dataType, true, ".", "decimal=,")];
    return [wholeNumbers(dataType, true), ...grouped];
  }
  const own = spelling(dataType, (field) => parsedBy(dataType, field));
  return dataType === instant ? [...instants(), own] : [own];
}
