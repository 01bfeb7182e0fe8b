import { viewOf } from "./stored.ts";

/** Reads a page from front to back, and never past its end. */
export class Cursor {
  at = 0;

  readonly view: DataView;

  constructor(readonly bytes: Buffer) {
    this.view = viewOf(bytes);
  }

  get left(): number {
    return this.bytes.length - this.at;
  }

  /** Gives the position of the bytes that it passes. */
  skip(length: number): number {
    if (!(length >= 0 && length <= this.left)) throw new Error("a page ends before its values do");
    this.at += length;
    return this.at - length;
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  byte(): number {
    return this.bytes[this.skip(1)];
  }

  uint32(): number {
    return this.bytes.readUInt32LE(this.skip(4));
  }

  /** Seven bits to a byte, the lowest first. */
  varint(): number {
    let value = 0;
    for (let factor = 1; factor <= 2 ** 28; factor *= 128) {
      const byte = this.byte();
      value += (byte & 127) * factor;
      if (byte < 128) return value;
    }
    throw new Error("a count is too large");
  }

  /** A varint of up to 64 bits whose lowest bit is the sign, as its low and high 32 bits. */
  zigzag(): [low: number, high: number] {
    let folded = 0n;
    for (let shift = 0n, byte = 128; byte >= 128; shift += 7n) {
      if (shift > 63n) throw new Error("a number is too large");
      byte = this.byte();
      folded |= BigInt(byte & 127) << shift;
    }
    const value = (folded >> 1n) ^ -(folded & 1n);
    return [Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n))];
  }
}
