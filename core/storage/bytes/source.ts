import { crc32 } from "node:zlib";
import { UserError } from "../../errors.ts";

/** Bytes that never change: a file, a part of one, or memory. */
export interface ByteSource {
  /** What an error calls it. */
  readonly name: string;
  readonly size: number;
  /** Missing if other threads cannot get at the bytes. */
  readonly place?: Place | undefined;
  read(offset: number, length: number): Uint8Array;
}

export type Place = { readonly start: number } & ({ readonly path: string } | { readonly bytes: Uint8Array });

export interface ByteSink {
  /** The bytes may be overwritten once the call has returned. */
  write(bytes: Uint8Array): void;
}

/** Stored bytes are not those that were written. */
export class DamagedData extends UserError {
  constructor(
    readonly source: string,
    problem: string,
    readonly missing = false,
  ) {
    super(missing ? `${source} is missing` : `${source} is damaged: ${problem}`);
  }
}

export const ALIGNMENT = 8;

export const aligned = (size: number): number => Math.ceil(size / ALIGNMENT) * ALIGNMENT;

/** A checked read, whose result typed arrays can be laid over. */
export function readVerified(source: ByteSource, offset: number, length: number, checksum: number): Uint8Array {
  if (offset < 0 || offset + length > source.size) throw new DamagedData(source.name, "it is cut short");
  const bytes = source.read(offset, length);
  if (checksumOf(bytes) !== checksum) {
    throw new DamagedData(source.name, `the checksum of the ${length} bytes at offset ${offset} does not match`);
  }
  return bytes.byteOffset % ALIGNMENT === 0 ? bytes : new Uint8Array(bytes);
}

export const checksumOf = (bytes: Uint8Array): number => crc32(bytes);

export function memorySource(bytes: Uint8Array, name: string): ByteSource {
  return {
    name,
    size: bytes.length,
    place: { bytes, start: 0 },
    read: (offset, length) => bytes.subarray(offset, offset + length),
  };
}

export function partOf(source: ByteSource, start: number, size: number): ByteSource {
  const place = source.place && { ...source.place, start: source.place.start + start };
  return { name: source.name, size, place, read: (offset, length) => source.read(start + offset, length) };
}

const COPY_BYTES = 1 << 20;

export function copyBytes(source: ByteSource, sink: ByteSink): void {
  for (let at = 0; at < source.size; at += COPY_BYTES) {
    sink.write(source.read(at, Math.min(COPY_BYTES, source.size - at)));
  }
}

export class MemorySink implements ByteSink {
  readonly #parts: Uint8Array[] = [];
  size = 0;

  write(bytes: Uint8Array): void {
    this.#parts.push(new Uint8Array(bytes));
    this.size += bytes.length;
  }

  /** All that was written, in a buffer of its own. */
  bytes(): Uint8Array {
    const all = new Uint8Array(this.size);
    let at = 0;
    for (const part of this.#parts) {
      all.set(part, at);
      at += part.length;
    }
    return all;
  }
}
