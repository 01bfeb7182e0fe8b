// A server runs its commands on several threads, the lanes. One more, the hub, keeps what they share.

import type { MessagePort } from "node:worker_threads";
import type { CacheChange, FromHelper } from "../pool/protocol.ts";
import type { LogChanges } from "../storage/catalog/log.ts";
import type { BridgeEnd } from "../threads/bridge.ts";

/** What the hub gives a new lane. Threads are numbered: the hub, the helpers, the lanes. */
export interface LaneLink {
  readonly thread: number;
  readonly port: MessagePort;
  readonly hub: BridgeEnd;
  readonly home: string;
  /** A lane and the helpers together. */
  readonly poolSize: number;
  readonly memoryLimit: number;
  readonly ledger: Float64Array;
  readonly bells: Int32Array;
  /** The hub's word counts the commits from 1. A lane's is that count when its command began to read, or else 0. */
  readonly marks: BigInt64Array;
}

export interface HubCalls {
  /** Gives all records of its catalog. From now on the lane hears of its commits. */
  open(database: string): LogChanges;
  create(database: string): void;
  delete(database: string): void;
  /** Returns once the changes are on disk, and on their way to all other lanes. */
  commit(database: string, changes: LogChanges): void;
}

export type DatabaseNews =
  | { readonly kind: "commit"; readonly database: string; readonly changes: LogChanges }
  | { readonly kind: "deleted"; readonly database: string };

export type ToLane =
  | DatabaseNews
  | { readonly kind: "cache"; readonly changes: readonly CacheChange[] }
  /** It takes the place of any earlier helper of that number. */
  | { readonly kind: "helper"; readonly thread: number; readonly port: MessagePort };

export type FromLane =
  | Extract<FromHelper, { kind: "loaded" }>
  /** Temporary blobs that are gone. */
  | { readonly kind: "forget"; readonly blobs: readonly string[] }
  /** Blobs that the last commit no longer needs. Other lanes may still be reading them. */
  | { readonly kind: "discard"; readonly database: string; readonly blobs: readonly string[] };

/** Sending a view would send all of its buffer. */
export const compacted = (changes: LogChanges): LogChanges =>
  new Map(Array.from(changes, ([key, bytes]) => [key, bytes && new Uint8Array(bytes)]));
