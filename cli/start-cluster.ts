import { join } from "node:path";
import type { ClusterAccess } from "../cluster/attach.ts";
import { Coordinator } from "../cluster/coordinator.ts";
import { LocalFleet } from "../cluster/local-fleet.ts";
import { builtInRunner } from "../cluster/runner.ts";
import { type CancelFlag, defaultMemory, serveBridge } from "../core/front.ts";
import { masterFolder } from "../psfs/folder.ts";
import { Network } from "../psfs/sockets.ts";
import { patienceMs, type ServerSettings } from "./cluster-options.ts";
import type { Options } from "./options.ts";

export interface StartedCluster {
  readonly access: ClusterAccess;
  /** The budget of each process. */
  readonly memory: number;
  close(): Promise<void>;
}

/** The main thread's half of a cluster of local servers. */
export function startCluster(options: Options, cancel: CancelFlag): StartedCluster {
  const size = options.servers ?? 0;
  const memory = options.memory ?? Math.floor(defaultMemory() / (size + 1));
  const network = new Network(patienceMs());
  const settings: ServerSettings = {
    algebras: options.algebras,
    origin: process.cwd(),
    memory,
    patienceMs: network.patienceMs,
  };
  const fleet = new LocalFleet({
    size,
    entry: new URL("data-server.js", import.meta.url),
    folder: join(options.home, "servers"),
    settings,
    patienceMs: network.patienceMs,
  });
  const coordinator = new Coordinator({ fleet, network, runner: builtInRunner, folder: masterFolder(options.home) });
  return {
    access: { size, coordinator: serveBridge(coordinator.handlers(), cancel) },
    memory,
    close: () => coordinator.close(),
  };
}
