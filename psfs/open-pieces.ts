import { existsSync } from "node:fs";
import { FileSource, readValue, Segment } from "../core/host.ts";
import type { Schema, StoredBlob, Type } from "../core/index.ts";
import type { PsfsNode } from "./node.ts";
import type { Piece } from "./piece.ts";
import { type OpenSource, openCopy } from "./piece-reader.ts";

const MOST_OPEN = 4096;

interface Opened {
  readonly source: OpenSource;
  readonly content: unknown;
  /** Of a durable piece. */
  readonly path: string | undefined;
  release(): void;
}

/** Pieces whose columns load lazily through the block cache. Durable ones stay open from task to task. */
export class OpenPieces {
  readonly #opened = new Map<string, Opened>();
  readonly #used = new Set<string>();

  segment(self: PsfsNode, piece: Piece, schema: Schema): Segment {
    return this.#open(self, piece, (source) => {
      const segment = Segment.open(source, schema, self.context.memory);
      return { content: segment, release: () => segment.release() };
    }) as Segment;
  }

  value(self: PsfsNode, piece: Piece, type: Type): unknown {
    return this.#open(self, piece, (source) => {
      const blobs: StoredBlob[] = [];
      const release = () => {
        for (const blob of blobs) blob.release();
      };
      return { content: readValue(source, type, self.context, blobs), release };
    });
  }

  /** Leaves no file open, so that removing one frees its space. */
  endTask(): void {
    for (const id of this.#used) {
      const opened = this.#opened.get(id);
      opened?.source.close?.();
      if (opened?.path === undefined) this.forget(id);
    }
    this.#used.clear();
    for (const id of this.#opened.keys()) {
      if (this.#opened.size <= MOST_OPEN) break;
      this.forget(id);
    }
  }

  forgetRemoved(): void {
    for (const [id, { path }] of this.#opened) if (path !== undefined && !existsSync(path)) this.forget(id);
  }

  forget(id: string): void {
    const opened = this.#opened.get(id);
    this.#opened.delete(id);
    opened?.release();
    opened?.source.close?.();
  }

  #open(self: PsfsNode, piece: Piece, read: (source: OpenSource) => Pick<Opened, "content" | "release">): unknown {
    this.#used.add(piece.id);
    const known = this.#opened.get(piece.id);
    if (known) return known.content;
    const source = openCopy(self, piece);
    try {
      const isKept = source instanceof FileSource && self.folder.isKept(self.owner, piece.id);
      const opened = { ...read(source), source, path: isKept ? source.path : undefined };
      this.#opened.set(piece.id, opened);
      return opened.content;
    } catch (error) {
      source.close?.();
      throw error;
    }
  }
}
