// A data server that a master started for --servers. It lives no longer than the channel between them.

import { rmSync } from "node:fs";
import type { LocalServerSetup } from "../../cluster/master/local-fleet.ts";
import { startDataServer } from "../../cluster/server/data-server.ts";
import { messageOf } from "../../core/front.ts";
import { Network } from "../../psfs/sockets.ts";
import type { ServerSettings } from "../cluster-options.ts";
import { tuneForTasks } from "../v8-tuning.ts";

const CANCEL_GRACE_MS = 800;

// Exiting would wait for the thread of a task that is busy.
const die = () => process.kill(process.pid, "SIGKILL");

process.once("message", ({ folder, address, sockets, size, settings }: LocalServerSetup<ServerSettings>) => {
  process.prependOnceListener("disconnect", () => rmSync(sockets, { recursive: true, force: true }));
  const slotEntry = new URL("task-slot.js", import.meta.url);
  const network = new Network(settings.patienceMs);
  startDataServer({
    folder,
    address,
    network,
    slots: 1,
    slotEntry,
    settings,
    onStuck: die,
    graceMs: CANCEL_GRACE_MS,
  }).then(
    () => {
      tuneForTasks(size);
      process.send?.("");
    },
    (error) => process.send?.(messageOf(error)),
  );
});
process.once("disconnect", die);
if (!process.connected) die();
