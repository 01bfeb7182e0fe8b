// Moves pieces in chunks. Only a few are under way at a time, so a slow side slows the other down.

import { statSync } from "node:fs";
import { type ByteRange, lengthOf } from "./byte-range.ts";
import type { Owner } from "./piece.ts";
import { CHUNK_BYTES, type PsfsProtocol, readRanges } from "./protocol.ts";
import type { Link } from "./rpc.ts";

const CHUNKS_UNDER_WAY = 4;

type Peer = Pick<Link<PsfsProtocol>, "request">;

/** Starts the steps in order, a few at a time, and stops at the first that fails. */
async function pipelined(steps: Iterator<() => Promise<void>> & Iterable<() => Promise<void>>): Promise<void> {
  const lane = async () => {
    for (const step of steps) await step();
  };
  const lanes = await Promise.allSettled(Array.from({ length: CHUNKS_UNDER_WAY }, lane));
  for (const ended of lanes) if (ended.status === "rejected") throw ended.reason;
}

/** Regroups the ranges, in order, into full chunks. */
function* chunksOf(ranges: readonly ByteRange[]): Generator<ByteRange[]> {
  let chunk: ByteRange[] = [];
  let room = CHUNK_BYTES;
  for (let { offset, length } of ranges) {
    for (; length >= room; chunk = [], room = CHUNK_BYTES) {
      yield [...chunk, { offset, length: room }];
      offset += room;
      length -= room;
    }
    if (length > 0) chunk.push({ offset, length });
    room -= length;
  }
  if (chunk.length > 0) yield chunk;
}

/** The ranges end to end, in a buffer that can move to another thread; or why the peer cannot give them. */
export async function download(peer: Peer, owner: Owner, id: string, ranges: readonly ByteRange[]) {
  const buffer = Buffer.allocUnsafeSlow(lengthOf(ranges));
  let fault = undefined as "missing" | "damaged" | undefined;
  function* steps() {
    for (const [i, chunk] of [...chunksOf(ranges)].entries()) {
      if (fault) return;
      yield async () => {
        const bytes = await peer.request("read", { owner, id, ranges: chunk });
        if (bytes?.length === lengthOf(chunk)) buffer.set(bytes, i * CHUNK_BYTES);
        else fault = bytes ? "damaged" : "missing";
      };
    }
  }
  await pipelined(steps());
  return fault ?? buffer;
}

/** Writes a local file to the peer as a temporary piece. */
export function upload(peer: Peer, owner: Owner, id: string, path: string, signal?: AbortSignal): Promise<void> {
  const { size } = statSync(path);
  function* steps() {
    for (let offset = 0; offset === 0 || offset < size; offset += CHUNK_BYTES) {
      signal?.throwIfAborted();
      yield () =>
        peer.request(
          "write",
          { owner, id, offset },
          readRanges(path, [{ offset, length: Math.min(CHUNK_BYTES, size - offset) }]),
        );
    }
  }
  return pipelined(steps());
}
