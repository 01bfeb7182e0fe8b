import type { Argv } from "yargs";
import { MOST_SERVERS } from "../../api/options.ts";
import {
  algebraOption,
  parseCount,
  parsed,
  parseMemory,
  parseThreads,
  repeatable,
  single,
} from "../arguments/option-values.ts";
import { reportFailure } from "../commands/with-session.ts";
import type { ExecutorThread } from "../executor.ts";

const MOST_SLOTS = 256;

const clusterFile = { describe: "The cluster file", type: "string", demandOption: true } as const;

/** Adds `terzo server` and `terzo cluster`. */
export function clusterCommands(commands: Argv, executor: ExecutorThread): Argv {
  // None of them opens a session.
  const perform = async (work: () => Promise<number>) => {
    executor.end();
    process.exitCode = await work().catch(reportFailure);
  };
  return commands
    .command(
      "server",
      "Run a data server of a cluster",
      (parser) =>
        parser.options({
          cluster: { ...single("The cluster file"), demandOption: true },
          number: {
            ...parsed("Which of the file's servers, from 1", parseCount("--number", MOST_SERVERS)),
            demandOption: true,
          },
          slots: parsed("How many tasks run at once (default: one for each core)", parseCount("--slots", MOST_SLOTS)),
          memory: parsed("Budget of all slots together (default: a quarter of RAM)", parseMemory),
          threads: parsed("Threads that one task may use (default: the cores, at most 8)", parseThreads),
          algebra: algebraOption,
          listen: single("Listen on this address of the machine instead of the file's"),
        }),
      async ({ algebra = [], ...args }) => {
        await perform(async () => (await import("./server.ts")).runServer({ ...args, algebras: algebra }));
        // The threads of the slots never end by themselves.
        process.exit();
      },
    )
    .command("cluster", "Set up a cluster, or look at it: terzo cluster init|status FILE", (parser) =>
      parser
        .demandCommand(1, "write: terzo cluster init FILE, or terzo cluster status FILE")
        .command(
          "init <file>",
          "Write a cluster file and its keys; without options, only keys for an existing file",
          (inner) =>
            inner.positional("file", clusterFile).options({
              master: { ...single("The master, as ADDRESS:/DIRECTORY:PORT"), implies: "server" },
              server: repeatable("A data server, in the same form; repeatable. The first is also the default master"),
            }),
          ({ file, master, server = [] }) =>
            perform(async () => (await import("./init.ts")).initCluster(file, master, server)),
        )
        .command(
          "status <file>",
          "Show each data server's version, algebras, load and disk",
          (inner) => inner.positional("file", clusterFile),
          ({ file }) => perform(async () => (await import("./status.ts")).showStatus(file)),
        ),
    );
}
