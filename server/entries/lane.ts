import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { loadPlugIns } from "../../api/load-algebras.ts";
import { createEngine } from "../../api/wiring.ts";
import { toPlainError } from "../../core/host.ts";
import { Executor } from "../lane/executor.ts";
import type { FromLane, LaneSetup } from "../lane/protocol.ts";

const port = parentPort as MessagePort;
const setup = workerData as LaneSetup;

async function start(): Promise<void> {
  const engine = createEngine({ plugIns: await loadPlugIns(setup.options.algebras), memory: setup.link.memoryLimit });
  const executor = new Executor(engine, setup, port);
  // Now, so that no client waits for it.
  await import("../../optimizer/index.ts").then(({ parserLoaded }) => parserLoaded);
  port.on("message", (message) => executor.hear(message));
  port.postMessage({ ready: true } satisfies FromLane);
}

start().catch((error) => {
  port.postMessage({ ready: true, error: toPlainError(error) } satisfies FromLane);
  process.exit(1);
});
