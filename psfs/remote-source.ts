import type { ByteSource, PendingCall } from "../core/host.ts";
import { UserError } from "../core/index.ts";
import { type ByteRange, lengthOf } from "./byte-range.ts";
import type { PsfsNode } from "./node.ts";
import { type CopyFault, describeFaults, describeNode, type Piece } from "./piece.ts";

/** No copy of a piece that was tried could be read. */
export class Unreadable extends UserError {
  constructor(
    readonly piece: string,
    readonly faults: readonly CopyFault[],
  ) {
    super(describeFaults(`piece ${piece}`, faults));
  }
}

export const copyName = (id: string, node: number): string => `piece ${id} on ${describeNode(node)}`;

/** A piece up to this size comes in one exchange. */
const SMALL_PIECE_BYTES = 256 << 10;
/** Of a larger one, the first exchange brings the end, where the header is. */
const TAIL_BYTES = 32 << 10;

interface Fetch {
  readonly ranges: readonly ByteRange[];
  readonly call: PendingCall<Uint8Array | CopyFault["cause"]>;
  bytes?: Uint8Array;
}

/** One copy of a piece on another node. What is asked for ahead arrives while this thread computes. */
export class RemoteSource implements ByteSource {
  readonly name: string;
  readonly size: number;
  readonly #tail: Fetch;
  readonly #ahead: Fetch[] = [];

  constructor(
    private readonly self: PsfsNode,
    private readonly piece: Piece,
    private readonly node: number,
  ) {
    this.name = copyName(piece.id, node);
    this.size = piece.bytes;
    const offset = this.size <= SMALL_PIECE_BYTES ? 0 : Math.floor((this.size - TAIL_BYTES) / 8) * 8;
    this.#tail = this.#fetch([{ offset, length: this.size - offset }]);
  }

  /** The ranges must ascend, from call to call too. Reading one of them forgets those of earlier calls. */
  prefetch(ranges: readonly ByteRange[]): void {
    if (this.size > SMALL_PIECE_BYTES && ranges.length > 0) this.#ahead.push(this.#fetch(ranges));
  }

  read(offset: number, length: number): Uint8Array {
    const covers = (range: ByteRange) => range.offset <= offset && offset + length <= range.offset + range.length;
    const at = this.#ahead.findIndex(({ ranges }) => ranges.some(covers));
    for (const { call } of this.#ahead.splice(0, at)) call.abandon();
    const fetch =
      at >= 0 ? this.#ahead[0] : covers(this.#tail.ranges[0]) ? this.#tail : this.#fetch([{ offset, length }]);
    const bytes = fetch.bytes ?? fetch.call.wait();
    if (typeof bytes === "string") throw new Unreadable(this.piece.id, [{ node: this.node, cause: bytes }]);
    fetch.bytes = bytes;
    const range = fetch.ranges.findIndex(covers);
    const start = lengthOf(fetch.ranges.slice(0, range)) + offset - fetch.ranges[range].offset;
    return bytes.subarray(start, start + length);
  }

  close(): void {
    for (const { call } of [this.#tail, ...this.#ahead.splice(0)]) call.abandon();
  }

  #fetch(ranges: readonly ByteRange[]): Fetch {
    return { ranges, call: this.self.peers.start("download", this.node, this.self.owner, this.piece.id, ranges) };
  }
}
