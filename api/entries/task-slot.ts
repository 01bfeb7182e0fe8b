// A thread of a data server that runs tasks.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { labelOf } from "../../cluster/algebra-labels.ts";
import type { SlotGreeting, SlotSetup } from "../../cluster/server/slot.ts";
import { TaskExecutor } from "../../cluster/server/task-executor.ts";
import { collectGarbage } from "../../core/front.ts";
import { toPlainError } from "../../core/host.ts";
import type { ServerSettings } from "../cluster-options.ts";
import { loadPlugIns } from "../load-algebras.ts";
import { createEngine } from "../wiring.ts";

const port = parentPort as MessagePort;
const setup = workerData as SlotSetup<ServerSettings>;
const greet = (greeting: SlotGreeting) => port.postMessage(greeting);

async function start(): Promise<void> {
  const { algebras, origin, memory, threads: count } = setup.settings;
  const threads = { count, modules: algebras, folder: origin };
  const engine = createEngine({ plugIns: await loadPlugIns(algebras, origin), memory, threads });
  const executor = new TaskExecutor(engine, setup);
  port.on("message", (order) => (order ? port.postMessage(executor.run(order)) : executor.open.forgetRemoved()));
  // Ends any marking, before `tuneForTasks`.
  collectGarbage();
  greet({ algebras: engine.registry.algebras.map(labelOf) });
}

start().catch((error) => {
  greet({ error: toPlainError(error) });
  // The server reports the error, and is then ended by whoever started it.
  port.on("message", () => {});
});
