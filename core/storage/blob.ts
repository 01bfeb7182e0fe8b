import type { BlockCache, CacheArea, ColumnArea } from "./block-cache.ts";
import { FileSink, FileSource } from "./bytes/files.ts";
import { type ByteSink, type ByteSource, checksumOf, MemorySink, memorySource, readVerified } from "./bytes/source.ts";
import { type Format, readHeader, writeHeader } from "./bytes/trailer.ts";

/** Up to this size a blob has no file: it lies in memory, and in the catalog once it is committed. */
export const SMALL_BLOB_BYTES = 64 << 10;

const CONTENT: Format = { name: "blob", magic: "TZBL", version: 1 };

/** Immutable bytes that stored values are made of and share. They last as long as a committed value refers to them. */
export class StoredBlob implements ByteSource {
  readonly #areas: CacheArea<unknown>[] = [];
  readonly #views = new Map<unknown, unknown>();

  constructor(
    readonly id: string,
    /** @internal A commit may move the bytes. */
    public source: ByteSource,
    private readonly cache: BlockCache,
  ) {}

  get name(): string {
    return this.source.name;
  }

  get size(): number {
    return this.source.size;
  }

  /** Unchecked; see `verified`. */
  read(offset: number, length: number): Uint8Array {
    return this.source.read(offset, length);
  }

  /** A part whose checksum `BlobWriter.append` gave. Typed arrays can be laid over it. */
  verified({ offset, length, checksum }: Extent): Uint8Array {
    return readVerified(this, offset, length, checksum);
  }

  /** The bytes that were given to `Store.blob`. Typed arrays can be laid over them. */
  content(): Uint8Array {
    return this.verified(readHeader(this, CONTENT) as Extent);
  }

  /** Something made from the bytes, once for all values that share them. */
  view<T>(key: unknown, make: () => T): T {
    if (!this.#views.has(key)) this.#views.set(key, make());
    return this.#views.get(key) as T;
  }

  /** Room in the block cache, which is given back when the blob goes. */
  cacheArea<T>(): CacheArea<T> {
    const area = this.cache.area<T>();
    this.#areas.push(area);
    return area;
  }

  /** @internal Where the columns of a segment are cached. */
  get columns(): ColumnArea {
    return this.cache.columns(this.id);
  }

  /** Gives back its room in the cache. */
  release(): void {
    this.cache.forget(this.id);
    for (const area of this.#areas) area.clear();
    if (this.source instanceof FileSource) this.source.close();
  }
}

/** A value as it is kept. It never changes. */
export interface Saved {
  /** Numbers, strings, arrays, plain objects and typed arrays. Written whole by every commit that changes the value. */
  readonly data: unknown;
  /** Written only once, however many values and commits refer to them. */
  readonly blobs?: readonly StoredBlob[];
}

/** Where new blobs come from. */
export interface BlobStore {
  readonly memory: { readonly limit: number };
  blobWriter(): BlobWriter;
}

export interface Extent {
  readonly offset: number;
  readonly length: number;
  readonly checksum: number;
}

/** Collects bytes in memory, and moves on to a file once they are many. */
export class BlobWriter implements ByteSink {
  #sink: MemorySink | FileSink = new MemorySink();
  #blob: StoredBlob | undefined;

  /** @internal */
  constructor(
    private readonly id: string,
    private readonly cache: BlockCache,
    private readonly newFile: () => string,
  ) {}

  get size(): number {
    return this.#sink.size;
  }

  write(bytes: Uint8Array): void {
    const sink = this.#sink;
    if (sink instanceof MemorySink && sink.size + bytes.length > SMALL_BLOB_BYTES) {
      this.#sink = new FileSink(this.newFile());
      this.#sink.write(sink.bytes());
    }
    this.#sink.write(bytes);
  }

  append(bytes: Uint8Array): Extent {
    const offset = this.size;
    this.write(bytes);
    return { offset, length: bytes.length, checksum: checksumOf(bytes) };
  }

  /** The bytes written so far. */
  finish(): StoredBlob {
    const sink = this.#sink;
    if (sink instanceof FileSink) sink.close();
    const source = sink instanceof FileSink ? new FileSource(sink.path) : memorySource(sink.bytes(), `blob ${this.id}`);
    this.#blob = new StoredBlob(this.id, source, this.cache);
    return this.#blob;
  }

  /** @internal */
  finishWith(content: Uint8Array): StoredBlob {
    writeHeader(this, CONTENT, this.append(content));
    return this.finish();
  }

  /** @internal */
  abandon(): void {
    if (this.#sink instanceof FileSink) this.#sink.close();
    this.#blob?.release();
  }
}

/** A value as it was at one moment, in memory. */
export interface Held<T> {
  /** Those that it needs. */
  readonly blobs: readonly StoredBlob[];
  copy(): T;
}
