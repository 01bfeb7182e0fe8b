import { brotliDecompressSync, gunzipSync } from "node:zlib";
import type { CompressionCodec } from "hyparquet";
import { Cursor } from "./cursor.ts";
import { otherCodecs, snappy } from "./libraries.ts";

const LZ4_BEST_RATIO = 255;
/** What zstd itself accepts unless told otherwise. */
const ZSTD_MAX_WINDOW = 1 << 27;

/** The libraries allocate whatever the data asks for, so its header must agree with the page's. */
function mayInflateTo(bytes: Buffer, size: number, codec: CompressionCodec): boolean {
  if (codec === "SNAPPY") return new Cursor(bytes).varint() === size;
  if (codec !== "ZSTD") return size <= LZ4_BEST_RATIO * bytes.length;
  const cursor = new Cursor(bytes.subarray(4));
  const flags = cursor.byte();
  const hasWindow = (flags & 32) === 0;
  if (hasWindow && 2 ** (10 + (cursor.byte() >> 3)) > Math.max(size, ZSTD_MAX_WINDOW)) return false;
  cursor.skip([0, 1, 2, 4][flags & 3]);
  const declared = cursor.take([Number(!hasWindow), 2, 4, 8][flags >> 6]);
  return declared.reduceRight((sum, byte) => 256 * sum + byte, 0) <= size;
}

const unsnappy = (bytes: Uint8Array) => snappy().uncompressSync(bytes, { asBuffer: true }) as Buffer;

function inflated(bytes: Buffer, size: number, codec: CompressionCodec): Uint8Array | undefined {
  if (codec === "UNCOMPRESSED") return bytes;
  // Some writers store nothing for an empty page, which is no valid input for any codec.
  if (size === 0) return Buffer.alloc(0);
  if (codec === "GZIP") return gunzipSync(bytes, { maxOutputLength: size });
  if (codec === "BROTLI") return brotliDecompressSync(bytes, { maxOutputLength: size });
  const inflate = codec === "SNAPPY" ? unsnappy : otherCodecs().compressors[codec];
  if (!inflate) throw new Error(`it is compressed with ${codec ?? "an unknown codec"}`);
  return mayInflateTo(bytes, size, codec) ? inflate(bytes, size) : undefined;
}

export function decompress(bytes: Buffer, size: number, codec: CompressionCodec): Buffer {
  const page = inflated(bytes, size, codec);
  if (page?.length !== size) throw new Error("a page does not have the size that its header gives");
  return Buffer.from(page.buffer, page.byteOffset, size);
}
