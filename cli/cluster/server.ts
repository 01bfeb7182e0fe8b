import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { keyFileOf, patienceMs, type ServerSettings } from "../../api/cluster-options.ts";
import { LEAST_MEMORY } from "../../api/options.ts";
import { counted, visibleText } from "../../api/terminal-text.ts";
import { tuneForTasks } from "../../api/v8-tuning.ts";
import { addressOf, readCatalog } from "../../cluster/catalog.ts";
import { startDataServer } from "../../cluster/server/data-server.ts";
import { defaultMemory, messageOf, UserError } from "../../core/front.ts";
import { readKeys } from "../../psfs/keys.ts";
import { Network } from "../../psfs/sockets.ts";
import { EXIT } from "../arguments/options.ts";

/** Other sessions' tasks die with the process, so a slow task gets much longer to stop than on a local server. */
const CANCEL_GRACE_MS = 30_000;

/** Every slot has helpers of its own, and each of those a heap. */
const MOST_DEFAULT_THREADS = 8;

export interface ServerOptions {
  readonly cluster: string;
  readonly number: number;
  readonly slots: number | undefined;
  readonly memory: number | undefined;
  readonly threads: number | undefined;
  readonly algebras: readonly string[];
  readonly listen: string | undefined;
}

/** `terzo server`. Gives the exit status once a signal has stopped it. */
export async function runServer(options: ServerOptions): Promise<number> {
  const { cluster, number, algebras, slots = availableParallelism() } = options;
  const { threads = Math.min(availableParallelism(), MOST_DEFAULT_THREADS) } = options;
  const { servers } = readCatalog(cluster);
  const entry = servers[number - 1];
  if (!entry) throw new UserError(`${cluster} lists only ${counted(servers.length, "data server")}`);
  const network = new Network(patienceMs(), readKeys(keyFileOf(cluster)));
  const memory = Math.floor((options.memory ?? defaultMemory()) / slots);
  if (memory < LEAST_MEMORY) throw new UserError(`--memory must give each of the ${slots} slots at least 1M`);
  const settings: ServerSettings = { algebras, origin: process.cwd(), memory, threads, patienceMs: network.patienceMs };
  const address = addressOf({ ...entry, host: options.listen ?? entry.host });
  const folder = makeFolder(join(entry.directory, "PSFS"));
  const log = (text: string) => process.stderr.write(`terzo: data server ${number} ${visibleText(text)}\n`);

  const stopSignal = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  const server = await startDataServer({
    folder,
    address,
    network,
    slots,
    slotEntry: new URL("task-slot.js", import.meta.url),
    settings,
    graceMs: CANCEL_GRACE_MS,
    onStuck() {
      log(`ends, as a cancelled task has not stopped within ${CANCEL_GRACE_MS / 1000} s`);
      process.exit(EXIT.failed);
    },
  });
  tuneForTasks(slots);
  log(`listens on ${address}, with ${counted(slots, "slot")} and its data in ${folder}`);
  await stopSignal;
  await server.stop();
  log("has stopped");
  return 0;
}

function makeFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  } catch (error) {
    throw new UserError(`cannot make the folder ${path}: ${messageOf(error)}`);
  }
}
