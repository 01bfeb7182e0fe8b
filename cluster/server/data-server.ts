// A data server: it serves its PSFS folder, and runs tasks in threads so that it can always answer.

import { mkdirSync, rmSync } from "node:fs";
import { diskUse } from "../../psfs/disk-use.ts";
import { Folder } from "../../psfs/folder.ts";
import { LinkPool } from "../../psfs/peers.ts";
import { isAfter } from "../../psfs/piece.ts";
import { psfsHandlers } from "../../psfs/protocol.ts";
import { type Handlers, serve } from "../../psfs/rpc.ts";
import type { Network } from "../../psfs/sockets.ts";
import { type Order, RELEASE, type Report, type ServerProtocol, serverProtocol } from "../protocol.ts";
import { Slot } from "./slot.ts";

const CALLER_CHECK_MS = 1000;
const CANCELLED: Report = { kind: "lost", reason: "cancelled the task" };

export interface DataServerOptions {
  readonly folder: string;
  readonly address: string;
  readonly network: Network;
  readonly slots: number;
  /** The module that a slot's thread runs, and what it is given. */
  readonly slotEntry: URL;
  readonly settings: unknown;
  /** Called if a cancelled task does not stop within `graceMs`, as in a plug-in's endless loop. */
  onStuck(): void;
  readonly graceMs: number;
}

export interface DataServer {
  /** Hangs up, so that masters count its tasks as lost, and ends those. The process can then exit. */
  stop(): Promise<void>;
}

interface Accepted {
  readonly order: Order;
  readonly report: Promise<Report>;
  resolve(report: Report): void;
  slot?: Slot;
}

/** Runs orders first come, first served. */
class TaskQueue {
  readonly #accepted = new Set<Accepted>();

  constructor(
    private readonly idle: Slot[],
    private readonly options: Pick<DataServerOptions, "onStuck" | "graceMs">,
  ) {}

  get size(): number {
    return this.#accepted.size;
  }

  run(order: Order): Promise<Report> {
    let resolve = (_: Report) => {};
    const report = new Promise<Report>((settle) => {
      resolve = settle;
    });
    this.#accepted.add({ order, report, resolve });
    this.#dispatch();
    return report;
  }

  /** Resolves when the tasks have stopped. */
  async cancel(matches: (order: Order) => boolean): Promise<void> {
    const doomed = [...this.#accepted].filter(({ order }) => matches(order));
    if (doomed.length === 0) return;
    for (const task of doomed) {
      if (task.slot) task.slot.cancel();
      else this.#end(task, CANCELLED);
    }
    const timer = setTimeout(this.options.onStuck, this.options.graceMs);
    await Promise.all(doomed.map(({ report }) => report));
    clearTimeout(timer);
  }

  #dispatch(): void {
    for (const task of this.#accepted) {
      if (task.slot) continue;
      const slot = this.idle.pop();
      if (!slot) return;
      task.slot = slot;
      void slot.run(task.order).then((report) => {
        this.#end(task, report.kind === "error" && report.error.kind === "cancelled" ? CANCELLED : report);
        this.idle.push(slot);
        this.#dispatch();
      });
    }
  }

  #end(task: Accepted, report: Report): void {
    this.#accepted.delete(task);
    task.resolve(report);
  }
}

/** Resolves once it listens. Makes the folder's `work` the working directory of the process. */
export async function startDataServer(options: DataServerOptions): Promise<DataServer> {
  const folder = new Folder(options.folder);
  const links = new LinkPool(options.network);
  const setup = { folder: folder.root, scratch: folder.claimScratch(), settings: options.settings };
  const slots = Array.from({ length: options.slots }, () => new Slot(options.slotEntry, setup, links));
  const id = folder.readId();
  const [algebras] = await Promise.all(slots.map(({ ready }) => ready));
  mkdirSync(folder.workPath, { recursive: true });
  process.chdir(folder.workPath);

  const queue = new TaskQueue([...slots], options);
  const files = psfsHandlers(folder);
  const handlers: Handlers<ServerProtocol> = {
    ...files,
    async remove(...call) {
      await files.remove(...call);
      for (const slot of slots) slot.tidy();
    },
    hello({ session }) {
      void queue.cancel((order) => order.id.startsWith(`${session}-`));
      return { id, release: RELEASE, algebras, slots: slots.length, pid: process.pid };
    },
    load: async () => ({ tasks: queue.size, memory: process.memoryUsage.rss(), ...(await diskUse(folder.root)) }),
    run(order, _, caller) {
      // A server outlives its callers, and their tasks must not keep its slots.
      const check = async () => (await caller.isThere()) || queue.cancel((each) => each === order);
      const timer = setInterval(check, CALLER_CHECK_MS);
      return queue.run(order).finally(() => clearInterval(timer));
    },
    cancel: (attempt) => queue.cancel((order) => order.id === attempt.id),
    async finish({ owner, scope, spared }) {
      const isOwned = (order: Order) => order.owner.home === owner.home && order.owner.database === owner.database;
      await queue.cancel((order) => isOwned(order) && !isAfter(order.id, scope));
      await folder.release(owner, scope, spared);
    },
  };
  const socket = await options.network.bind(options.address);
  void serve(socket, serverProtocol, handlers);
  return {
    async stop() {
      socket.close();
      await queue.cancel(() => true);
      links.close();
      rmSync(setup.scratch, { recursive: true, force: true });
    },
  };
}
