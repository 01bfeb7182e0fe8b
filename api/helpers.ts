import { Worker } from "node:worker_threads";
import { fingerprints } from "../cluster/algebra-labels.ts";
import { type Engine, type HelperSetup, ThreadPool, threadPool } from "../core/host.ts";
import { limitsUnder } from "./engine-thread.ts";
import { tuneForThreads } from "./v8-tuning.ts";

/** The threads of a process, and where they find its plug-ins. */
export interface Threads {
  readonly count: number;
  readonly modules?: readonly string[];
  /** Where the paths of the modules start from. Default: the working directory. */
  readonly folder?: string;
  /** Default: dist/helper.js. */
  readonly entry?: URL;
}

export interface HelperData {
  readonly setup: HelperSetup;
  /** Counts the helpers that have loaded their code. */
  readonly loaded: Int32Array;
  readonly plugIns: { modules: readonly string[]; folder: string; fingerprints: (string | undefined)[] };
}

export const plugInsOf = (
  engine: Engine,
  modules: readonly string[],
  folder = process.cwd(),
): HelperData["plugIns"] => ({
  modules,
  folder,
  fingerprints: engine.registry.algebras.map((each) => fingerprints.get(each)),
});

/** Lets the engine's queries use several threads. They start when a query first wants them. */
export function attachThreads(engine: Engine, threads: Threads): void {
  const { count, modules = [], folder = process.cwd(), entry = new URL("helper.js", import.meta.url) } = threads;
  const plugIns = plugInsOf(engine, modules, folder);
  const loaded = new Int32Array(new SharedArrayBuffer(4));
  if (count === 1) tuneForThreads(count);
  engine.provide(
    threadPool,
    (context) =>
      new ThreadPool(context, count, (setup, transferList) => {
        const workerData: HelperData = { setup, plugIns, loaded };
        const resourceLimits = limitsUnder(setup.memoryLimit);
        // The pool notices a helper's end by itself, and fails the query that waits for it.
        new Worker(entry, { workerData, transferList, resourceLimits, execArgv: [] }).on("error", () => {}).unref();
      }),
  );
  // Before any column is loaded, since the pool decides where those lie.
  engine.use(threadPool);
}
