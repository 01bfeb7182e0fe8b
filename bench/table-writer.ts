import { closeSync, openSync, writeFileSync } from "node:fs";

const BUFFER_BYTES = 1 << 20;
const LONGEST_LINE = 1024;
const [LINE_FEED, MINUS, POINT, ZERO, BAR] = Buffer.from("\n-.0|");

/** Writes ASCII fields straight into a buffer, several times faster than joining strings. */
export class TableWriter {
  readonly #file: number;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #at = 0;

  constructor(path: string) {
    this.#file = openSync(path, "w");
  }

  text(value: string, start = 0, end = value.length): this {
    const buffer = this.#buffer;
    let at = this.#at;
    for (let index = start; index < end; index++) buffer[at++] = value.charCodeAt(index);
    buffer[at] = BAR;
    this.#at = at + 1;
    return this;
  }

  /** Text that the next field goes on from. */
  prefix(value: string): this {
    this.text(value).#at--;
    return this;
  }

  int(value: number): this {
    this.#digits(value, BAR);
    return this;
  }

  /** A number with two decimals. */
  hundredths(value: number): this {
    if (value < 0) this.#buffer[this.#at++] = MINUS;
    const amount = Math.abs(value);
    this.#digits(Math.floor(amount / 100), POINT);
    if (amount % 100 < 10) this.#buffer[this.#at++] = ZERO;
    return this.int(amount % 100);
  }

  endRow(): void {
    this.#buffer[this.#at - 1] = LINE_FEED;
    if (this.#at > BUFFER_BYTES - LONGEST_LINE) this.#flush();
  }

  close(): void {
    this.#flush();
    closeSync(this.#file);
  }

  #digits(value: number, following: number): void {
    let end = this.#at + 1;
    for (let power = 10; power <= value; power *= 10) end++;
    for (let at = end - 1, rest = value >>> 0; at >= this.#at; at--, rest = (rest / 10) >>> 0) {
      this.#buffer[at] = ZERO + (rest % 10);
    }
    this.#buffer[end] = following;
    this.#at = end + 1;
  }

  #flush(): void {
    writeFileSync(this.#file, this.#buffer.subarray(0, this.#at));
    this.#at = 0;
  }
}
