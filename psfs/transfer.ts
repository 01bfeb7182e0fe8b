// Moves pieces in chunks. Only a few are under way at a time, so a slow side slows the other down.

import { statSync } from "node:fs";
import type { Owner } from "./piece.ts";
import { CHUNK_BYTES, type PsfsProtocol, readRange } from "./protocol.ts";
import type { Link } from "./rpc.ts";

const CHUNKS_UNDER_WAY = 4;

type Peer = Pick<Link<PsfsProtocol>, "request">;

export interface ByteRange {
  readonly offset: number;
  readonly length: number;
}

/** Starts the steps in order, a few at a time, and stops at the first that fails. */
async function pipelined(steps: Iterator<() => Promise<void>> & Iterable<() => Promise<void>>): Promise<void> {
  const lane = async () => {
    for (const step of steps) await step();
  };
  const lanes = await Promise.allSettled(Array.from({ length: CHUNKS_UNDER_WAY }, lane));
  for (const ended of lanes) if (ended.status === "rejected") throw ended.reason;
}

/** The ranges, each in a buffer of its own; or why the peer cannot give them. */
export async function download(peer: Peer, owner: Owner, id: string, ranges: readonly ByteRange[]) {
  const buffers = ranges.map(({ length }) => Buffer.allocUnsafeSlow(length));
  let fault: "missing" | "damaged" | undefined;
  function* steps() {
    for (const [i, { offset, length }] of ranges.entries()) {
      for (let at = 0; at < length && !fault; at += CHUNK_BYTES) {
        yield async () => {
          const wanted = Math.min(CHUNK_BYTES, length - at);
          const chunk = await peer.request("read", { owner, id, offset: offset + at, length: wanted });
          if (chunk?.length === wanted) buffers[i].set(chunk, at);
          else fault = chunk ? "damaged" : "missing";
        };
      }
    }
  }
  await pipelined(steps());
  return fault ?? buffers;
}

/** Writes a local file to the peer as a temporary piece. */
export function upload(peer: Peer, owner: Owner, id: string, path: string, signal?: AbortSignal): Promise<void> {
  const { size } = statSync(path);
  function* steps() {
    for (let offset = 0; offset === 0 || offset < size; offset += CHUNK_BYTES) {
      signal?.throwIfAborted();
      yield () => peer.request("write", { owner, id, offset }, readRange(path, offset, CHUNK_BYTES));
    }
  }
  return pipelined(steps());
}
