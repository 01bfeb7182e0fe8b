// Cuts text files into stretches of lines, and counts those, so that any thread can read one and name its lines.
import { statSync } from "node:fs";
import {
  BATCH_ROWS,
  Batch,
  type Context,
  NumberColumn,
  partReader,
  type StreamPart,
  userFile,
} from "../../../core/index.ts";
import { type ByteRange, CHUNK_BYTES, isGzip, LINE_FEED, type Stretch, strictDecoder, wholeFile } from "./chunks.ts";
import { changedMeanwhile, InputFile } from "./files.ts";

/** The cuts depend on the file alone, so that nothing that is found in it depends on the number of threads. */
const STRETCH_BYTES = 256 * BATCH_ROWS;
/** Before lines are counted. */
const USUAL_LINE_BYTES = 64;
const SEARCHED_BYTES = 1 << 20;

/** What a format knows of where its records start. `R` is plain data. */
export interface Cutting<R> {
  /** Where the records start, judging by the file's first bytes. Undefined if it cannot be cut. */
  start(head: Buffer, rules: R): number | undefined;
  /** The first place in some bytes at which a record may start; -1 if they have none. */
  cutIn(bytes: Buffer): number;
  /**
   * Follows the bytes between two such places, which may begin within a record. Gives the place at which the first record
   * starts (-1 if none does), and whether they end within one. Default: a record does start at each such place.
   */
  follow?(bytes: Buffer, isWithin: boolean, rules: R): readonly [first: number, endsWithin: boolean];
}

/** Four bytes at a time. The bytes start at the start of their buffer. */
function linesIn(bytes: Buffer): number {
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    const differences = words[at] ^ 0x0a0a0a0a;
    const found = ~(((differences & 0x7f7f7f7f) + 0x7f7f7f7f) | differences) & 0x80808080;
    count = (count + (Math.imul(found >>> 7, 0x01010101) >>> 24)) | 0;
  }
  for (let at = 4 * words.length; at < bytes.length; at++) if (bytes[at] === LINE_FEED) count++;
  return count;
}

/** What it gives starts its buffer, has room for a word behind it, and lasts until the next call. */
export function rangeReader(): (path: string, range: ByteRange) => Buffer {
  let buffer = Buffer.alloc(0);
  return (path, { start, end, identity }) => {
    if (buffer.length < end - start + 8) buffer = Buffer.allocUnsafeSlow(end - start + CHUNK_BYTES);
    const file = new InputFile(path, identity);
    try {
      const bytes = file.read(buffer.subarray(0, end - start), start);
      if (bytes.length < end - start) throw changedMeanwhile(path);
      return bytes;
    } finally {
      file.close();
    }
  };
}

/** From the first record to the end of the file; none if it cannot be cut, as where its lines are very long. */
function rangesIn<R>(path: string, cutting: Cutting<R>, rules: R): ByteRange[] {
  const file = new InputFile(path);
  try {
    const { size, identity } = file;
    const buffer = Buffer.allocUnsafe(SEARCHED_BYTES);
    const head = file.read(buffer.subarray(0, CHUNK_BYTES), 0);
    const ranges: ByteRange[] = [];
    for (let start = isGzip(head) ? undefined : cutting.start(head, rules); start !== undefined && start < size; ) {
      const from: number = start + STRETCH_BYTES;
      let cut = cutting.cutIn(file.read(buffer.subarray(0, 4096), from));
      if (cut < 0) cut = cutting.cutIn(file.read(buffer, from));
      if (cut < 0 && from + SEARCHED_BYTES < size) return [];
      const end = cut < 0 ? size : Math.min(from + cut, size);
      ranges.push({ start, end, identity });
      start = end;
    }
    return ranges;
  } finally {
    file.close();
  }
}

/** 0 for what is no regular file. Reading reports any fault. */
function sizeOf(path: string): number {
  try {
    const status = statSync(userFile(path));
    return status.isFile() ? status.size : 0;
  } catch {
    return 0;
  }
}

/** Gives the function that cuts a file of some format. */
export function fileCutter<R>(name: string, cutting: Cutting<R>) {
  // Each range is taken to start with a record, as nearly all do.
  const survey = partReader<[string, R], ByteRange & StreamPart>(`${name}.survey`, ([path, rules]) => {
    const read = rangeReader();
    return function* (range) {
      const bytes = read(path, range);
      const found = Int32Array.of(linesIn(bytes), Number(cutting.follow?.(bytes, false, rules)[1] ?? false));
      yield Batch.ofColumns(2, [new NumberColumn("int", found)]);
    };
  });
  return (path: string, rules: R, context: Context): Stretch[] => {
    const size = sizeOf(path);
    const mayCut = size > STRETCH_BYTES && strictDecoder(context.encoding).encoding === "utf-8";
    const ranges = mayCut ? rangesIn(path, cutting, rules) : [];
    if (ranges.length < 2) return [wholeFile(path, size / USUAL_LINE_BYTES)];
    const [read, { identity }] = [rangeReader(), ranges[0]];
    const starts = [{ start: 0, line: 1 }];
    let line = 1 + linesIn(read(path, { start: 0, end: ranges[0].start, identity }));
    let [at, isWithin] = [0, false];
    const parts = ranges.map((range) => ({ ...range, rows: STRETCH_BYTES / USUAL_LINE_BYTES }));
    for (const batch of survey(context, [path, rules], parts)) {
      context.checkCancelled();
      const range = ranges[at++];
      const [lines, endsWithin] = (batch.column(0) as NumberColumn).data;
      if (isWithin && cutting.follow) {
        const bytes = read(path, range);
        const [first, goesOn] = cutting.follow(bytes, true, rules);
        if (first >= 0) starts.push({ start: range.start + first, line: line + linesIn(bytes.subarray(0, first)) });
        isWithin = goesOn;
      } else {
        if (at > 1) starts.push({ start: range.start, line });
        isWithin = endsWithin === 1;
      }
      line += lines;
    }
    starts.push({ start: ranges[at - 1].end, line });
    return starts.slice(1).map((next, before) => {
      const { start, line } = starts[before];
      return { path, line, rows: next.line - line, range: { start, end: next.start, identity } };
    });
  };
}
