// Runs on a Spark executor. Reads a line "JOB TASK" for each attempt, and answers with its problem or null, as JSON.

import { createInterface } from "node:readline";
import type { RelaySetup } from "../../cluster/spark/protocol.ts";
import { Relay } from "../../cluster/spark/relay.ts";
import { messageOf, UserError } from "../../core/front.ts";
import { readKeys } from "../../psfs/keys.ts";
import { Network } from "../../psfs/sockets.ts";

const { master, keyFile, patienceMs } = JSON.parse(process.argv[2]) as RelaySetup;
let relay: Relay | undefined;

async function attempt(job: number, task: number): Promise<string | undefined> {
  relay ??= new Relay(
    new Network(patienceMs, keyFile ? readKeys(process.env.TERZO_KEY_FILE || keyFile) : undefined),
    master,
  );
  return relay.attempt(job, task).catch((error) => {
    throw new UserError(`the master at ${master} ${messageOf(error)}`);
  });
}

createInterface(process.stdin)
  .on("line", async (line) => {
    const [job, task] = line.split(" ").map(Number);
    console.log(JSON.stringify((await attempt(job, task).catch(messageOf)) ?? null));
  })
  // Spark has ended the worker. A data server notices that its caller has gone, and cancels the task.
  .on("close", () => process.exit());
