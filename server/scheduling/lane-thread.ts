import { Worker } from "node:worker_threads";
import { limitsUnder } from "../../api/engine-thread.ts";
import { CancelFlag, fromPlainError, messageOf } from "../../core/front.ts";
import type { Chunk, FromLane, LaneSetup, MainCalls, Reply, Request, ToLane } from "../lane/protocol.ts";
import { Fatal } from "../wire/failures.ts";

/** A request with the means to hear from whoever runs it. */
export interface Task {
  readonly request: Request;
  readonly calls: MainCalls;
  /** `taken` is to be called when the chunk no longer takes memory. */
  receive(chunk: Chunk, taken: () => void): void;
}

/** The main thread's handle on a lane: a thread that runs one command at a time. */
export class LaneThread {
  readonly cancel = new CancelFlag();
  readonly taken = new Int32Array(new SharedArrayBuffer(4));
  /** The sessions that can run nowhere else, since they have changes or state here. */
  readonly tenants = new Set<number>();
  state: "starting" | "idle" | "busy" | "ended" = "starting";
  /** When it got its state. */
  since = performance.now();
  #worker: Worker | undefined;
  #isToClose = false;
  #running: { readonly task: Task; resolve(reply: Reply): void; reject(error: unknown): void } | undefined;

  constructor(readonly number: number) {}

  get task(): Task | undefined {
    return this.#running?.task;
  }

  /** Resolves once it is idle. `ended` is called however it ends. */
  start(setup: LaneSetup, ended: () => void): Promise<void> {
    const { link, main, cluster } = setup;
    const worker = new Worker(new URL("lane.js", import.meta.url), {
      workerData: setup,
      transferList: [link.port, link.hub.port, main.port, cluster.coordinator.port],
      resourceLimits: limitsUnder(link.memoryLimit),
      execArgv: [],
    });
    this.#worker = worker;
    if (this.#isToClose) worker.postMessage("close");
    return new Promise((resolve, reject) => {
      let cause = "a plug-in may have ended it";
      worker.on("message", (message: FromLane) => {
        if (!("ready" in message)) this.#hear(message);
        else if (message.error) reject(fromPlainError(message.error));
        else resolve(this.#become("idle"));
      });
      worker.on("error", (error) => {
        cause = messageOf(error);
      });
      worker.on("exit", () => {
        const error = new Fatal("58000", `the thread that ran the command has ended: ${cause}`);
        this.#become("ended");
        this.#running?.reject(error);
        reject(error);
        ended();
      });
    });
  }

  run(task: Task): Promise<Reply> {
    this.#become("busy");
    this.cancel.clear();
    this.taken[0] = 0;
    this.tell(task.request);
    return new Promise((resolve, reject) => {
      this.#running = { task, resolve, reject };
    });
  }

  /** Separate from the reply, so that the lane's tenants are known before it gets other work. */
  release(): void {
    this.#running = undefined;
    if (this.state === "busy") this.#become("idle");
  }

  tell(message: ToLane): void {
    this.#isToClose ||= message === "close";
    this.#worker?.postMessage(message);
  }

  #become(state: LaneThread["state"]): void {
    [this.state, this.since] = [state, performance.now()];
  }

  #hear(message: Reply | { readonly chunk: Chunk }): void {
    const running = this.#running;
    if (!("chunk" in message)) running?.resolve(message);
    else running?.task.receive(message.chunk, () => this.#running === running && Atomics.add(this.taken, 0, 1));
  }
}
