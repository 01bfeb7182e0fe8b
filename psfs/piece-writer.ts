import {
  type ByteSink,
  FileSink,
  fileSource,
  MemorySink,
  memorySource,
  mergeStatistics as mergeTwo,
  Segment,
  SegmentWriter,
  type Statistics,
  threadPool,
  writeValue,
} from "../core/host.ts";
import {
  ABSENT_VECTOR,
  Batch,
  type Context,
  fieldsOf,
  type Schema,
  type Stream,
  Table,
  type Type,
} from "../core/index.ts";
import { crypto } from "./crypto.ts";
import type { PsfsNode } from "./node.ts";
import { MASTER, type Piece } from "./piece.ts";
import { RowDigest } from "./row-digest.ts";

export type { Statistics };

export interface WriteOptions {
  /** The attributes to write, the others being left absent. Default: all. */
  readonly attributes?: readonly string[] | undefined;
  readonly statistics?: boolean | undefined;
  readonly durable?: boolean;
  /** A piece of at most this many bytes also carries them as its `content`. */
  readonly carried?: number;
  /** Then it needs no file. */
  readonly fileless?: boolean;
}

export interface Written {
  readonly piece: Piece;
  /** Equal digests mean equal content. */
  readonly digest: string;
  readonly statistics: Statistics | undefined;
}

class PieceSink implements ByteSink {
  readonly id: string;
  #memory: MemorySink | undefined = new MemorySink();
  #file: FileSink | undefined;

  constructor(
    private readonly self: PsfsNode,
    private readonly options: WriteOptions,
  ) {
    this.id = self.newId();
  }

  write(bytes: Uint8Array): void {
    if (this.#memory && this.#memory.size + bytes.length > (this.options.carried ?? 0)) {
      this.#openFile(this.#memory.bytes());
      this.#memory = undefined;
    }
    (this.#memory ?? this.#file)?.write(bytes);
  }

  finish(rows: number): Piece {
    const content = this.#memory?.bytes();
    if (content && !this.options.fileless) this.#openFile(content);
    if (this.options.durable) this.#file?.sync();
    this.#file?.close();
    const nodes = this.#file ? [this.self.number] : [];
    return { id: this.id, nodes, rows, bytes: this.#file?.size ?? content?.length ?? 0, content };
  }

  discard(): void {
    this.#file?.close();
    if (this.#file) this.self.discard(this.id);
  }

  #openFile(start: Uint8Array): void {
    this.#file = new FileSink(this.self.pathOf(this.id));
    this.#file.write(start);
  }
}

/** Writes tuples as a new piece of this node. */
export class PieceWriter {
  readonly #sink: PieceSink;
  readonly #segment: SegmentWriter;
  readonly #isWritten: readonly boolean[];
  readonly #rowDigest: RowDigest | undefined;
  #onWrite: ((bytes: Uint8Array) => void) | undefined;

  constructor(
    private readonly self: PsfsNode,
    private readonly schema: Schema,
    private readonly options: WriteOptions = {},
  ) {
    this.#sink = new PieceSink(self, options);
    const write = (bytes: Uint8Array) => {
      this.#onWrite?.(bytes);
      this.#sink.write(bytes);
    };
    // Statistics are wanted of rows that may be kept. All others are read once, and quicker if plain.
    const { statistics = false } = options;
    this.#segment = new SegmentWriter(schema, { write }, { statistics, compressed: statistics, bounds: false });
    this.#isWritten = schema.names.map((name) => options.attributes?.includes(name) ?? true);
    const mayBeCutOtherwise = self.number !== MASTER && self.context.use(threadPool).size > 1;
    this.#rowDigest = mayBeCutOtherwise && RowDigest.suits(schema, this.#isWritten) ? new RowDigest() : undefined;
  }

  get bufferedBytes(): number {
    return this.#segment.pendingBytes;
  }

  write({ length, vectors }: Batch): void {
    const written = new Batch(
      length,
      vectors.map((vector, i) => (this.#isWritten[i] ? vector : ABSENT_VECTOR)),
    );
    this.#rowDigest?.add(written);
    this.#segment.write(written);
  }

  flush(): void {
    this.#segment.flush();
  }

  finish(): Written {
    this.flush();
    // What is left to write is the header, which holds the checksum of every block.
    const hash = crypto().createHash("sha1");
    this.#onWrite = (bytes) => hash.update(bytes);
    this.#segment.finish();
    const piece = this.#sink.finish(this.#segment.rowCount);
    return {
      piece,
      digest: this.#rowDigest?.finish() ?? hash.digest("base64"),
      statistics: this.options.statistics ? this.#statisticsOf(piece) : undefined,
    };
  }

  discard(): void {
    this.#sink.discard();
  }

  #statisticsOf({ id, content }: Piece): Statistics {
    if (content) return Segment.open(memorySource(content, id), this.schema).statistics();
    const source = fileSource(this.self.pathOf(id));
    try {
      return Segment.open(source, this.schema).statistics();
    } finally {
      source.close();
    }
  }
}

export function writeStream(self: PsfsNode, schema: Schema, stream: Stream, options?: WriteOptions): Written {
  const writer = new PieceWriter(self, schema, options);
  try {
    for (const batch of stream) {
      self.context.checkCancelled();
      writer.write(batch);
    }
    return writer.finish();
  } catch (error) {
    writer.discard();
    throw error;
  }
}

export function isStorable(type: Type, { registry }: Context): boolean {
  if (fieldsOf(type) || registry.dataType(type)) return true;
  const name = typeof type === "string" ? type : (type[0] as string);
  return name !== "flist" && registry.typeConstructor(name)?.persistence !== undefined;
}

export function writeValuePiece(self: PsfsNode, type: Type, value: unknown, options: WriteOptions = {}): Written {
  const sink = new PieceSink(self, options);
  try {
    writeValue(sink, type, value, self.context);
    const table = value instanceof Table ? value : undefined;
    const piece = sink.finish(table?.rowCount ?? 1);
    // Relations and indexes have identities, so one that is made again is never the same.
    return { piece, digest: piece.id, statistics: options.statistics ? table?.statistics() : undefined };
  } catch (error) {
    sink.discard();
    throw error;
  }
}

/** Of all the pieces together, with the orders that hold within each; undefined unless each has its own. */
export function mergeStatistics(parts: readonly (Statistics | undefined)[]): Statistics | undefined {
  if (parts.length === 0 || parts.includes(undefined)) return undefined;
  const { rows, attributes } = (parts as Statistics[]).reduce((all, part) => mergeTwo(all, part));
  return {
    rows,
    attributes: attributes.map((attribute, at) => {
      const inEach = (order: "ascending" | "strictly") => parts.every((part) => part?.attributes[at][order]);
      return { ...attribute, ascending: inEach("ascending"), strictly: inEach("strictly") };
    }),
  };
}
