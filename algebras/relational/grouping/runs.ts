import {
  type Attribute,
  type Batch,
  compareValues,
  type NumberColumn,
  Tuple,
  type Vector,
} from "../../../core/index.ts";
import { Scratch } from "../hashing/arrays.ts";

/** Finds where runs of equal keys begin, across the batches of one stream. */
export class RunFinder {
  readonly #marks = new Scratch();
  readonly #starts = new Scratch();
  #last: Tuple | undefined;

  constructor(private readonly keys: readonly Attribute[]) {}

  /** The rows that differ from the one before them. Good until the next call. */
  startsIn(batch: Batch): Int32Array {
    const { length } = batch;
    const marks = this.#marks.take(length).fill(0, 0, length);
    const last = this.#last;
    if (!last) marks[0] = 1;
    for (const { dataType, index } of this.keys) {
      const vector = batch.vectors[index];
      if (last && compareValues(dataType, last.get(index), vector.get(0)) !== 0) marks[0] = 1;
      const { source } = vector;
      if (source.kind === "number" && !source.valid) markNumbers(source.data, vector.rows, length, marks);
      else markValues(vector, length, marks, (a, b) => compareValues(dataType, a, b) !== 0);
    }
    this.#last = new Tuple(batch, length - 1);

    const starts = this.#starts.take(length + 1);
    let count = 0;
    for (let row = 0; row < length; row++) {
      starts[count] = row;
      count += marks[row];
    }
    return starts.subarray(0, count);
  }
}

function markNumbers(
  data: NumberColumn["data"],
  rows: Int32Array | undefined,
  length: number,
  marks: Int32Array,
): void {
  let before = data[rows ? rows[0] : 0];
  for (let row = 1; row < length; row++) {
    const value = data[rows ? rows[row] : row];
    if (!Number.isNaN(value) || !Number.isNaN(before)) marks[row] |= +(value !== before);
    before = value;
  }
}

function markValues(
  vector: Vector,
  length: number,
  marks: Int32Array,
  differ: (a: unknown, b: unknown) => boolean,
): void {
  const { source, rows } = vector;
  const codes = source.kind === "string" && !source.valid ? source.codes : undefined;
  for (let row = 1; row < length; row++) {
    if (marks[row] === 1) continue;
    const previous = rows ? rows[row - 1] : row - 1;
    const current = rows ? rows[row] : row;
    if (previous === current || (codes && codes[previous] === codes[current])) continue;
    const a = source.get(previous);
    const b = source.get(current);
    if (a !== b && differ(a, b)) marks[row] = 1;
  }
}
