import yargs, { type Argv } from "yargs";
import { homeFolder, MOST_SERVERS } from "../../api/options.ts";
import { visibleText } from "../../api/terminal-text.ts";
import manifest from "../../package.json" with { type: "json" };
import { clusterCommands } from "../cluster/commands.ts";
import { runScripts } from "../commands/run.ts";
import type { ExecutorThread } from "../executor.ts";
import { FORMAT_NAMES } from "../formats/format.ts";
import {
  algebraOption,
  parseCount,
  parsed,
  parseEncoding,
  parseMemory,
  parseSparkSetting,
  parseThreads,
  repeatable,
  single,
} from "./option-values.ts";
import { EXIT, type Options } from "./options.ts";

/** The options of every command that opens a session. */
export function sessionOptions(parser: Argv) {
  return parser
    .options({
      home: single("Where databases live (default: $TERZO_HOME, else ~/.terzo)"),
      servers: {
        ...parsed("Start this many local data servers", parseCount("--servers", MOST_SERVERS)),
        conflicts: "cluster",
      },
      cluster: single("Use the data servers that this file lists"),
      runner: { ...single("Who runs the stages of parallel jobs"), choices: ["local", "spark"], default: "local" },
      "spark-master": single("Where Spark runs, such as spark://HOST:7077 (default: on this machine)"),
      "spark-conf": {
        ...repeatable("A Spark setting, as spark.NAME=VALUE; repeatable"),
        coerce: (settings: string[]) => settings.map(parseSparkSetting),
      },
      algebra: algebraOption,
      memory: parsed("Budget per process, such as 256M (default: a quarter of RAM)", parseMemory),
      threads: parsed("Threads per process (default: the cores, divided among local servers)", parseThreads),
      format: { ...single("How results are written"), choices: FORMAT_NAMES, default: "table" },
      encoding: { ...parsed("Of the files that are read", parseEncoding), default: "utf-8" },
      report: single("Write one JSON line per command to this file"),
    })
    .check((args) => {
      if (args.runner === "spark")
        return Boolean(args.servers || args.cluster) || "--runner spark needs --servers or --cluster";
      return !(args["spark-master"] || args["spark-conf"]) || "--spark-master and --spark-conf need --runner spark";
    });
}

export function optionsOf(args: Awaited<ReturnType<typeof sessionOptions>["argv"]>): Options {
  return {
    home: homeFolder(args.home),
    servers: args.servers,
    cluster: args.cluster,
    spark: args.runner === "spark" ? { master: args["spark-master"], settings: args["spark-conf"] ?? [] } : undefined,
    algebras: args.algebra ?? [],
    memory: args.memory,
    threads: args.threads,
    format: args.format as Options["format"],
    encoding: args.encoding,
    report: args.report,
  };
}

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
  await clusterCommands(sessionCommands, executor)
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
