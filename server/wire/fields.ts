import { isUtf8 } from "node:buffer";
import { failure, violation } from "./failures.ts";

export function decodeText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw failure("22021", 'invalid byte sequence for encoding "UTF8"');
}

/** Reads the body of a client's message. */
export class Fields {
  #at = 0;

  constructor(private readonly body: Buffer) {}

  get isAtEnd(): boolean {
    return this.#at === this.body.length;
  }

  bytes(length = this.body.length - this.#at): Buffer {
    return this.body.subarray(this.#skip(length), this.#at);
  }

  letter(): string {
    return String.fromCharCode(this.body[this.#skip(1)]);
  }

  uint16(): number {
    return this.body.readUInt16BE(this.#skip(2));
  }

  int32(): number {
    return this.body.readInt32BE(this.#skip(4));
  }

  cString(): string {
    const end = this.body.indexOf(0, this.#at);
    if (end < 0) throw violation("a string in a message has no end");
    return decodeText(this.body.subarray(this.#skip(end + 1 - this.#at), end));
  }

  /** A count of 16 bits, and so many items. */
  list<T>(item: (index: number) => T): T[] {
    const items: T[] = [];
    for (let count = this.uint16(); items.length < count; ) items.push(item(items.length));
    return items;
  }

  end(): void {
    if (!this.isAtEnd) throw violation("a message is longer than its fields");
  }

  #skip(length: number): number {
    if (length < 0 || this.#at + length > this.body.length) throw violation("a message is shorter than its fields");
    this.#at += length;
    return this.#at - length;
  }
}
