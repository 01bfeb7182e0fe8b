import { createRequire } from "node:module";
import type { ArrayReader, ArrayWriter } from "../arrays.ts";

/** Fewer bytes are not worth loading the compressor for. */
const LEAST_COMPRESSED_BYTES = 4096;
/** Bytes that shrink less are quicker to read as they are. */
const WORST_RATIO = 0.85;

let library: typeof import("lz4-napi") | undefined;

function lz4(): typeof import("lz4-napi") {
  library ??= createRequire(import.meta.url)("lz4-napi") as typeof import("lz4-napi");
  return library;
}

export function writeBytes(out: ArrayWriter, bytes: Uint8Array): void {
  const compressed = bytes.length < LEAST_COMPRESSED_BYTES ? bytes : lz4().compressSync(bytes as Buffer);
  const written = compressed.length < bytes.length * WORST_RATIO ? compressed : bytes;
  out.add(Int32Array, 2).set([bytes.length, written.length]);
  out.add(Uint8Array, written.length).set(written);
}

/** May be a view of the input. */
export function readBytes(input: ArrayReader): Uint8Array {
  const lengths = input.next(Int32Array, 2);
  const written = input.next(Uint8Array, lengths[1]);
  return lengths[0] === lengths[1] ? written : lz4().uncompressSync(written);
}
