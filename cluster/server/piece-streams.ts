// A task's input pieces as a stream that the server's threads can share.

import { groupsOfBatches, roundWithoutIds, SplitStream, threadPool } from "../../core/host.ts";
import { type Schema, type Stream, Table } from "../../core/index.ts";
import type { PsfsNode } from "../../psfs/node.ts";
import type { OpenPieces } from "../../psfs/open-pieces.ts";
import type { Piece } from "../../psfs/piece.ts";
import { scanPieces } from "../../psfs/piece-reader.ts";

/** Stored pieces of this server are read like a relation. Others stream past once, and are set aside if read again. */
export function streamOfPieces(
  self: PsfsNode,
  open: OpenPieces,
  pieces: readonly Piece[],
  schema: Schema,
  attributes: readonly string[] | undefined,
): Stream {
  const { context } = self;
  const hasHelpers = context.use(threadPool).size > 1;
  const isHere = ({ nodes, content }: Piece) => content !== undefined || nodes.includes(self.number);
  const isCached = (piece: Piece) => isHere(piece) && (hasHelpers || self.folder.isKept(self.owner, piece.id));
  if (pieces.every(isCached)) {
    const segments = () => pieces.map((piece) => open.segment(self, piece, schema));
    return new SplitStream(context, () => [roundWithoutIds(Table.ofSegments(schema, segments()), context)]);
  }
  let readings = 0;
  let copy: Table | undefined;
  const fetch = () => scanPieces(self, pieces, schema, attributes);
  return new SplitStream(context, () => {
    if (++readings === 1) return hasHelpers ? groupsOfBatches(fetch(), context) : [{ input: fetch(), layers: [] }];
    copy ??= context.store.table(schema, fetch());
    return [roundWithoutIds(copy, context)];
  });
}
