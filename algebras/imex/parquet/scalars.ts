// What single stored values stand for.
import { isUtf8 } from "node:buffer";
import type { TimeUnit } from "hyparquet";
import { UserError } from "../../../core/index.ts";
import { DAY } from "../../datetime/index.ts";
import { hyparquet } from "./libraries.ts";
import { type StoredValue, viewOf } from "./stored.ts";

export const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };
const JULIAN_DAY_OF_1970 = 2440588;
/** No writer's decimals come near this. */
const MAX_DECIMAL_BYTES = 1024;

/** Bytes hold it in two's complement, the highest first. */
export function wholeNumber(value: StoredValue, unsigned: boolean): bigint {
  if (typeof value === "number") return BigInt(unsigned ? value >>> 0 : value);
  if (typeof value === "bigint") return unsigned ? BigInt.asUintN(64, value) : value;
  if (value.length > MAX_DECIMAL_BYTES) throw new UserError(`the number has more than ${MAX_DECIMAL_BYTES} bytes`);
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${value.toString("hex")}`));
}

/** With all its digits, and no zeros at the end of its fraction. */
export function decimalText(value: StoredValue, scale: number): string {
  const whole = wholeNumber(value, false);
  if (scale === 0) return String(whole);
  if (scale < 0 || scale > MAX_DECIMAL_BYTES) return `${whole}e${-scale}`;
  const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
  const fraction = digits.slice(-scale).replace(/0+$/, "");
  return `${whole < 0 ? "-" : ""}${digits.slice(0, -scale)}${fraction && "."}${fraction}`;
}

/** The time since 1970, rounded down, and the rest in the unit. Bytes hold nanoseconds and a Julian day. */
export function unixTime(value: StoredValue, unit: TimeUnit): { milliseconds: number; rest: number } {
  const days = typeof value === "object" ? value.readInt32LE(8) - JULIAN_DAY_OF_1970 : 0;
  const time = typeof value === "object" ? value.readBigInt64LE(0) : BigInt(value);
  const per = BigInt(PER_MILLISECOND[unit]);
  const rest = ((time % per) + per) % per;
  return { milliseconds: days * DAY + Number((time - rest) / per), rest: Number(rest) };
}

export function intervalOf(bytes: Buffer): { months: number; days: number; milliseconds: number } {
  return { months: bytes.readUInt32LE(0), days: bytes.readUInt32LE(4), milliseconds: bytes.readUInt32LE(8) };
}

export function textOf(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new UserError("the bytes are not UTF-8 text");
  return bytes.toString();
}

export const uuidOf = (bytes: Buffer): string =>
  bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

/** Well-known binary as GeoJSON. */
export const geometryOf = (bytes: Buffer): unknown =>
  bytes.length === 0 ? null : hyparquet().wkbToGeojson({ view: viewOf(bytes), offset: 0 });
