import { Moved } from "../core/front.ts";
import type { ByteRange } from "./byte-range.ts";
import { describeNode, type Owner } from "./piece.ts";
import { type PsfsProtocol, psfsProtocol } from "./protocol.ts";
import { Link, type ReplyOf, type RequestOf, Unreachable } from "./rpc.ts";
import type { Network } from "./sockets.ts";
import { download, upload } from "./transfer.ts";

/** One link to each address. Pieces have these to themselves, so that no heartbeat queues behind a chunk. */
export class LinkPool {
  readonly #links = new Map<string, Link<PsfsProtocol>>();

  constructor(private readonly network: Network) {}

  to(address: string): Link<PsfsProtocol> {
    if (!this.#links.has(address)) this.#links.set(address, new Link(this.network, address, psfsProtocol));
    return this.#links.get(address) as Link<PsfsProtocol>;
  }

  close(): void {
    for (const link of this.#links.values()) link.reset();
  }
}

export interface Routes {
  /** The address of a node, once it is worth trying. */
  addressOf(node: number): string | Promise<string>;
  /** How often an exchange is tried. */
  readonly tries: number;
  /** Ends the uploads that are under way. */
  signal(): AbortSignal | undefined;
}

/** The result of an exchange, or why the node could not be reached. */
export type Reached<T> = { readonly value: T } | { readonly unreachable: string };

/** What the thread that computes may ask of other nodes, over a bridge. */
export function peerHandlers(links: LinkPool, routes: Routes) {
  async function reach<T>(node: number, exchange: (link: Link<PsfsProtocol>) => Promise<T>): Promise<Reached<T>> {
    for (let tries = 1; ; tries++) {
      try {
        return { value: await exchange(links.to(await routes.addressOf(node))) };
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        if (tries >= routes.tries) return { unreachable: `${describeNode(node)} ${error.message}` };
      }
    }
  }
  return {
    ask: <N extends keyof PsfsProtocol>(node: number, name: N, request: RequestOf<PsfsProtocol, N>) =>
      reach<ReplyOf<PsfsProtocol, N>>(node, (link) => link.request(name, request)),
    upload(node: number, owner: Owner, id: string, path: string) {
      const signal = routes.signal();
      return reach(node, (link) => upload(link, owner, id, path, signal));
    },
    async download(node: number, owner: Owner, id: string, ranges: readonly ByteRange[]) {
      const reached = await reach(node, (link) => download(link, owner, id, ranges));
      const result = "value" in reached ? reached.value : ("unreachable" as const);
      return new Moved(result, typeof result === "string" ? [] : [result.buffer]);
    },
  };
}

export type PeerHandlers = ReturnType<typeof peerHandlers>;
