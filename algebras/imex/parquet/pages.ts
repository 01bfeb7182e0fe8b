import { crc32 } from "node:zlib";
import type { ColumnMetaData, Encoding, RowGroup } from "hyparquet";
import { checkCancelled, type Reservation } from "../../../core/index.ts";
import { decompress } from "./compression.ts";
import { Cursor } from "./cursor.ts";
import { MAX_PAGE_BYTES, readRuns, readValues } from "./encodings.ts";
import type { ParquetFile } from "./file.ts";
import { hyparquet } from "./libraries.ts";
import type { Field } from "./schema.ts";
import { type Stored, viewOf } from "./stored.ts";

const MAX_PAGE_VALUES = 1 << 27;
/** Headers are short, unless they hold long statistics. */
const HEADER_BYTES = [1 << 10, 1 << 16, 1 << 24];

type Header = ReturnType<ReturnType<typeof hyparquet>["parquetHeader"]>;

export interface Page {
  /** Its entries: values and nulls. */
  readonly count: number;
  /** The levels of each entry, unless the leaf's own are 0. One with the leaf's definition level has a value. */
  readonly repetitions: Uint8Array | undefined;
  readonly definitions: Uint8Array | undefined;
  /** With `codes`, this is the chunk's dictionary, and they pick the values from it. */
  readonly values: Stored;
  readonly codes: Int32Array | undefined;
}

/** The data pages of one leaf in one row group, read from the file one at a time. */
export class Pages {
  readonly #chunk: ColumnMetaData;
  readonly #memory: Reservation;
  #position: number;
  #entriesLeft: number;
  #dictionary: Stored | undefined;

  /** With `isFlat`, a page without nulls comes without levels. */
  constructor(
    private readonly file: ParquetFile,
    group: RowGroup,
    private readonly leaf: Field,
    private readonly isFlat = false,
  ) {
    this.#memory = file.reserve();
    this.#chunk = file.chunkOf(group, leaf);
    // Writers put 0 for the offset of a page that is not there.
    const offsets = [this.#chunk.dictionary_page_offset, this.#chunk.data_page_offset].map(Number);
    this.#position = Math.min(...offsets.filter((offset) => offset > 0));
    this.#entriesLeft = Number(this.#chunk.num_values);
  }

  get hasMore(): boolean {
    return this.#entriesLeft > 0;
  }

  /** It has at least one entry. */
  next(): Page {
    while (this.hasMore) {
      checkCancelled();
      const header = this.#header();
      const page = this.#decode(header, this.#body(header));
      if (!page?.count) continue;
      this.#entriesLeft -= page.count;
      this.#count(page);
      return page;
    }
    throw new Error("it has too few values");
  }

  /** A page cannot be spilled, but the cache and other operators make room for it. */
  #count({ values, codes, definitions, repetitions }: Page): void {
    const held = [...new Set([values, this.#dictionary]), codes, definitions, repetitions];
    this.release();
    this.#memory.grow(held.reduce((sum, part) => sum + (part?.byteLength ?? 0), 0));
  }

  release(): void {
    this.#memory.release();
  }

  #definitions(bytes: Buffer, count: number): Uint8Array | undefined {
    const { definition } = this.leaf;
    if (this.isFlat && definition === 1 && count > 0) {
      const cursor = new Cursor(bytes);
      if (cursor.varint() === 2 * count && cursor.byte() === 1) return undefined;
    }
    return readLevels(bytes, definition, count);
  }

  #header(): Header {
    for (let attempt = 0; ; attempt++) {
      const left = this.file.size - this.#position;
      const reader = {
        view: viewOf(this.file.bytes(this.#position, Math.min(HEADER_BYTES[attempt], left))),
        offset: 0,
      };
      try {
        const header = hyparquet().parquetHeader(reader);
        this.#position += reader.offset;
        return header;
      } catch (error) {
        if (HEADER_BYTES[attempt] >= left || attempt === HEADER_BYTES.length - 1) throw error;
      }
    }
  }

  #body({ compressed_page_size: stored, uncompressed_page_size: size, crc }: Header): Buffer {
    if (![stored, size].every((bytes) => Number.isInteger(bytes) && bytes >= 0 && bytes <= MAX_PAGE_BYTES)) {
      throw new Error(`a page has no size, or more than ${MAX_PAGE_BYTES >> 30} GiB`);
    }
    const body = this.file.bytes(this.#position, stored);
    if (crc !== undefined && crc32(body) !== crc >>> 0) {
      throw new Error(`the page at byte ${this.#position} does not match its checksum`);
    }
    this.#position += stored;
    return body;
  }

  #decode(header: Header, body: Buffer): Page | undefined {
    const { type, uncompressed_page_size: size } = header;
    const { dictionary_page_header: dictionary, data_page_header: first, data_page_header_v2: second } = header;
    const { codec } = this.#chunk;
    const { element, repetition, definition } = this.leaf;
    if (type === "INDEX_PAGE") return undefined;
    if (type === "DICTIONARY_PAGE" && dictionary) {
      const count = checkedCount(dictionary.num_values, 8 * size + 1);
      this.#dictionary = readValues(new Cursor(decompress(body, size, codec)), count, "PLAIN", element);
      return undefined;
    }
    if (type === "DATA_PAGE" && first) {
      const count = checkedCount(first.num_values, this.#entriesLeft);
      if (count === 0) return undefined;
      const cursor = new Cursor(decompress(body, size, codec));
      const levels = (highest: number, encoding: Encoding) => {
        if (highest > 0 && encoding !== "RLE") throw new Error(`its levels have the encoding ${encoding}`);
        return cursor.take(highest > 0 ? cursor.uint32() : 0);
      };
      const repetitions = readLevels(levels(repetition, first.repetition_level_encoding), repetition, count);
      const definitions = this.#definitions(levels(definition, first.definition_level_encoding), count);
      return this.#page(count, repetitions, definitions, cursor, first.encoding);
    }
    if (type === "DATA_PAGE_V2" && second) {
      const count = checkedCount(second.num_values, this.#entriesLeft);
      const cursor = new Cursor(body);
      const repetitions = readLevels(cursor.take(second.repetition_levels_byte_length), repetition, count);
      const definitions = this.#definitions(cursor.take(second.definition_levels_byte_length), count);
      const rest = body.subarray(cursor.at);
      const values = second.is_compressed && rest.length > 0 ? decompress(rest, size - cursor.at, codec) : rest;
      return this.#page(count, repetitions, definitions, new Cursor(values), second.encoding);
    }
    throw new Error("a page is of no known kind");
  }

  #page(
    count: number,
    repetitions: Page["repetitions"],
    definitions: Page["definitions"],
    cursor: Cursor,
    encoding: Encoding,
  ): Page {
    const defined = definitions ? occurrences(definitions, this.leaf.definition) : count;
    if (defined === 0 || !encoding?.endsWith("_DICTIONARY")) {
      const values = readValues(cursor, defined, encoding, this.leaf.element);
      return { count, repetitions, definitions, values, codes: undefined };
    }
    const values = this.#dictionary;
    if (!values) throw new Error("its dictionary is missing");
    const width = cursor.byte();
    const codes = width === 0 ? new Int32Array(defined) : readRuns(cursor, width, new Int32Array(defined));
    if (2 ** width > values.length && !areBelow(codes, values.length))
      throw new Error("a value is not in its dictionary");
    return { count, repetitions, definitions, values, codes };
  }
}

function areBelow(codes: Int32Array, limit: number): boolean {
  let signs = 0;
  for (let i = 0; i < codes.length; i++) signs |= codes[i] | (limit - 1 - codes[i]);
  return signs >= 0;
}

function checkedCount(count: number, most: number): number {
  if (!Number.isInteger(count) || count < 0 || count > most) throw new Error("a page has too many values");
  if (count > MAX_PAGE_VALUES) throw new Error(`a page has more than ${MAX_PAGE_VALUES} values`);
  return count;
}

function readLevels(bytes: Buffer, highest: number, count: number): Uint8Array | undefined {
  if (highest === 0) return undefined;
  const levels = readRuns(new Cursor(bytes), 32 - Math.clz32(highest), new Uint8Array(count));
  if (highest > 1 && levels.some((level) => level > highest)) throw new Error("a level is deeper than its schema");
  return levels;
}

export function occurrences(levels: Uint8Array, level: number): number {
  let count = 0;
  for (let i = 0; i < levels.length; i++) if (levels[i] === level) count++;
  return count;
}
