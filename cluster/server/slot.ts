import { once } from "node:events";
import { Worker } from "node:worker_threads";
import {
  type BridgeEnd,
  CancelFlag,
  fromPlainError,
  type PlainError,
  serveBridge,
  UserError,
} from "../../core/front.ts";
import { type LinkPool, peerHandlers } from "../../psfs/peers.ts";
import { describeNode } from "../../psfs/piece.ts";
import type { Order, Report } from "../protocol.ts";

/** The `workerData` of a slot's thread. */
export interface SlotSetup<Settings> {
  readonly folder: string;
  readonly scratch: string;
  readonly peers: BridgeEnd;
  readonly settings: Settings;
}

/** The first message of a slot's thread. Every later one is the report on an order. */
export type SlotGreeting = { readonly algebras: string[] } | { readonly error: PlainError };

/** A thread of a data server that runs one task at a time. */
export class Slot {
  order: Order | undefined;
  /** Gives the names of the algebras once they are loaded. */
  readonly ready: Promise<string[]>;
  readonly #worker: Worker;
  readonly #cancel = new CancelFlag();
  #uploads: AbortController | undefined;

  constructor(entry: URL, setup: Omit<SlotSetup<unknown>, "peers">, links: LinkPool) {
    const handlers = peerHandlers(links, {
      addressOf: (node) => this.#addressOf(node),
      tries: 1,
      signal: () => {
        this.#uploads ??= new AbortController();
        return this.#uploads.signal;
      },
    });
    const peers = serveBridge(handlers, this.#cancel);
    const workerData: SlotSetup<unknown> = { ...setup, peers };
    this.#worker = new Worker(entry, { workerData, transferList: [peers.port], resourceLimits: { stackSizeMb: 64 } });
    this.ready = once(this.#worker, "message").then(([greeting]: SlotGreeting[]) => {
      if ("error" in greeting) throw fromPlainError(greeting.error);
      return greeting.algebras;
    });
    // A thread that has died cannot be trusted to be replaced cleanly; the master sees the server go.
    this.#worker.on("exit", () => process.exit(1));
  }

  async run(order: Order): Promise<Report> {
    this.order = order;
    this.#cancel.clear();
    this.#worker.postMessage(order);
    const [report] = await once(this.#worker, "message");
    this.order = undefined;
    return report;
  }

  /** Has the thread let go of pieces that have been removed. */
  tidy(): void {
    this.#worker.postMessage(undefined);
  }

  cancel(): void {
    this.#cancel.set();
    this.#uploads?.abort();
    this.#uploads = undefined;
  }

  #addressOf(node: number): string {
    const address = this.order?.addresses[node];
    if (address === undefined) throw new UserError(`${describeNode(node)} has no address that a task could call`);
    return address;
  }
}
