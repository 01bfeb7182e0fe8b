import { parentPort, workerData } from "node:worker_threads";
import { CancelFlag, toPlainError } from "../../core/host.ts";
import { Executor } from "../executor.ts";
import type { Reply, Request } from "../executor-thread.ts";

const executor = new Executor(new CancelFlag(workerData));
const reply = (message: Reply) => parentPort?.postMessage(message);

parentPort?.on("message", async (request: Request | undefined) => {
  if (!request) return parentPort?.close();
  const { id, method, args } = request;
  try {
    reply({ id, value: await (executor[method] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    reply({ id, error: toPlainError(error) });
  }
});
