import { rmSync } from "node:fs";
import type { Bridge, PendingCall } from "../core/host.ts";
import { type Context, service, type Type, UserError } from "../core/index.ts";
import type { Folder } from "./folder.ts";
import type { PeerHandlers, Reached } from "./peers.ts";
import type { Owner, Scope } from "./piece.ts";
import type { PsfsProtocol } from "./protocol.ts";
import type { ReplyOf, RequestOf } from "./rpc.ts";

export type Peers = Pick<Bridge<PeerHandlers>, "start">;

export interface NodeSetup {
  readonly folder: Folder;
  readonly number: number;
  readonly serverCount: number;
  owner(): Owner;
  /** What the ids of new pieces begin with. */
  prefix(): string;
  peers(): Peers;
}

type Question<N extends keyof PsfsProtocol> = Omit<RequestOf<PsfsProtocol, N>, "owner">;

/** PSFS as a query sees it, on the master or in a task. Everything here blocks. */
export class PsfsNode {
  readonly folder: Folder;
  readonly number: number;
  readonly serverCount: number;
  /** The types of named files as this command first saw them, or as it is going to write them. */
  readonly fileTypes = new Map<string, Type>();
  #pieces = 0;

  constructor(
    readonly context: Context,
    private readonly setup: NodeSetup,
  ) {
    this.folder = setup.folder;
    this.number = setup.number;
    this.serverCount = setup.serverCount;
  }

  get owner(): Owner {
    return this.setup.owner();
  }

  get peers(): Peers {
    return this.setup.peers();
  }

  newId(): string {
    return `${this.setup.prefix()}-${++this.#pieces}`;
  }

  /** Where a new piece of this node lies. */
  pathOf(id: string): string {
    return this.folder.newPiece(this.owner, id);
  }

  discard(id: string): void {
    rmSync(this.pathOf(id), { force: true });
  }

  discardLeftovers(scope: Scope): void {
    for (const path of this.folder.leftovers(this.owner, scope)) rmSync(path, { force: true });
  }

  /** Sends a request to another node; wait for it when the answer is needed. */
  ask<N extends keyof PsfsProtocol>(node: number, name: N, question: Question<N>) {
    const request = { ...question, owner: this.owner } as RequestOf<PsfsProtocol, N>;
    return this.peers.start("ask", node, name, request) as PendingCall<Reached<ReplyOf<PsfsProtocol, N>>>;
  }

  /** Copies a new piece of this node, or another file, to another node. */
  upload(node: number, id: string, path = this.pathOf(id)): PendingCall<Reached<void>> {
    return this.peers.start("upload", node, this.owner, id, path);
  }
}

export const psfsNode = service<PsfsNode>("psfs", () => {
  throw new UserError("this session has no PSFS folder");
});

/** Waits for all, and leaves none behind if one fails. */
export function waitForAll<T>(calls: readonly PendingCall<T>[]): T[] {
  try {
    return calls.map((call) => call.wait());
  } finally {
    for (const call of calls) call.abandon();
  }
}

export function reached<T>(result: Reached<T>): T {
  if ("unreachable" in result) throw new UserError(result.unreachable);
  return result.value;
}
