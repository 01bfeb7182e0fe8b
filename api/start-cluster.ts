import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readCatalog } from "../cluster/catalog.ts";
import { Coordinator, type CoordinatorHandlers, type Overview } from "../cluster/master/coordinator.ts";
import type { Fleet } from "../cluster/master/fleet.ts";
import { listedFleet } from "../cluster/master/listed-fleet.ts";
import { LocalFleet } from "../cluster/master/local-fleet.ts";
import { builtInRunner, type JobRunner } from "../cluster/master/runner.ts";
import { requireSparkSubmit } from "../cluster/spark/installation.ts";
import { SparkRunner } from "../cluster/spark/spark-runner.ts";
import { defaultMemory } from "../core/front.ts";
import { masterFolder } from "../psfs/folder.ts";
import { readKeys } from "../psfs/keys.ts";
import { Network } from "../psfs/sockets.ts";
import { keyFileOf, patienceMs, type ServerSettings } from "./cluster-options.ts";
import type { EngineOptions } from "./options.ts";
import { visibleText } from "./terminal-text.ts";

export interface StartedCluster {
  readonly size: number;
  readonly handlers: CoordinatorHandlers;
  /** The budget of the master's process. */
  readonly memory: number | undefined;
  overview(): Overview;
  close(): Promise<void>;
}

interface Servers {
  readonly size: number;
  readonly fleet: Fleet;
  readonly network: Network;
  readonly memory: number | undefined;
  /** How other machines reach the master. */
  readonly remote?: { readonly host: string; readonly keyFile: string };
}

const beside = (name: string): URL => new URL(name, import.meta.url);

/** The main thread's half of a cluster. Nothing is started or called before a command needs it. */
export function startCluster(options: EngineOptions): StartedCluster {
  const servers = options.cluster === undefined ? localServers(options) : listedServers(options.cluster, options);
  const { size, fleet, network, memory } = servers;
  const runner = runnerFor(options, servers);
  const coordinator = new Coordinator({ fleet, network, runner, folder: masterFolder(options.home) });
  return {
    size,
    handlers: coordinator.handlers(),
    memory,
    overview: () => coordinator.overview(),
    close: () => coordinator.close(),
  };
}

function localServers(options: EngineOptions): Servers {
  const size = options.servers ?? 0;
  const memory = options.memory ?? Math.floor(defaultMemory() / (size + 1));
  const network = new Network(patienceMs());
  const settings: ServerSettings = {
    algebras: options.algebras,
    origin: process.cwd(),
    memory,
    threads: options.threads ?? Math.max(Math.floor(availableParallelism() / size), 1),
    patienceMs: network.patienceMs,
  };
  const fleet = new LocalFleet({
    size,
    entry: beside("data-server.js"),
    folder: join(options.home, "servers"),
    settings,
    patienceMs: network.patienceMs,
  });
  return { size, fleet, network, memory };
}

function listedServers(file: string, { memory }: EngineOptions): Servers {
  const catalog = readCatalog(file);
  const keyFile = keyFileOf(file);
  return {
    size: catalog.servers.length,
    fleet: listedFleet(catalog),
    network: new Network(patienceMs(), readKeys(keyFile)),
    memory,
    remote: { host: catalog.master.host, keyFile },
  };
}

function runnerFor({ spark, home }: EngineOptions, { size, network, remote }: Servers): JobRunner {
  if (!spark) return builtInRunner;
  return new SparkRunner({
    ...spark,
    submit: requireSparkSubmit(),
    driver: fileURLToPath(beside("terzo_driver.py")),
    relay: [process.execPath, fileURLToPath(beside("spark-relay.js"))],
    log: join(home, "spark.log"),
    servers: size,
    network,
    remote,
    note: (text) => process.stderr.write(`terzo: ${visibleText(text)}\n`),
  });
}
