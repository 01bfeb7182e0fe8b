import { UserError } from "../../errors.ts";
import { packPlain, unpackPlain } from "./plain.ts";
import { type ByteSink, type ByteSource, checksumOf, DamagedData, readVerified } from "./source.ts";

/** A kind of file. Each ends in its header, which is only known once all else has been written. */
export interface Format {
  readonly name: string;
  /** Four ASCII characters. */
  readonly magic: string;
  readonly version: number;
  /** The first version that is still read. Default: only the current one is. */
  readonly oldest?: number;
}

/** The header's length, its checksum, and the magic. */
const TRAILER_BYTES = 12;

/** Gives the number of bytes written. */
export function writeHeader(sink: ByteSink, format: Format, header: unknown): number {
  const packed = packPlain([format.version, header]);
  const bytes = Buffer.concat([packed], packed.length + TRAILER_BYTES);
  bytes.writeUInt32LE(packed.length, packed.length);
  bytes.writeUInt32LE(checksumOf(packed), packed.length + 4);
  bytes.write(format.magic, packed.length + 8, "latin1");
  sink.write(bytes);
  return bytes.length;
}

export function readHeader(source: ByteSource, format: Format): unknown {
  const end = source.size - TRAILER_BYTES;
  const trailer = Buffer.from(end < 0 ? [] : source.read(end, TRAILER_BYTES));
  if (trailer.toString("latin1", 8) !== format.magic) {
    throw new DamagedData(source.name, `it does not end as a ${format.name} does`);
  }
  const length = trailer.readUInt32LE(0);
  const packed = readVerified(source, end - length, length, trailer.readUInt32LE(4));
  if (length === 0) throw new DamagedData(source.name, "its header is empty");
  const [version, header] = unpackPlain(packed) as [number, unknown];
  if (!(version >= (format.oldest ?? format.version) && version <= format.version)) {
    throw new UserError(
      `${source.name} is a ${format.name} of format version ${version}, but this Terzo reads version ${format.version}`,
    );
  }
  return header;
}
