// A client's values, as the plain values that parameters take.

import { DAY } from "../../algebras/datetime/index.ts";
import { parseInterval, parseTimestamp, timestampText } from "../../algebras/sql/index.ts";
import type { ParameterOptions } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import { PG_TYPES, type PgType } from "../../optimizer/pg-catalog/types.ts";
import { failure } from "../wire/failures.ts";
import { decodeText } from "../wire/fields.ts";
import { PG_ORIGIN } from "./encoders.ts";
import type { Parameters, Value } from "./protocol.ts";

const ALL = Object.values(PG_TYPES);
const BY_OID = new Map(ALL.map((type) => [type.oid, type]));
const BY_ARRAY = new Map(ALL.map((type) => [type.array, type]));

/** A string has none, so that it takes the type that its place wants. */
const OWN_TYPES: Record<string, string | undefined> = {
  bool: "bool",
  ...{ int2: "int", int4: "int", int8: "int", oid: "int" },
  ...{ float4: "real", float8: "real", numeric: "real" },
  ...{ date: "instant", timestamp: "instant", timestamptz: "instant" },
  ...{ interval: "duration", geometry: "geometry", geography: "geography" },
};

const narrowed = (value: bigint): number | bigint => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
const momentOf = (moment: number): string => timestampText(Math.round(moment), true);

function durationOf(months: number, days: number, time: number): number {
  if (months !== 0) throw failure("0A000", "an interval with months or years cannot be a parameter");
  return days * DAY + Math.round(time);
}

function numericOf(bytes: Buffer): number {
  const [count, weight, sign] = [bytes.readUInt16BE(0), bytes.readInt16BE(2), bytes.readUInt16BE(4)];
  if (sign >= 0xc000) return sign === 0xc000 ? Number.NaN : sign === 0xd000 ? Infinity : -Infinity;
  const digits = Array.from({ length: count }, (_, i) => String(bytes.readUInt16BE(8 + 2 * i)).padStart(4, "0"));
  return Number(`${sign ? "-" : ""}0.${digits.join("")}0e${4 * (weight + 1)}`) + 0;
}

const hex = (bytes: Buffer): string => bytes.toString("hex");
const timestamp = (bytes: Buffer): string => momentOf(PG_ORIGIN + Number(bytes.readBigInt64BE()) / 1000);

/** Bytes are of use only as WKB, which the geometry types read in hexadecimal. */
const BINARY: Record<string, ((bytes: Buffer) => unknown) | undefined> = {
  bool: (bytes) => bytes[0] !== 0,
  int2: (bytes) => bytes.readInt16BE(),
  int4: (bytes) => bytes.readInt32BE(),
  oid: (bytes) => bytes.readUInt32BE(),
  int8: (bytes) => narrowed(bytes.readBigInt64BE()),
  float4: (bytes) => bytes.readFloatBE(),
  float8: (bytes) => bytes.readDoubleBE(),
  numeric: numericOf,
  date: (bytes) => momentOf(PG_ORIGIN + bytes.readInt32BE() * DAY),
  timestamp,
  timestamptz: timestamp,
  interval: (bytes) => durationOf(bytes.readInt32BE(12), bytes.readInt32BE(8), Number(bytes.readBigInt64BE()) / 1000),
  uuid: (bytes) => hex(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  bytea: hex,
  geometry: hex,
  geography: hex,
};

/** One dimension: its length, and then the items. */
function arrayOf(bytes: Buffer, item: PgType): unknown[] {
  const dimensions = bytes.readInt32BE(0);
  if (dimensions > 1) throw failure("0A000", "an array of several dimensions is not supported");
  const items: unknown[] = [];
  for (let at = 20; dimensions === 1 && items.length < bytes.readInt32BE(12); ) {
    const length = bytes.readInt32BE(at);
    items.push(length < 0 ? undefined : fromBinary(bytes.subarray(at + 4, at + 4 + length), item.oid));
    at += 4 + Math.max(length, 0);
  }
  return items;
}

export function fromBinary(bytes: Buffer, oid: number): unknown {
  const [type, item] = [BY_OID.get(oid), BY_ARRAY.get(oid)];
  if (oid !== 0 && !type && !item) throw failure("0A000", `the type with the number ${oid} is not supported in binary`);
  const decode = item ? (all: Buffer) => arrayOf(all, item) : BINARY[type?.name ?? ""];
  try {
    if (!decode || !type || type.size < 0 || type.size === bytes.length) return (decode ?? decodeText)(bytes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw failure("22P03", `${bytes.length} bytes are no ${type?.title ?? "array"} in binary`);
}

const REAL = /^\s*[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)\s*$/i;

function fromText(text: string, type: PgType | undefined): unknown {
  const invalid = () => failure("22P02", `invalid input syntax for type ${type?.title}: "${text.slice(0, 60)}"`);
  switch (OWN_TYPES[type?.name ?? ""]) {
    case "bool":
      if (!/^\s*(t|true|y|yes|on|1|f|false|n|no|off|0)\s*$/i.test(text)) throw invalid();
      return /[ty1]|on/i.test(text);
    case "int":
      if (!/^\s*[-+]?\d{1,19}\s*$/.test(text)) throw invalid();
      return narrowed(BigInt(text));
    case "real":
      if (!REAL.test(text)) throw invalid();
      // A numeric has no negative zero.
      return Number(text.replace(/inf(inity)?/i, "Infinity")) + (type?.name === "numeric" ? 0 : -0);
    case "instant": {
      const { midnight, time, offset } = parseTimestamp(text);
      return momentOf(type?.name === "date" ? midnight : midnight + time - (type?.name === "timestamptz" ? offset : 0));
    }
    case "duration": {
      const { months, days, time } = parseInterval(text);
      return durationOf(months, days, time);
    }
    default:
      return type?.name === "bytea" ? text.replace(/^\\x/, "") : text;
  }
}

function plainOf(value: Value, oid: number, position: number): unknown {
  try {
    if (typeof value === "string") return fromText(value, BY_OID.get(oid));
    return value && fromBinary(Buffer.from(value.buffer, value.byteOffset, value.length), oid);
  } catch (error) {
    if (error instanceof UserError) error.message = `parameter ${position}: ${error.message}`;
    throw error;
  }
}

export function parameterOptions({ oids, values }: Parameters): ParameterOptions {
  const params = values?.map((value, i) => plainOf(value, oids[i], i + 1));
  const types = oids.map((oid, i) =>
    typeof params?.[i] === "bigint" ? "longint" : OWN_TYPES[BY_OID.get(oid)?.name ?? ""],
  );
  return { params, types };
}
