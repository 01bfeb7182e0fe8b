/** Some records of a text file, split into fields that still lie in the file's bytes. Reused from batch to batch. */
export class Records {
  bytes: Buffer = Buffer.alloc(0);
  /** The same bytes; a whole word can be read at any byte of a field. */
  words: DataView = new DataView(this.bytes.buffer);
  count = 0;
  /** Adds the file to a place, where a warning may be about one of several. */
  locate = (place: string): string => place;
  /** Per record, `width + 1` offsets. A field lies from its own offset up to one byte before the next offset. */
  readonly offsets: Int32Array;
  /** The line on which each record starts. */
  readonly lines: Float64Array;
  /** How many fields each record has. Those past `width` are not kept, nor counted if all are blank. Missing ones are empty. */
  readonly fieldCounts: Int32Array;
  /** For a dialect that is exact, `width` marks per record. */
  quoted: Uint8Array | undefined;

  constructor(
    readonly width: number,
    readonly capacity: number,
  ) {
    this.offsets = new Int32Array(capacity * (width + 1));
    this.lines = new Float64Array(capacity);
    this.fieldCounts = new Int32Array(capacity);
  }

  place(row: number): string {
    return this.locate(`line ${this.lines[row]}`);
  }

  isEmpty(row: number, field: number): boolean {
    const at = row * (this.width + 1) + field;
    return this.offsets[at] === this.offsets[at + 1] - 1;
  }

  wasQuoted(row: number, field: number): boolean {
    return this.quoted?.[row * this.width + field] === 1;
  }

  text(row: number, field: number): string {
    const at = row * (this.width + 1) + field;
    return this.bytes.toString("utf8", this.offsets[at], this.offsets[at + 1] - 1);
  }

  texts(row: number): string[] {
    return Array.from({ length: Math.min(this.width, this.fieldCounts[row]) }, (_, field) => this.text(row, field));
  }

  /** Keeps the records that pass the test. */
  retain(test: (row: number) => boolean): void {
    const stride = this.width + 1;
    let kept = 0;
    for (let row = 0; row < this.count; row++) {
      if (!test(row)) continue;
      if (kept < row) {
        this.offsets.copyWithin(kept * stride, row * stride, (row + 1) * stride);
        this.lines[kept] = this.lines[row];
        this.fieldCounts[kept] = this.fieldCounts[row];
      }
      kept++;
    }
    this.count = kept;
  }
}

/** Thrown by whatever reads the fields of a column. Not an Error, since guessing types must be cheap. */
export class BadField {
  constructor(readonly row: number) {}
}
