// JSON values as attributes.
import { type DataType, UserError } from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { bool, int, longint, real, string, text } from "../../standard/index.ts";
import { type DateParser, dayFirstDate, monthFirstDate, plainDate } from "../inference/dates.ts";
import type { RowColumn } from "../inference/rows.ts";
import { excerpt } from "../io/files.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

const MAX_KEYS = 4096;
const LONGEST_DATE = 64;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Like `JSON.stringify`, with every digit of a bigint and the sign of a zero. Numbers that JSON lacks become strings. */
export function jsonText(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return String(value);
  if (Object.is(value, -0)) return "-0.0";
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : `"${value}"`;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value as unknown[], jsonText).join()}]`;
  if (!isObject(value) || typeof value.toJSON === "function") return JSON.stringify(value) ?? "null";
  return `{${Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${jsonText(member)}`)}}`;
}

const [BOOL, INT, LONG, REAL, NON_FINITE, DATE, STRING, NESTED] = [1, 2, 4, 8, 16, 32, 64, 128];
/** Dates such as 31/01/2024, 01/31/2024 and 03/04/2024. */
const [DAY_FIRST, MONTH_FIRST, EITHER_FIRST] = [256, 512, 1024];
const STRINGS = NON_FINITE | DATE | DAY_FIRST | MONTH_FIRST | EITHER_FIRST | STRING;

function kindOf(value: unknown): number {
  if (typeof value === "number") return Number.isSafeInteger(value) && !Object.is(value, -0) ? INT : REAL;
  if (typeof value === "boolean") return BOOL;
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? LONG : STRING;
  if (typeof value !== "string") return NESTED;
  // JSON has no such numbers, so they are written as strings.
  if (value === "NaN" || value === "Infinity" || value === "-Infinity") return NON_FINITE;
  return value.length <= LONGEST_DATE && /\d{4}/.test(value) ? kindOfDate(value) : STRING;
}

function kindOfDate(value: string): number {
  if (plainDate(value) !== null) return DATE;
  const isMonthFirst = monthFirstDate(value) !== null;
  if (dayFirstDate(value) !== null) return isMonthFirst ? EITHER_FIRST : DAY_FIRST;
  return isMonthFirst ? MONTH_FIRST : STRING;
}

const plainOr = (other: DateParser) => (value: string) => plainDate(value) ?? other(value);

export const asText = (value: unknown): string => (typeof value === "string" ? value : jsonText(value));

/** A column has the first type that takes all its kinds of value. */
const TYPES: readonly { kinds: number; dataType: DataType; convert(value: never): unknown }[] = [
  { kinds: 0, dataType: string, convert: asText },
  { kinds: BOOL, dataType: bool, convert: Boolean },
  { kinds: INT, dataType: int, convert: Number },
  { kinds: INT | LONG, dataType: longint, convert: BigInt },
  { kinds: DATE, dataType: instant, convert: plainDate },
  // Nothing settles which comes first.
  { kinds: DATE | EITHER_FIRST, dataType: string, convert: asText },
  { kinds: DATE | EITHER_FIRST | DAY_FIRST, dataType: instant, convert: plainOr(dayFirstDate) },
  { kinds: DATE | EITHER_FIRST | MONTH_FIRST, dataType: instant, convert: plainOr(monthFirstDate) },
  { kinds: STRINGS, dataType: string, convert: asText },
  { kinds: INT | LONG | REAL | NON_FINITE, dataType: real, convert: Number },
  { kinds: NESTED, dataType: text, convert: jsonText },
];

const typeOfKinds = (kinds: number) => TYPES.find((type) => (kinds & ~type.kinds) === 0);

/** What all values of a key are, apart from null. A `fraction` is a number that is not whole. */
export type FlatKind = "nothing" | "bool" | "whole" | "fraction" | "number" | "date" | "string";

const FLAT_KINDS = new Map<number, FlatKind>([
  [0, "nothing"],
  [BOOL, "bool"],
  [INT, "whole"],
  [REAL, "fraction"],
  [INT | REAL, "number"],
  [DATE, "date"],
]);

/** Finds the keys of some objects, in order of appearance, and a type for each. */
export class MemberGuess {
  readonly warnings: string[] = [];
  readonly #kinds: Map<string, number>;
  /** How often an object has brought a new key, or a new kind of value for one. */
  changes = 0;

  constructor(state?: ReadonlyMap<string, number>) {
    this.#kinds = new Map(state);
  }

  get state(): ReadonlyMap<string, number> {
    return this.#kinds;
  }

  add(object: JsonObject, place: string): void {
    for (const key in object) {
      const before = this.#kinds.get(key);
      // Among other strings, what a string looks like no longer matters.
      if (before !== undefined && before & STRING && typeof object[key] === "string") continue;
      const kinds = (before ?? 0) | (object[key] === null ? 0 : kindOf(object[key]));
      if (kinds === before) continue;
      this.#kinds.set(key, kinds);
      this.changes++;
      if (this.#kinds.size > MAX_KEYS) throw new UserError(`there are more than ${MAX_KEYS} different keys`);
      if (typeOfKinds(kinds) || !typeOfKinds(before ?? 0)) continue;
      const outlier = `${excerpt(asText(object[key]))} in ${place}`;
      this.warnings.push(
        `${excerpt(key)} is read as strings, since ${outlier} is not of the type of the values before it`,
      );
    }
  }

  /** Undefined unless every key has one. */
  flatKinds(): Map<string, FlatKind> | undefined {
    const flat = new Map<string, FlatKind>();
    for (const [key, kinds] of this.#kinds) {
      const kind = kinds & STRING ? "string" : FLAT_KINDS.get(kinds);
      if (!kind) return undefined;
      flat.set(key, kind);
    }
    return flat.size > 0 ? flat : undefined;
  }

  columns(): RowColumn<JsonObject>[] {
    return [...this.#kinds].map(([key, kinds]) => {
      const { dataType, convert } = typeOfKinds(kinds) ?? TYPES[0];
      const convertMember = (object: JsonObject) => {
        const value = Object.hasOwn(object, key) ? object[key] : null;
        if (value === null) return undefined;
        if (typeof value === "string" && kinds & STRING) return value;
        // A date is parsed just once.
        const fits = dataType === instant ? typeof value === "string" : kindOf(value) & kinds;
        const converted = fits ? convert(value as never) : null;
        if (converted === null) throw new UserError("the file has changed since its types were inferred");
        return converted;
      };
      return { heading: key, dataType, convert: convertMember };
    });
  }
}
