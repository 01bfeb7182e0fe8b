// Values as PostgreSQL sends them, as text or in binary.

import { DAY, END_OF_TIME, midnightOf, timeOfDay, wholeDays } from "../../algebras/datetime/index.ts";
import { type AnyGeometry, figureOf, writeWkb } from "../../algebras/spatial/index.ts";
import { intervalOfDuration, intervalText, timestampText } from "../../algebras/sql/index.ts";
import { dataToText } from "../../core/host.ts";
import type { DataType } from "../../core/index.ts";
import type { PgType } from "../../optimizer/pg-catalog/types.ts";
import type { MessageBuffer } from "../wire/message-buffer.ts";

/** Appends a defined value, without its length. */
export type Encoder = (out: MessageBuffer, value: never) => unknown;

/** From which binary dates and times count. */
export const PG_ORIGIN = midnightOf(2000, 1, 1);

const WGS84_SRID = 4326;
const [ZERO, MINUS, COLON, DOT, BLANK] = Buffer.from("0-:. ");

function integerText(out: MessageBuffer, value: number): unknown {
  if ((value | 0) !== value || value === -0x80000000) return out.ascii(String(value));
  const bytes = out.room(11);
  if (value < 0) bytes[out.at++] = MINUS;
  let rest = Math.abs(value) | 0;
  for (let power = 1; power === 1 || power <= rest; power *= 10) out.at++;
  let at = out.at;
  do {
    const tens = (rest / 10) | 0;
    bytes[--at] = ZERO + rest - 10 * tens;
    rest = tens;
  } while (rest > 0);
}

/** The shortest digits that give the number back, with an exponent where PostgreSQL has one. */
function realText(out: MessageBuffer, value: number): unknown {
  const size = Math.abs(value);
  if (size >= 1e-4 && size < 1e15) return out.ascii(String(value));
  if (size === 0) return out.ascii(Object.is(value, -0) ? "-0" : "0");
  return out.ascii(value.toExponential().replace(/(?<=e[-+])(?=\d$)/, "0"));
}

function realBinary(out: MessageBuffer, value: number): void {
  out.at = out.room(8).writeDoubleBE(value, out.at);
}

function bigBinary(out: MessageBuffer, value: bigint): void {
  out.at = out.room(8).writeBigInt64BE(value, out.at);
}

const isInfinite = (moment: number): boolean => Math.abs(moment) >= END_OF_TIME;

function twoDigits(bytes: Buffer, at: number, before: number, value: number): void {
  const tens = (value / 10) | 0;
  bytes[at] = before;
  bytes[at + 1] = ZERO + tens;
  bytes[at + 2] = ZERO + value - 10 * tens;
}

const MOST_DAYS_KEPT = 4096;

/** Working out a date takes long, and most columns have few. */
function momentText(type: string): Encoder {
  const zone = type === "timestamptz" ? "+00" : "";
  const dates = new Map<number, string>();
  return (out, moment: number) => {
    if (isInfinite(moment)) return out.ascii(moment < 0 ? "-infinity" : "infinity");
    const [day, time] = [wholeDays(moment), timeOfDay(moment)];
    let date = dates.get(day);
    if (date === undefined) {
      if (dates.size === MOST_DAYS_KEPT) dates.clear();
      date = timestampText(moment - time);
      dates.set(day, date);
    }
    if (type === "date") return out.ascii(date);
    if (date.length > 10) return out.ascii(timestampText(moment, true, zone));
    const bytes = out.ascii(date).room(13);
    twoDigits(bytes, out.at, BLANK, (time / 3_600_000) | 0);
    twoDigits(bytes, out.at + 3, COLON, ((time / 60_000) | 0) % 60);
    twoDigits(bytes, out.at + 6, COLON, ((time / 1000) | 0) % 60);
    out.at += 9;
    for (let [rest, first] = [time % 1000, true]; rest > 0; [rest, first] = [(rest % 100) * 10, false]) {
      if (first) bytes[out.at++] = DOT;
      bytes[out.at++] = ZERO + ((rest / 100) | 0);
    }
    return out.ascii(zone);
  };
}

function microseconds(out: MessageBuffer, ms: number): unknown {
  return Number.isSafeInteger(ms * 1000) ? out.int64(ms * 1000) : bigBinary(out, BigInt(ms) * 1000n);
}

const timestampBinary = (out: MessageBuffer, moment: number): unknown =>
  isInfinite(moment)
    ? bigBinary(out, moment < 0 ? -(2n ** 63n) : 2n ** 63n - 1n)
    : microseconds(out, moment - PG_ORIGIN);

const dateBinary = (out: MessageBuffer, moment: number): unknown =>
  out.int32(isInfinite(moment) ? (moment < 0 ? -(2 ** 31) : 2 ** 31 - 1) : Math.floor((moment - PG_ORIGIN) / DAY));

function intervalBinary(out: MessageBuffer, duration: number): void {
  const { days, time } = intervalOfDuration(duration);
  microseconds(out, time);
  out.int32(days).int32(0);
}

/** Extended WKB, whose text is in hexadecimal. */
function geometryEncoder(type: string, binary: boolean): Encoder {
  const srid = type === "geography" ? WGS84_SRID : undefined;
  return (out, value: AnyGeometry) => {
    const bytes = writeWkb(figureOf(value), srid);
    return binary ? out.raw(bytes) : out.text(bytes.toString("hex").toUpperCase());
  };
}

export function encoderFor({ name }: PgType, dataType: DataType, binary: boolean): Encoder {
  switch (name) {
    case "bool":
      return (out, value: boolean) => (binary ? out.byte(Number(value)) : out.ascii(value ? "t" : "f"));
    case "int8":
      if (dataType.layout === "object") return binary ? bigBinary : (out, value: bigint) => out.ascii(String(value));
      return binary ? (out, value: number) => out.int64(value) : integerText;
    case "int4":
      return binary ? (out, value: number) => out.int32(value) : integerText;
    case "float8":
      return binary ? realBinary : realText;
    case "date":
      return binary ? dateBinary : momentText(name);
    case "timestamp":
    case "timestamptz":
      return binary ? timestampBinary : momentText(name);
    case "interval":
      return binary ? intervalBinary : (out, value: number) => out.ascii(intervalText(intervalOfDuration(value)));
    case "geometry":
    case "geography":
      return geometryEncoder(name, binary);
    default:
      return (out, value) => out.text(dataToText(dataType, value));
  }
}
