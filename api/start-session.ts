import type { Transferable } from "node:worker_threads";
import type { ClusterAccess } from "../cluster/master/attach.ts";
import { type CancelFlag, serveBridge } from "../core/front.ts";
import type { EngineOptions } from "./options.ts";
import type { StartedCluster } from "./start-cluster.ts";

/** What the engine's thread is sent. */
export interface EngineSetup<Options extends EngineOptions = EngineOptions> {
  readonly options: Options;
  readonly cluster: ClusterAccess | undefined;
}

/** The main thread's half of a session; `open` has the engine's thread build the other. Gives what ends both. */
export async function startSession<Options extends EngineOptions>(
  thread: { readonly cancel: CancelFlag; call(method: "close", args: []): Promise<void> },
  options: Options,
  open: (setup: EngineSetup<Options>, ports: Transferable[], cluster: StartedCluster | undefined) => Promise<void>,
): Promise<() => Promise<void>> {
  const cluster =
    options.servers || options.cluster !== undefined
      ? (await import("./start-cluster.ts")).startCluster(options)
      : undefined;
  const access = cluster && { size: cluster.size, coordinator: serveBridge(cluster.handlers, thread.cancel) };
  const setup = { options: { ...options, memory: cluster?.memory ?? options.memory }, cluster: access };
  await open(setup, access ? [access.coordinator.port] : [], cluster);
  return () => thread.call("close", []).finally(() => cluster?.close());
}
