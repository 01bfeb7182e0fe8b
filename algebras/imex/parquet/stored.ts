// Values as a page stores them, before the schema gives them a meaning.

/** Byte strings: number i lies from `offsets[i]` up to `offsets[i + 1]`. */
export class ByteValues {
  constructor(
    readonly bytes: Buffer,
    readonly offsets: Int32Array,
  ) {}

  get length(): number {
    return this.offsets.length - 1;
  }

  get byteLength(): number {
    return this.bytes.length + this.offsets.byteLength;
  }

  at(index: number): Buffer {
    return this.bytes.subarray(this.offsets[index], this.offsets[index + 1]);
  }

  subarray(start: number, end: number): ByteValues {
    return new ByteValues(this.bytes, this.offsets.subarray(start, end + 1));
  }
}

/** Booleans are ints. Unsigned ints have the bits of signed ones. */
export type Stored = Int32Array | BigInt64Array | Float32Array | Float64Array | ByteValues;
export type StoredValue = number | bigint | Buffer;

/** The low and high half of each number. */
export const wordsOf = (values: BigInt64Array): Int32Array =>
  new Int32Array(values.buffer, values.byteOffset, 2 * values.length);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
