import yargs from "yargs";
import { visibleText } from "../../api/terminal-text.ts";
import manifest from "../../package.json" with { type: "json" };
import { clusterCommands } from "../cluster/commands.ts";
import { runScripts } from "../commands/run.ts";
import { consoleOptions } from "../console/options.ts";
import type { ExecutorThread } from "../executor.ts";
import { serverCommands } from "../server/commands.ts";
import { repeatable } from "./option-values.ts";
import { EXIT } from "./options.ts";
import { optionsOf, sessionOptions } from "./session-options.ts";

export async function runCommandLine(words: readonly string[], executor: ExecutorThread): Promise<void> {
  const sessionCommands = yargs(words)
    .scriptName("terzo")
    .locale("en")
    .command("$0", "Explore at a prompt", sessionOptions, async (args) => {
      const { prompt } = await import("../prompt/prompt.ts");
      process.exitCode = await prompt(executor, optionsOf(args));
    })
    .command(
      "run [files..]",
      "Run scripts",
      (parser) =>
        sessionOptions(parser)
          .positional("files", { describe: "Scripts, run in order in one session", type: "string", array: true })
          .option("e", repeatable("Run this text instead; repeatable"))
          .option("keep-going", { describe: "Go on after a failed command", type: "boolean", default: false })
          .check(({ files, e }) => !files?.length !== !e?.length || "name either scripts or -e TEXT"),
      async (args) => {
        const scripts = args.e
          ? [{ name: "-e", text: `${args.e.join("\n\n")}\n` }]
          : args.files?.map((name) => ({ name }));
        process.exitCode = await runScripts(executor, optionsOf(args), scripts ?? [], args.keepGoing);
      },
    )
    .command(
      "test [files..]",
      "Run .test and .examples files, or check a plug-in's examples and laws",
      (parser) =>
        sessionOptions(parser)
          .positional("files", {
            describe: "FILE, or FILE:LINE for one case; without any, --algebra is checked",
            type: "string",
            array: true,
          })
          .option("fill", { describe: 'Write the answer into each line "#yields ?"', type: "boolean", default: false })
          .describe("home", "Where databases live (default: a temporary folder)")
          .hide("format")
          .hide("report")
          .check(
            ({ files, algebra }) => Boolean(files?.length || algebra?.length) || "name test files or an --algebra",
          ),
      async (args) => {
        const { test } = await import("../commands/test.ts");
        process.exitCode = await test(executor, optionsOf(args), args.files ?? [], {
          homeIsNamed: Boolean(args.home),
          fill: args.fill,
        });
      },
    )
    .command(
      "console",
      "Explore in a browser, with tables, charts and maps",
      (parser) => consoleOptions(sessionOptions(parser)),
      async (args) => {
        executor.end();
        const { runConsole } = await import("../console/run.ts");
        const tiles = args.tiles ? { url: args.tiles, credit: args.tilesCredit ?? "" } : undefined;
        process.exitCode = await runConsole({ engine: optionsOf(args), port: args.port ?? 0, tiles }, args.open);
      },
    )
    .command("algebra", "Start a plug-in: terzo algebra new FOLDER", (parser) =>
      parser.demandCommand(1, "write: terzo algebra new FOLDER").command(
        "new <folder>",
        "Write a small working algebra into the folder",
        (inner) => inner.positional("folder", { type: "string", demandOption: true }),
        async ({ folder }) => {
          process.exitCode = (await import("../commands/new-algebra.ts")).newAlgebra(folder);
        },
      ),
    );
  await clusterCommands(serverCommands(sessionCommands, executor), executor)
    .version(manifest.version)
    .strict()
    .wrap(Math.min(110, process.stdout.columns ?? 110))
    .fail((message, error) => {
      if (!message) throw error;
      process.stderr.write(`terzo: ${visibleText(message)}\nSee terzo --help and terzo run --help.\n`);
      process.exit(EXIT.wrongCall);
    })
    .parseAsync();
}
