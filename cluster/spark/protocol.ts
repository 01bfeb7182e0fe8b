// What the relay on a Spark executor may ask of the master.

import * as v from "valibot";
import { token } from "../../psfs/protocol.ts";
import { count } from "../../psfs/rpc.ts";
import { order, outcome } from "../protocol.ts";

export const dispatchProtocol = {
  /** Gives nothing if the task needs no attempt. */
  assign: {
    request: v.object({ job: count, task: count }),
    reply: v.optional(v.object({ address: v.string(), order })),
  },
  /** Gives nothing if the task needs no further attempt, and else the reason. */
  settle: { request: v.object({ job: count, id: token, report: outcome }), reply: v.optional(v.string()) },
};

export type DispatchProtocol = typeof dispatchProtocol;

/** All that Spark carries to its executors, besides the numbers of a job and a task. */
export interface RelaySetup {
  /** Starts a relay. */
  readonly command: readonly string[];
  readonly master: string;
  readonly keyFile: string | undefined;
  readonly patienceMs: number;
}
