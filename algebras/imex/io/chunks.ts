import { isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";
import { type Context, UserError } from "../../../core/index.ts";
import { InputFile } from "./files.ts";
import { library } from "./library.ts";

/** A file's bytes, piece by piece. A piece may be overwritten once the next one is asked for. */
export type Chunks = Generator<Buffer, void>;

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
    yield* first[0] === 0x1f && first[1] === 0x8b ? gunzipped(chunksFrom(first), path) : chunksFrom(first);
  } finally {
    file.close();
    context.console.progress(label, file.size, file.size);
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

/** The file's text as whole UTF-8 characters, without a byte order mark. */
export function* textChunks(path: string, context: Context): Chunks {
  const decoder = strictDecoder(context.encoding);
  const chunks = byteChunks(path, context);
  yield* decoder.encoding === "utf-8" ? checkedUtf8(chunks) : transcoded(chunks, decoder);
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
function* checkedUtf8(chunks: Chunks): Chunks {
  let held = Buffer.alloc(0);
  let atStart = true;
  for (const chunk of chunks) {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    const end = endOfWholeCharacters(bytes);
    const marked = atStart && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    const whole = bytes.subarray(marked ? 3 : 0, end);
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
