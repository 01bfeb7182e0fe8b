import { dataType, hashNumber, isList, type NestedList, StringAtom, UserError } from "../../core/index.ts";
import { parseBigInteger } from "./number-text.ts";
import { int } from "./types.ts";

export const fitsLongint = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

export function checkedLongint(value: bigint): bigint {
  if (fitsLongint(value)) return value;
  throw new UserError(`longint overflow: ${value} does not fit into 64 bits`);
}

const highHalf = (value: bigint): number => Number(value >> 32n);
const lowHalf = (value: bigint): number => Number(BigInt.asIntN(32, value));
const fromHalves = (high: number, low: number): bigint => (BigInt(high) << 32n) + BigInt(low >>> 0);
const isHalf = (list: NestedList): list is number => typeof list === "number" && (list | 0) === list;

function parseLongint(text: string): bigint | undefined {
  const value = parseBigInteger(text);
  return value !== undefined && fitsLongint(value) ? value : undefined;
}

export const longint = dataType<bigint>({
  name: "longint",
  help: "A whole number of 64 bits.",
  example: "(1 5)",
  kinds: ["INDEXABLE", "CSVIMPORTABLE", "CSVEXPORTABLE"],
  fromList(list) {
    if (list instanceof StringAtom) return parseLongint(list.value);
    if (!isList(list)) return Number.isSafeInteger(list) ? BigInt(list as number) : undefined;
    const [high, low] = list;
    return list.length === 2 && isHalf(high) && isHalf(low) ? fromHalves(high, low) : undefined;
  },
  toList: (value) => (value > -0x80000000n && value < 0x7fffffffn ? Number(value) : [highHalf(value), lowHalf(value)]),
  compare: (a, b) => Number(a > b) - Number(a < b),
  hash: (value) => hashNumber(lowHalf(value), highHalf(value)),
  packing: {
    width: 2,
    pack: (value) => [highHalf(value), lowHalf(value)],
    unpack: (numbers, start) => fromHalves(numbers[start], numbers[start + 1]),
  },
  fromText: parseLongint,
  toText: String,
  // Readers of JSON would round a larger number.
  toPlain: (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : String(value)),
});

export const whole = [int, longint] as const;
