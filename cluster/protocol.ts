// What a master may ask of a data server, besides what PSFS offers.

import * as v from "valibot";
import manifest from "../package.json" with { type: "json" };
import { owner, psfsProtocol, scope, token } from "../psfs/protocol.ts";
import { bytes, count, nothing, plainError } from "../psfs/rpc.ts";

/** Releases may differ in how they hash and compute, so a cluster runs only one. */
export const RELEASE = manifest.version;

const piece = v.object({
  id: token,
  nodes: v.pipe(v.array(count), v.readonly()),
  rows: count,
  bytes: count,
  content: v.optional(bytes),
});

export const order = v.object({
  /** Of this attempt. The ids of the pieces that it writes begin with it. */
  id: token,
  owner,
  /** The number of the server that runs it, and the address of every node by number. */
  node: count,
  addresses: v.array(v.optional(v.string())),
  program: bytes,
  /** The pieces of each of the program's inputs. */
  inputs: v.array(v.array(piece)),
});

export const outcome = v.variant("kind", [
  v.object({
    kind: v.literal("done"),
    digest: v.string(),
    outputs: v.array(v.tuple([count, piece])),
    statistics: v.optional(bytes),
    /** Of a result that is an index of one of the task's inputs. */
    indexed: v.optional(v.object({ attribute: v.string(), piece: token })),
    printed: v.array(v.object({ warning: v.boolean(), line: v.string() })),
    counted: v.optional(v.array(v.tuple([v.string(), count]))),
    ms: v.number(),
  }),
  v.object({ kind: v.literal("error"), error: plainError }),
  v.object({ kind: v.literal("lost"), reason: v.string() }),
  v.object({
    kind: v.literal("unreadable"),
    piece: token,
    faults: v.array(v.object({ node: count, cause: v.picklist(["missing", "damaged", "unreachable"]) })),
  }),
]);

const identity = v.object({ id: token, release: v.string(), algebras: v.array(v.string()), slots: count, pid: count });
const load = v.object({ tasks: count, memory: count, stored: count, free: count });

/** One attempt at a task, complete: whoever holds it can have the server run it. */
export type Order = v.InferOutput<typeof order>;
export type Report = v.InferOutput<typeof outcome>;
export type DoneReport = Extract<Report, { kind: "done" }>;
export type Finish = v.InferOutput<typeof serverProtocol.finish.request>;
export type Identity = v.InferOutput<typeof identity>;

export const serverProtocol = {
  ...psfsProtocol,
  /** A master sends it on every new connection, having given up on whatever it sent before. */
  hello: { request: v.object({ session: token }), reply: identity },
  load: { request: nothing, reply: load },
  run: { request: order, reply: outcome },
  cancel: { request: v.object({ id: token }), reply: nothing },
  /** Stops the tasks of a command that is over, and then releases its pieces and older ones, but for those `spared`. */
  finish: { request: v.object({ owner, scope, spared: v.optional(v.array(token)) }), reply: nothing },
};

export type ServerProtocol = typeof serverProtocol;
