import type { EngineOptions } from "../../api/options.ts";
import type { StartedCluster } from "../../api/start-cluster.ts";
import type { ClusterAccess } from "../../cluster/master/attach.ts";
import { serveBridge } from "../../core/front.ts";
import { randomId } from "../../psfs/folder.ts";
import type { LaneThread } from "./lane-thread.ts";
import { Turns } from "./turns.ts";

const ALL = "data servers";

/** The data servers see one master, which runs one command at a time. So the lanes take turns at being that. */
export class DataServers {
  /** Until then no piece can have been made. */
  wereUsed = false;
  readonly #turns = new Turns<LaneThread>();
  readonly #shared = { id: randomId(), counters: new Int32Array(new SharedArrayBuffer(12)) };
  #cluster: StartedCluster | undefined;
  #last: LaneThread | undefined;

  /** Gives the budget of this process, if it has to leave some to the data servers. */
  async prepare(options: EngineOptions): Promise<number | undefined> {
    if (options.servers || options.cluster !== undefined)
      this.#cluster = (await import("../../api/start-cluster.ts")).startCluster(options);
    return this.#cluster?.memory;
  }

  get areInUse(): boolean {
    return this.#turns.holderOf(ALL) !== undefined;
  }

  accessFor(lane: LaneThread): ClusterAccess {
    const enter = async (): Promise<boolean> => {
      await new Promise<void>((resolve) => this.#turns.take(ALL, lane, resolve) && resolve());
      const wasLast = this.#last === lane;
      this.#last = lane;
      this.wereUsed = this.#cluster !== undefined;
      return wasLast;
    };
    const handlers = { ...this.#cluster?.handlers, enter, leave: () => this.leave(lane) };
    return { size: this.#cluster?.size ?? 0, coordinator: serveBridge(handlers, lane.cancel), shared: this.#shared };
  }

  leave(lane: LaneThread): void {
    this.#turns.leave(ALL, lane);
  }

  async close(): Promise<void> {
    await this.#cluster?.close();
  }
}
