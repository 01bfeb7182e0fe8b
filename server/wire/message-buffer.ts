/** Builds messages of PostgreSQL's protocol: a letter, a length, and fields in network byte order. */
export class MessageBuffer {
  bytes: Buffer;
  at = 0;
  #start = 0;

  constructor(capacity = 256) {
    this.bytes = Buffer.allocUnsafe(capacity);
  }

  /** Makes sure that so many more bytes fit. */
  room(length: number): Buffer {
    if (this.at + length > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(2 * this.bytes.length, this.at + length));
      this.bytes.copy(larger, 0, 0, this.at);
      this.bytes = larger;
    }
    return this.bytes;
  }

  begin(letter: string): this {
    this.room(5)[this.at] = letter.charCodeAt(0);
    this.#start = this.at + 1;
    this.at += 5;
    return this;
  }

  end(): this {
    return this.setInt32(this.#start, this.at - this.#start);
  }

  setInt32(at: number, value: number): this {
    const { bytes } = this;
    bytes[at] = value >> 24;
    bytes[at + 1] = value >> 16;
    bytes[at + 2] = value >> 8;
    bytes[at + 3] = value;
    return this;
  }

  byte(value: number): this {
    this.room(1)[this.at++] = value;
    return this;
  }

  int16(value: number): this {
    return this.byte(value >> 8).byte(value);
  }

  int32(value: number): this {
    this.room(4);
    this.at += 4;
    return this.setInt32(this.at - 4, value);
  }

  /** For a safe integer. */
  int64(value: number): this {
    return this.int32(Math.floor(value / 2 ** 32)).int32(value);
  }

  raw(bytes: Uint8Array): this {
    this.room(bytes.length).set(bytes, this.at);
    this.at += bytes.length;
    return this;
  }

  /** Quicker than `text` for a few characters. */
  ascii(text: string): this {
    const bytes = this.room(text.length);
    for (let i = 0; i < text.length; i++) bytes[this.at + i] = text.charCodeAt(i);
    this.at += text.length;
    return this;
  }

  text(text: string): this {
    this.at += this.room(Buffer.byteLength(text)).write(text, this.at);
    return this;
  }

  /** A zero ends it, so one within is spelt out. */
  cString(text: string): this {
    return this.text(text.replaceAll("\0", "\\0")).byte(0);
  }

  get content(): Buffer {
    return this.bytes.subarray(0, this.at);
  }
}
