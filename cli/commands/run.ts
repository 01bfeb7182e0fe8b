import { EXIT, type Options } from "../arguments/options.ts";
import type { ExecutorThread, Script } from "../executor.ts";
import { withSession } from "./with-session.ts";

/** `terzo run`. Gives the exit status. */
export function runScripts(
  executor: ExecutorThread,
  options: Options,
  scripts: readonly Script[],
  keepGoing: boolean,
): Promise<number> {
  return runToEnd(executor, options, () => executor.call("runScripts", [scripts, keepGoing]));
}

/** Runs work that says whether it succeeded, and that Ctrl-C cancels. Gives the exit status. */
export function runToEnd(executor: ExecutorThread, options: Options, work: () => Promise<boolean>): Promise<number> {
  // Only once: a second Ctrl-C ends the process, which the database survives as it does any crash.
  process.once("SIGINT", () => executor.cancel.set());
  return withSession(executor, options, false, async () => {
    if (await work()) return 0;
    return executor.cancel.isSet ? EXIT.interrupted : EXIT.failed;
  });
}
