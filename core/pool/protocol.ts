// What the query's own thread and its helpers tell each other.

import type { MessagePort } from "node:worker_threads";
import type { SharedBatch, SharedColumn } from "../columns/shared-batch.ts";
import type { Measurement } from "../execution/profile.ts";
import type { Recipe } from "../pipelines/layers.ts";
import type { Access } from "../scopes/access.ts";
import type { PlainError } from "../threads/plain-error.ts";

export interface HelperSetup {
  /** From 1. */
  readonly thread: number;
  readonly port: MessagePort;
  /** Closes when the helper ends, however it ends. */
  readonly lifeline: MessagePort;
  /** By thread, a counter that others raise to wake it. */
  readonly bells: Int32Array;
  /** How many threads work on one query. */
  readonly poolSize: number;
  readonly memoryLimit: number;
  readonly ledger: Float64Array;
}

/** The words of a job's control array. After them, for each helper, the kibibytes of its output that have been taken. */
export const NEXT_MORSEL = 0;
export const TAKEN = 1;

export interface Offer {
  readonly kind: "offer";
  readonly job: number;
  readonly recipes: readonly Recipe[];
  readonly cuts: readonly number[];
  readonly control: Int32Array;
  /** That of a CancelFlag, which is set when the job is over. */
  readonly ended: SharedArrayBuffer;
  /** How many kibibytes of a helper's output may wait. */
  readonly window: number;
  readonly encoding: string;
  readonly access: Access | undefined;
  readonly temporaryFolder: string;
}

/** A cached column, or without one its eviction. Without a key, the whole blob is gone. */
export type CacheChange = readonly [blob: string, key?: number, column?: SharedColumn];

export type ToHelper =
  | Offer
  | { readonly kind: "cache"; readonly changes: readonly CacheChange[] }
  /** A lane of a server that will offer jobs or, without a port, has ended. */
  | { readonly kind: "lane"; readonly thread: number; readonly port: MessagePort | undefined };

export type Output = { readonly kibibytes: number } & ({ readonly batch: SharedBatch } | { readonly data: unknown });

/** Progress on one morsel. */
export interface Progress {
  readonly kind: "progress";
  readonly job: number;
  readonly morsel: number;
  readonly outputs: readonly Output[];
  /** Calls of the console's methods. */
  readonly said: readonly (readonly [method: string, ...args: unknown[]])[];
  readonly counted: readonly (readonly [warning: string, count: number])[];
  readonly end?: { readonly ms: number; readonly measured: readonly Measurement[]; readonly error?: PlainError };
}

export type FromHelper =
  | Progress
  /** It has built the job's layers, or has found that it cannot. */
  | { readonly kind: "answer"; readonly job: number; readonly problem?: PlainError }
  | { readonly kind: "loaded"; readonly change: CacheChange; readonly bytes: number };

export function ring(bells: Int32Array, thread: number): void {
  Atomics.add(bells, thread, 1);
  Atomics.notify(bells, thread);
}
