// The bytes of a catalog file: two copies of a head, then one frame per commit. docs/storage.md describes them.

import { crc32 } from "node:zlib";
import { UserError } from "../../errors.ts";
import type { Extent } from "../blob.ts";
import { packPlain, unpackPlain } from "../bytes/plain.ts";
import { type ByteSource, checksumOf } from "../bytes/source.ts";

const MAGIC = "TZCL";
const VERSION = 2;

/** A disk writes a sector whole or not at all. The copies lie in different pages. */
const HEAD_BYTES = 512;
export const HEAD_OFFSETS = [0, 4096];
export const FIRST_FRAME = 4096 + HEAD_BYTES;

export interface Head {
  /** Random, so that no bytes but this file's own frames can pass for one. */
  readonly seed: number;
  /** All before this offset was on disk when the head was written: a fault there is damage, not a torn write. */
  readonly end: number;
}

export function headToBytes({ seed, end }: Head): Uint8Array {
  const bytes = Buffer.alloc(HEAD_BYTES);
  bytes.write(MAGIC, 0, "latin1");
  bytes.writeUInt32LE(VERSION, 4);
  bytes.writeUInt32LE(seed, 8);
  bytes.writeUIntLE(end, 32, 6);
  // LMDB's page flag and magic number, without its version. The first release then reports a version mismatch.
  bytes.writeUInt16LE(8, 18);
  bytes.writeUInt32LE(0xbeefc0de, 24);
  bytes.writeUInt32LE(checksumOf(bytes.subarray(0, -4)), HEAD_BYTES - 4);
  return bytes;
}

/** Undefined unless there is a sound head at the offset. */
export function readHead(file: ByteSource, offset: number): Head | undefined {
  if (offset + HEAD_BYTES > file.size) return undefined;
  const bytes = Buffer.from(file.read(offset, HEAD_BYTES));
  if (bytes.toString("latin1", 0, 4) !== MAGIC) return undefined;
  if (bytes.readUInt32LE(HEAD_BYTES - 4) !== checksumOf(bytes.subarray(0, -4))) return undefined;
  const version = bytes.readUInt32LE(4);
  if (version === VERSION) return { seed: bytes.readUInt32LE(8), end: bytes.readUIntLE(32, 6) };
  throw new UserError(`${file.name} has format version ${version}, but this Terzo reads versions up to ${VERSION}`, {
    hint: "a later Terzo has written it",
  });
}

/** What a frame does to a key: it gives it the next so many bytes, or removes it. */
export type Entry = readonly [key: string, length: number, checksum: number] | readonly [key: string];

export interface Frame {
  readonly records: ReadonlyMap<string, Extent | undefined>;
  readonly end: number;
  /** Of its directory, continued from that of the frame before. */
  readonly checksum: number;
}

/** The directory's length and checksum. */
const PREFIX_BYTES = 8;
export const FRAME_PREFIXES_BYTES = 2 * PREFIX_BYTES;

function frameOf(entries: readonly Entry[], start: number, directoryBytes: number, checksum: number): Frame {
  const records = new Map<string, Extent | undefined>();
  let end = start + FRAME_PREFIXES_BYTES + 2 * directoryBytes;
  for (const entry of entries) {
    records.set(entry[0], entry.length === 1 ? undefined : { offset: end, length: entry[1], checksum: entry[2] });
    end += entry[1] ?? 0;
  }
  return { records, end, checksum };
}

/** The frame after `previous`, and its bytes up to the records. They hold all twice, since every later frame needs them. */
export function newFrame(entries: readonly Entry[], previous: Omit<Frame, "records">): [Frame, Uint8Array] {
  const directory = packPlain(entries);
  const checksum = crc32(directory, previous.checksum);
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32LE(directory.length, 0);
  prefix.writeUInt32LE(checksum, 4);
  const bytes = Buffer.concat([prefix, prefix, directory, directory]);
  return [frameOf(entries, previous.end, directory.length, checksum), bytes];
}

/** Undefined unless a sound directory follows. The records are not read. */
export function readFrame(file: ByteSource, previous: Omit<Frame, "records">): Frame | undefined {
  const directories = previous.end + FRAME_PREFIXES_BYTES;
  if (directories > file.size) return undefined;
  const prefixes = Buffer.from(file.read(previous.end, FRAME_PREFIXES_BYTES));
  for (const copy of [0, 1]) {
    const length = prefixes.readUInt32LE(copy * PREFIX_BYTES);
    if (length === 0 || directories + 2 * length > file.size) continue;
    const directory = file.read(directories + copy * length, length);
    const checksum = crc32(directory, previous.checksum);
    if (checksum !== prefixes.readUInt32LE(copy * PREFIX_BYTES + 4)) continue;
    const frame = frameOf(unpackPlain(directory) as Entry[], previous.end, length, checksum);
    return frame.end <= file.size ? frame : undefined;
  }
  return undefined;
}
