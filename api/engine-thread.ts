import { parentPort, type ResourceLimits, type Transferable, Worker, workerData } from "node:worker_threads";
import { CancelFlag, fromPlainError, Moved, type PlainError, toPlainError } from "../core/front.ts";

interface Request {
  readonly id: number;
  readonly method: PropertyKey;
  readonly args: unknown[];
}

interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: PlainError;
}

type Unmoved<T> = T extends Moved<infer V> ? V : T;
type Methods<T> = Record<keyof T, (...args: never[]) => unknown>;

/** Room for the deepest expression that the language allows. */
const STACK_MB = 32;
/** V8 gives each thread four times as much for new objects, which would be much beside a small budget. */
const SMALL_YOUNG_HEAP_MB = 12;
const MOST_SMALL_BUDGET = 1 << 30;

/** For a thread that runs queries. */
export const limitsUnder = (memory = Infinity): ResourceLimits => ({
  stackSizeMb: STACK_MB,
  ...(memory <= MOST_SMALL_BUDGET && { maxYoungGenerationSizeMb: SMALL_YOUNG_HEAP_MB }),
});

/** The main thread's handle on an executor, whose work is synchronous and would block signals and sockets. */
export class EngineThread<Executor extends Methods<Executor>> {
  readonly cancel = new CancelFlag();
  readonly #worker: Worker;
  readonly #waiting = new Map<number, { resolve(value: never): void; reject(error: unknown): void }>();
  #lastId = 0;
  #death: Error | undefined;

  /** Starts loading the engine at once, but keeps the process alive only during calls. */
  constructor(entry: URL, memory: number | undefined, execArgv?: string[]) {
    const resourceLimits = limitsUnder(memory);
    this.#worker = new Worker(entry, { workerData: this.cancel.buffer, resourceLimits, execArgv });
    this.#worker.on("message", ({ id, value, error }: Reply) => {
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (this.#waiting.size === 0) this.#worker.unref();
      if (error) call?.reject(fromPlainError(error));
      else call?.resolve(value as never);
    });
    this.#worker.on("error", (error) => this.#died(error));
    this.#worker.on("exit", () => this.#died(new Error("the executor ended unexpectedly")));
    this.#worker.unref();
  }

  call<M extends keyof Executor>(
    method: M,
    args: Parameters<Executor[M]>,
    transferred: readonly Transferable[] = [],
  ): Promise<Unmoved<Awaited<ReturnType<Executor[M]>>>> {
    if (this.#death) return Promise.reject(this.#death);
    const id = ++this.#lastId;
    this.#worker.ref();
    this.#worker.postMessage({ id, method, args } satisfies Request, transferred);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Lets the thread end once it is idle. */
  end(): void {
    this.#worker.postMessage(undefined);
  }

  #died(error: Error): void {
    this.#death ??= error;
    for (const { reject } of this.#waiting.values()) reject(this.#death);
    this.#waiting.clear();
  }
}

/** The other end, in the thread itself: answers calls with the methods of an executor. */
export function serveCalls<Executor extends Methods<Executor>>(create: (cancel: CancelFlag) => Executor): void {
  const executor = create(new CancelFlag(workerData));
  const reply = (message: Reply, moved?: readonly Transferable[]) => parentPort?.postMessage(message, moved);
  parentPort?.on("message", async (request: Request | undefined) => {
    if (!request) return parentPort?.close();
    const { id, method, args } = request;
    try {
      const value = await executor[method as keyof Executor](...(args as never[]));
      if (value instanceof Moved) reply({ id, value: value.value }, value.buffers);
      else reply({ id, value });
    } catch (error) {
      reply({ id, error: toPlainError(error) });
    }
  });
}
