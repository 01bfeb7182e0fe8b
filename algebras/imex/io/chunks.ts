import { isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";
import { type Context, UserError } from "../../../core/index.ts";
import { changedMeanwhile, InputFile } from "./files.ts";
import { library } from "./library.ts";

/** A file's bytes, piece by piece. A piece may be overwritten once the next one is asked for. */
export type Chunks = Generator<Buffer, void>;

/** Whole records of a text file. */
export interface Stretch {
  readonly path: string;
  /** The number of its first line. */
  readonly line: number;
  /** About how many records it has. */
  readonly rows: number;
  /** Missing for all of a file, which may then be gzipped, a pipe or in any encoding. */
  readonly range?: ByteRange;
}

export interface ByteRange {
  readonly start: number;
  readonly end: number;
  /** That of the InputFile. */
  readonly identity: string;
}

export const wholeFile = (path: string, rows = 1): Stretch => ({ path, line: 1, rows });

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;
export const byteOrderMarkIn = (head: Buffer): number =>
  head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 3 : 0;

export const CHUNK_BYTES = 1 << 16;
export const LINE_FEED = 10;
export const RETURN = 13;

/** Bytes that do not fit the encoding. Whoever counts the lines adds the place. */
export class BadEncoding extends Error {
  readonly hint = "name the file's encoding with --encoding, such as --encoding windows-1252 or --encoding utf-16le";

  constructor(encoding: string) {
    super(`the bytes are not ${encoding.toUpperCase()} text (see --encoding)`);
  }
}

/** The file's content, unpacked if it is gzipped. */
export function* byteChunks(path: string, context: Context): Chunks {
  const file = new InputFile(path);
  const label = `reading ${path}`;
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  function* chunksFrom(first: Buffer): Chunks {
    for (let chunk = first, done = 0; chunk.length > 0; chunk = file.read(buffer)) {
      context.checkCancelled();
      if (done < file.size) context.console.progress(label, done, file.size);
      // What the query itself appends to the file is not read.
      if (file.size > 0 && done + chunk.length >= file.size) return yield chunk.subarray(0, file.size - done);
      done += chunk.length;
      yield chunk;
    }
  }
  try {
    const first = file.read(buffer);
    yield* isGzip(first) ? gunzipped(chunksFrom(first), path) : chunksFrom(first);
  } finally {
    file.close();
    context.console.progress(label, file.size, file.size);
  }
}

function* rangeChunks(path: string, { start, end, identity }: ByteRange, context: Context): Chunks {
  const file = new InputFile(path, identity);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let at = start; at < end; at += CHUNK_BYTES) {
      context.checkCancelled();
      const wanted = buffer.subarray(0, Math.min(CHUNK_BYTES, end - at));
      if (file.read(wanted, at).length < wanted.length) throw changedMeanwhile(path);
      yield wanted;
    }
  } finally {
    file.close();
  }
}

/** Node's own zlib streams are asynchronous; minizlib drives the same binding synchronously. */
function* gunzipped(chunks: Chunks, path: string): Chunks {
  const { Gunzip } = library<typeof import("minizlib")>("minizlib");
  const gunzip = new Gunzip({});
  const output: Buffer[] = [];
  let failure: Error | undefined;
  gunzip.on("data", (chunk) => output.push(chunk));
  gunzip.on("error", (error) => (failure ??= error as Error));
  function* drained(): Chunks {
    if (failure) throw new UserError(`${path} is a damaged gzip file (${failure.message})`);
    yield* output.splice(0);
  }
  try {
    for (const chunk of chunks) {
      gunzip.write(chunk);
      yield* drained();
    }
    gunzip.end();
    yield* drained();
  } finally {
    gunzip.close();
  }
}

export function strictDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new UserError(`${encoding} is no known encoding (see --encoding)`, { cause });
  }
}

/** The text as whole UTF-8 characters, without a byte order mark. */
export function* textChunks({ path, range }: Stretch, context: Context): Chunks {
  if (range) return yield* checkedUtf8(rangeChunks(path, range, context), range.start === 0);
  const decoder = strictDecoder(context.encoding);
  const chunks = byteChunks(path, context);
  yield* decoder.encoding === "utf-8" ? checkedUtf8(chunks, true) : transcoded(chunks, decoder);
}

function* transcoded(chunks: Chunks, decoder: TextDecoder): Chunks {
  const decode = (chunk?: Buffer): Buffer => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw new BadEncoding(decoder.encoding);
    }
  };
  for (const chunk of chunks) yield decode(chunk);
  yield decode();
}

/** Checking is many times cheaper than decoding. The lines before a bad one are still delivered. */
function* checkedUtf8(chunks: Chunks, startsFile: boolean): Chunks {
  let held = Buffer.alloc(0);
  let atStart = startsFile;
  for (const chunk of chunks) {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    const end = endOfWholeCharacters(bytes);
    const whole = bytes.subarray(atStart ? byteOrderMarkIn(bytes) : 0, end);
    held = Buffer.from(bytes.subarray(end));
    atStart &&= end === 0;
    if (!isUtf8(whole)) {
      yield whole.subarray(0, startOfBadLine(whole));
      throw new BadEncoding("utf-8");
    }
    yield whole;
  }
  if (held.length > 0) throw new BadEncoding("utf-8");
}

function endOfWholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back];
    // A character's first byte has as many leading ones as the character has bytes.
    if (byte >= 0xc0) return Math.clz32(~byte << 24) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

function startOfBadLine(bytes: Buffer): number {
  for (let start = 0; ; ) {
    const next = bytes.indexOf(LINE_FEED, start) + 1;
    if (next === 0 || !isUtf8(bytes.subarray(start, next))) return start;
    start = next;
  }
}
