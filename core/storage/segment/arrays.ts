import { aligned } from "../bytes/source.ts";

type Numbers = Uint8Array | Uint16Array | Int32Array | Float64Array;

interface ArrayType<A extends Numbers> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): A;
}

const FIRST_BYTES = 1 << 14;
const MAX_KEPT_BYTES = 8 << 20;

/** Lays typed arrays end to end, each at a multiple of eight bytes, in a buffer that is used over and over. */
export class ArrayWriter {
  #bytes = new Uint8Array(0);
  size = 0;

  reset(): void {
    this.size = 0;
    if (this.#bytes.length > MAX_KEPT_BYTES) this.#bytes = new Uint8Array(0);
  }

  /** Room for an array, to be filled entirely before the next is added. */
  add<A extends Numbers>(type: ArrayType<A>, length: number): A {
    const start = this.size;
    const end = start + length * type.BYTES_PER_ELEMENT;
    this.size = aligned(end);
    if (this.size > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(FIRST_BYTES, this.size, 2 * start));
      larger.set(this.#bytes.subarray(0, start));
      this.#bytes = larger;
    }
    for (let at = end; at < this.size; at++) this.#bytes[at] = 0;
    return new type(this.#bytes.buffer, start, length);
  }

  bytesFrom(start: number): Uint8Array {
    return this.#bytes.subarray(start, this.size);
  }
}

/** Takes back, as views, the arrays that an ArrayWriter laid out. */
export class ArrayReader {
  #at: number;

  constructor(private readonly bytes: Uint8Array) {
    this.#at = bytes.byteOffset;
  }

  next<A extends Numbers>(type: ArrayType<A>, length: number): A {
    const array = new type(this.bytes.buffer as ArrayBuffer, this.#at, length);
    this.#at += aligned(array.byteLength);
    return array;
  }
}
