import { type ByteSource, fileSource, memorySource, readValue, Segment, type Statistics } from "../core/host.ts";
import {
  ABSENT,
  Batch,
  type Schema,
  type StoredBlob,
  type Stream,
  Table,
  type Type,
  UserError,
  unwrap,
} from "../core/index.ts";
import type { ByteRange } from "./byte-range.ts";
import type { PsfsNode } from "./node.ts";
import type { CopyFault, Piece } from "./piece.ts";
import { copyName, RemoteSource, Unreadable } from "./remote-source.ts";

type Block = Segment["blocks"][number];
export type OpenSource = ByteSource & { close?(): void };

const MOST_BYTES_PER_FETCH = 2 << 20;
const FETCHES_AHEAD = 2;
const PIECES_AHEAD = 3;
const FAULT_OF_COPY = /\bpiece (\S+) on (?:the master|data server (\d+)) is (missing|damaged)/;

/** The copies in the order in which to try them: the nearest first. */
function copiesOf(self: PsfsNode, { nodes }: Piece): number[] {
  return nodes.includes(self.number) ? [self.number, ...nodes.filter((node) => node !== self.number)] : [...nodes];
}

export function openCopy(self: PsfsNode, piece: Piece, node = copiesOf(self, piece)[0] ?? self.number): OpenSource {
  const name = copyName(piece.id, node);
  if (piece.content) return memorySource(piece.content, name);
  if (node !== self.number) return new RemoteSource(self, piece, node);
  const path = self.folder.findPiece(self.owner, piece.id);
  if (path === undefined) throw new Unreadable(piece.id, [{ node, cause: "missing" }]);
  return fileSource(path, name);
}

/** The error as that of a piece, if it is one. A lazy column can raise it anywhere. */
export function asUnreadable(error: unknown): Unreadable | undefined {
  if (error instanceof Unreadable) return error;
  // Of an error in a helper thread only the message arrives.
  const [, id, node = 0, cause] = (error instanceof UserError && FAULT_OF_COPY.exec(error.message)) || [];
  return id ? new Unreadable(id, [{ node: Number(node), cause: cause as CopyFault["cause"] }]) : undefined;
}

/** The tuples of the pieces in order, with the given attributes loaded. Where a copy fails, the next takes over. */
export function* scanPieces(
  self: PsfsNode,
  pieces: readonly Piece[],
  schema: Schema,
  attributes?: readonly string[],
): Stream {
  const ahead = new Map<number, OpenSource>();
  const wanted = schema.names.map((name) => attributes?.includes(name) ?? true);
  try {
    for (const [i, piece] of pieces.entries()) {
      for (let next = i; next < Math.min(pieces.length, i + PIECES_AHEAD + 1); next++) {
        if (!ahead.has(next) && !pieces[next].nodes.includes(self.number))
          ahead.set(next, openCopy(self, pieces[next]));
      }
      const first = ahead.get(i);
      ahead.delete(i);
      yield* scanPiece(self, piece, schema, wanted, first);
    }
  } finally {
    for (const source of ahead.values()) source.close?.();
  }
}

function* scanPiece(
  self: PsfsNode,
  piece: Piece,
  schema: Schema,
  wanted: readonly boolean[],
  first?: OpenSource,
): Stream {
  const faults: CopyFault[] = [];
  let delivered = 0;
  for (const node of piece.content ? [piece.nodes[0]] : copiesOf(self, piece)) {
    let source = faults.length === 0 ? first : undefined;
    try {
      source ??= openCopy(self, piece, node);
      const blocks = Segment.open(source, schema).blocks.slice(delivered);
      for (const block of source instanceof RemoteSource ? fetchedAhead(self, source, blocks, wanted) : blocks) {
        self.context.checkCancelled();
        const batch = Batch.ofColumns(
          block.length,
          wanted.map((isWanted, i) => (isWanted ? block.column(i) : ABSENT)),
        );
        delivered++;
        yield batch;
      }
      return;
    } catch (error) {
      const unreadable = asUnreadable(error);
      if (!unreadable) throw error;
      faults.push(...unreadable.faults);
    } finally {
      source?.close?.();
    }
  }
  throw new Unreadable(piece.id, faults);
}

/** Gives the blocks, having asked for the wanted columns of the next few. */
function* fetchedAhead(self: PsfsNode, source: RemoteSource, blocks: readonly Block[], wanted: readonly boolean[]) {
  const limit = Math.min(MOST_BYTES_PER_FETCH, self.context.memory.limit / 32);
  const groups: Block[][] = [];
  for (let next = 0; next < blocks.length || groups.length > 0; ) {
    while (next < blocks.length && groups.length <= FETCHES_AHEAD) {
      const start = next;
      const ranges: ByteRange[] = [];
      for (let bytes = 0; next < blocks.length && bytes < limit; next++)
        bytes += addRanges(ranges, blocks[next], wanted);
      source.prefetch(ranges);
      groups.push(blocks.slice(start, next));
    }
    yield* groups.shift() as Block[];
  }
}

function addRanges(ranges: ByteRange[], block: Block, wanted: readonly boolean[]): number {
  let bytes = 0;
  for (const [column, isWanted] of wanted.entries()) {
    const { offset, length } = block.extent(column);
    if (!isWanted || length === 0) continue;
    const last = ranges.at(-1);
    if (last && last.offset + last.length === offset)
      ranges[ranges.length - 1] = { ...last, length: last.length + length };
    else ranges.push({ offset, length });
    bytes += length;
  }
  return bytes;
}

/** Opens one copy of a piece for `use`, whose result must not go on reading it. */
export function withPiece<T>(self: PsfsNode, piece: Piece, type: Type, use: (content: unknown) => T): T {
  const element = unwrap(type, "stream");
  const source = openCopy(self, piece);
  const blobs: StoredBlob[] = [];
  try {
    const { context } = self;
    if (element) return use(Table.ofSegment(Segment.open(source, context.registry.schemaOf(element))));
    return use(readValue(source, type, context, blobs));
  } catch (error) {
    throw asUnreadable(error) ?? error;
  } finally {
    for (const blob of blobs) blob.release();
    source.close?.();
  }
}

export function inspectPiece(self: PsfsNode, piece: Piece, type: Type): { rows: number; statistics?: Statistics } {
  return withPiece(self, piece, type, (content) =>
    content instanceof Table ? { rows: content.rowCount, statistics: content.statistics() } : { rows: 1 },
  );
}
