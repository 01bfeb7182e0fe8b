import {
  type Attribute,
  type Batch,
  columnComparator,
  compareValues,
  type NumberColumn,
  Scratch,
  Tuple,
  type Vector,
} from "../../../core/index.ts";

/** Finds where runs of equal keys begin, across the batches of one stream. */
export class RunFinder {
  readonly #marks = new Scratch();
  readonly #starts = new Scratch();
  #last: Tuple | undefined;

  constructor(private readonly keys: readonly Attribute[]) {}

  /** The rows that differ from the one before them. Good until the next call. */
  startsIn(batch: Batch): Int32Array {
    const { length } = batch;
    const starts = this.#starts.take(length + 1);
    const ints = this.keys.length === 1 ? plainInts(batch.vectors[this.keys[0].index]) : undefined;
    const count = ints
      ? listChanges(ints, this.#last?.get(this.keys[0].index) !== ints[0], starts)
      : listMarked(this.#marksOf(batch), length, starts);
    this.#last = new Tuple(batch, length - 1);
    return starts.subarray(0, count);
  }

  #marksOf(batch: Batch): Int32Array {
    const { length } = batch;
    const marks = this.#marks.take(length).fill(0, 0, length);
    const last = this.#last;
    if (!last) marks[0] = 1;
    for (const { dataType, index } of this.keys) {
      const vector = batch.vectors[index];
      if (last && compareValues(dataType, last.get(index), vector.get(0)) !== 0) marks[0] = 1;
      const { source } = vector;
      if (source.kind === "number" && !source.valid) markNumbers(source.data, vector.rows, length, marks);
      else if (source.kind !== "object") markCompared(vector, length, marks);
      else markValues(vector, length, marks, (a, b) => compareValues(dataType, a, b) !== 0);
    }
    return marks;
  }
}

function plainInts({ source, rows }: Vector): Int32Array | undefined {
  const isPlain = source.kind === "number" && source.layout === "int" && !source.valid && !rows;
  return isPlain && source.data instanceof Int32Array ? source.data : undefined;
}

function listChanges(ints: Int32Array, firstIsNew: boolean, starts: Int32Array): number {
  starts[0] = 0;
  let count = firstIsNew ? 1 : 0;
  let before = ints[0];
  for (let row = 1; row < ints.length; row++) {
    const value = ints[row];
    starts[count] = row;
    count += +(value !== before);
    before = value;
  }
  return count;
}

function listMarked(marks: Int32Array, length: number, starts: Int32Array): number {
  let count = 0;
  for (let row = 0; row < length; row++) {
    starts[count] = row;
    count += marks[row];
  }
  return count;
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

function markCompared({ source, rows }: Vector, length: number, marks: Int32Array): void {
  const compare = columnComparator(source, source);
  for (let row = 1; row < length; row++)
    if (marks[row] === 0 && (rows ? compare(rows[row - 1], rows[row]) : compare(row - 1, row)) !== 0) marks[row] = 1;
}

function markValues(
  vector: Vector,
  length: number,
  marks: Int32Array,
  differ: (a: unknown, b: unknown) => boolean,
): void {
  const { source, rows } = vector;
  for (let row = 1; row < length; row++) {
    if (marks[row] === 1) continue;
    const previous = rows ? rows[row - 1] : row - 1;
    const current = rows ? rows[row] : row;
    if (previous === current) continue;
    const a = source.get(previous);
    const b = source.get(current);
    if (a !== b && differ(a, b)) marks[row] = 1;
  }
}
