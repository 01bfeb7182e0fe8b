import { compareNumbers, type DataType } from "../../algebra/data-type.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import type { Column, NumberColumn, StringColumn } from "../../columns/column.ts";
import { compareStrings } from "../../columns/dictionary.ts";
import { gather, rowRange } from "../../columns/gather.ts";
import type { Schema } from "../../types/schema.ts";
import { addSketch, addToSketch, countInSketch, mergeSketches, newSketch } from "./sketch.ts";

type Bound = number | string | undefined;

export interface AttributeStatistics {
  /** Of the defined values, for numbers (bools as 0 and 1) and strings. Strings are cut to 64 bytes. */
  readonly least: Bound;
  readonly most: Bound;
  readonly undefinedCount: number;
  /** All values are defined, and none is less than the one before. False also where that is not known. */
  readonly ascending: boolean;
  /** Where it is `ascending`: no two values are equal. Known only for ints. */
  readonly strictly?: boolean;
  /** For `distinctCount`. */
  readonly sketch: Uint8Array;
}

/** Plain data, so it can be stored and sent. */
export interface Statistics {
  readonly rows: number;
  readonly attributes: readonly AttributeStatistics[];
}

type Summary = Omit<AttributeStatistics, "sketch">;

const MAX_BOUND_BYTES = 64;
const NOTHING: Summary = { least: undefined, most: undefined, undefinedCount: 0, ascending: true, strictly: true };
const UNORDERED: Summary = { ...NOTHING, ascending: false };

/** An estimate of the number of distinct defined values. */
export function distinctCount({ rows, attributes }: Statistics, attribute: number): number {
  const { sketch, undefinedCount } = attributes[attribute];
  return Math.max(0, Math.min(countInSketch(sketch), rows - undefinedCount));
}

const compareBounds = (a: number | string, b: number | string): number =>
  typeof a === "string" ? compareStrings(a, b as string) : compareNumbers(a, b as number);

function mergeSummaries(first: Summary, second: Summary): Summary {
  const undefinedCount = first.undefinedCount + second.undefinedCount;
  const ascending = first.ascending && second.ascending;
  if (first.least === undefined || first.most === undefined) return { ...second, undefinedCount, ascending };
  if (second.least === undefined || second.most === undefined) return { ...first, undefinedCount, ascending };
  return {
    least: compareBounds(first.least, second.least) <= 0 ? first.least : second.least,
    most: compareBounds(first.most, second.most) >= 0 ? first.most : second.most,
    undefinedCount,
    ascending: ascending && compareBounds(first.most, second.least) <= 0,
    strictly: !!first.strictly && !!second.strictly && first.most !== second.least,
  };
}

/** The statistics of the rows of `first` followed by those of `second`. */
export function mergeStatistics(first: Statistics, second: Statistics): Statistics {
  return {
    rows: first.rows + second.rows,
    attributes: first.attributes.map((a, at) => {
      const b = second.attributes[at];
      return { ...mergeSummaries(a, b), sketch: mergeSketches(a.sketch, b.sketch) };
    }),
  };
}

function summarizeInt32(data: Int32Array, sketch: Uint8Array): Summary {
  let least = data[0];
  let most = data[0];
  let descents = 0;
  let ties = 0;
  addToSketch(sketch, data[0]);
  for (let row = 1; row < data.length; row++) {
    const value = data[row];
    if (value < least) least = value;
    if (value > most) most = value;
    descents += +(value < data[row - 1]);
    ties += +(value === data[row - 1]);
    addToSketch(sketch, value);
  }
  return { least, most, undefinedCount: 0, ascending: descents === 0, strictly: ties === 0 };
}

function summarizeFloat64(data: Float64Array, isInt: boolean, sketch: Uint8Array): Summary {
  const words = new Int32Array(data.buffer, data.byteOffset, data.length * 2);
  let least = Infinity;
  let most = -Infinity;
  let inOrder = 0;
  let previous = -Infinity;
  for (let row = 0; row < data.length; row++) {
    const value = data[row];
    if (value < least) least = value;
    if (value > most) most = value;
    inOrder += +(value >= previous);
    previous = value;
    // An int counts the same whether its block is narrow or wide.
    const narrow = isInt && (value | 0) === value;
    addToSketch(sketch, narrow ? value | 0 : Math.imul(words[2 * row], 0x9e3779b1) ^ words[2 * row + 1]);
  }
  return least > most ? UNORDERED : { least, most, undefinedCount: 0, ascending: inOrder === data.length };
}

function summarizeStrings({ codes, dictionary }: StringColumn, sketch: Uint8Array): Summary {
  const { bytes, offsets } = dictionary;
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const compare = (a: number, b: number): number => {
    let x = offsets[a];
    let y = offsets[b];
    for (; x < offsets[a + 1] && y < offsets[b + 1]; x++, y++) if (bytes[x] !== bytes[y]) return bytes[x] - bytes[y];
    return offsets[a + 1] - x - (offsets[b + 1] - y);
  };
  const seen = new Uint8Array(dictionary.size);
  let least = codes[0];
  let most = codes[0];
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (seen[code] === 1) continue;
    seen[code] = 1;
    if (compare(code, least) < 0) least = code;
    else if (compare(code, most) > 0) most = code;
    const end = offsets[code + 1];
    let at = offsets[code];
    let hash = end - at;
    for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ words.getInt32(at, true), 0x9e3779b1);
    for (; at < end; at++) hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) ^ bytes[at];
    addToSketch(sketch, hash);
  }
  const isCut = (code: number): boolean => offsets[code + 1] - offsets[code] > MAX_BOUND_BYTES;
  const bound = (code: number): string =>
    bytes.toString("utf8", offsets[code], Math.min(offsets[code + 1], offsets[code] + MAX_BOUND_BYTES));
  let ascending = !isCut(least) && !isCut(most);
  for (let row = 1; ascending && row < codes.length; row++) {
    ascending = codes[row - 1] === codes[row] || compare(codes[row - 1], codes[row]) <= 0;
  }
  return { least: bound(least), most: bound(most), undefinedCount: 0, ascending };
}

function summarizeDefined(column: NumberColumn | StringColumn, sketch: Uint8Array): Summary {
  if (column.length === 0) return NOTHING;
  if (column.kind === "string") return summarizeStrings(column, sketch);
  const { data, layout } = column;
  return data instanceof Int32Array ? summarizeInt32(data, sketch) : summarizeFloat64(data, layout === "int", sketch);
}

function summarize(column: Column, type: DataType, sketch: Uint8Array): Summary {
  if (column.kind === "absent") return UNORDERED;
  if (column.kind === "object") {
    const { values } = column;
    let undefinedCount = 0;
    for (let row = 0; row < values.length; row++) {
      if (values[row] === undefined) undefinedCount++;
      else if (row === 0 || values[row] !== values[row - 1]) addToSketch(sketch, type.hash(values[row]) | 0);
    }
    return { ...UNORDERED, undefinedCount };
  }
  const { valid } = column;
  if (!valid?.includes(0)) return summarizeDefined(column, sketch);
  const rows = rowRange(0, column.length).filter((row) => valid[row] === 1);
  const summary = summarizeDefined(gather(column, rows) as NumberColumn | StringColumn, sketch);
  return { ...summary, undefinedCount: column.length - rows.length, ascending: false };
}

export class StatisticsCollector {
  readonly #summaries: Summary[];
  readonly #sketches: Uint8Array[];
  rows = 0;

  constructor(private readonly schema: Schema) {
    this.#summaries = schema.attributes.map(() => NOTHING);
    this.#sketches = schema.attributes.map(newSketch);
  }

  add(batch: Batch): void {
    this.rows += batch.length;
    for (const { index, dataType } of this.schema.attributes) {
      const summary = summarize(batch.column(index), dataType, this.#sketches[index]);
      this.#summaries[index] = mergeSummaries(this.#summaries[index], summary);
    }
  }

  /** Adds the rows that another collector has seen. */
  merge({ rows, attributes }: Statistics): void {
    this.rows += rows;
    attributes.forEach((attribute, at) => {
      this.#summaries[at] = mergeSummaries(this.#summaries[at], attribute);
      addSketch(this.#sketches[at], attribute.sketch);
    });
  }

  finish(): Statistics {
    const attributes = this.#summaries.map((summary, at) => ({ ...summary, sketch: this.#sketches[at] }));
    return { rows: this.rows, attributes };
  }
}

export function statisticsOf(schema: Schema, rows: Stream): Statistics {
  const collector = new StatisticsCollector(schema);
  for (const batch of rows) collector.add(batch);
  return collector.finish();
}
