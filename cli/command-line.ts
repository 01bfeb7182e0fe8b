import bytes from "bytes";
import yargs, { type Argv } from "yargs";
import manifest from "../package.json" with { type: "json" };
import type { ExecutorThread } from "./executor-thread.ts";
import { FORMAT_NAMES } from "./formats/format.ts";
import { EXIT, homeFolder, LEAST_MEMORY, MOST_SERVERS, type Options } from "./options.ts";
import { runScripts } from "./run.ts";

/** For an option that takes one value; of several, the last counts. */
const single = (describe: string) =>
  ({ describe, type: "string", requiresArg: true, coerce: (value: string | string[]) => last(value) }) as const;
const repeatable = (describe: string) => ({ describe, type: "string", array: true, nargs: 1 }) as const;
const last = <T>(value: T | T[]): T => (Array.isArray(value) ? value[value.length - 1] : value);

function parseMemory(text: string): number {
  const size = /^\d+(\.\d+)?\s*[kmgt]?b?$/i.test(text) ? bytes.parse(text.replace(/([kmgt])$/i, "$1b")) : null;
  if (size === null || size < LEAST_MEMORY)
    throw new Error(`--memory takes a size from 1M up, such as 256M, not "${text}"`);
  return size;
}

function parseServers(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_SERVERS) return Number(text);
  throw new Error(`--servers takes a number from 1 to ${MOST_SERVERS}, not "${text}"`);
}

function parseEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new Error(`--encoding takes a name such as utf-8, latin1 or utf-16le, not "${name}"`);
  }
}

const parsed = <T>(describe: string, parse: (text: string) => T) => ({
  ...single(describe),
  coerce: (value: string | string[]) => parse(last(value)),
});

/** The options of every command that opens a session. */
export function sessionOptions(parser: Argv) {
  return parser.options({
    home: single("Where databases live (default: $TERZO_HOME, else ~/.terzo)"),
    servers: { ...parsed("Start this many local data servers", parseServers), conflicts: "cluster" },
    cluster: single("Use the data servers that this file lists"),
    runner: { ...single("Who runs the stages of parallel jobs"), choices: ["local", "spark"], default: "local" },
    algebra: repeatable("Load a plug-in: a .ts or .js file, a folder or a package; repeatable"),
    memory: parsed("Budget per process, such as 256M (default: a quarter of RAM)", parseMemory),
    format: { ...single("How results are written"), choices: FORMAT_NAMES, default: "table" },
    encoding: { ...parsed("Of the files that are read", parseEncoding), default: "utf-8" },
    report: single("Write one JSON line per command to this file"),
  });
}

export function optionsOf(args: Awaited<ReturnType<typeof sessionOptions>["argv"]>): Options {
  return {
    home: homeFolder(args.home),
    servers: args.servers,
    cluster: args.cluster,
    runner: args.runner as Options["runner"],
    algebras: args.algebra ?? [],
    memory: args.memory,
    format: args.format as Options["format"],
    encoding: args.encoding,
    report: args.report,
  };
}

export async function runCommandLine(words: readonly string[], executor: ExecutorThread): Promise<void> {
  await yargs(words)
    .scriptName("terzo")
    .locale("en")
    .command("$0", "Explore at a prompt", sessionOptions, async (args) => {
      const { prompt } = await import("./prompt/prompt.ts");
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
          .positional("files", { describe: "Without any, those of --algebra are checked", type: "string", array: true })
          .describe("home", "Where databases live (default: a temporary folder)")
          .hide("format")
          .hide("report")
          .check(
            ({ files, algebra }) => Boolean(files?.length || algebra?.length) || "name test files or an --algebra",
          ),
      async (args) => {
        const { test } = await import("./test.ts");
        process.exitCode = await test(executor, optionsOf(args), args.files ?? [], Boolean(args.home));
      },
    )
    .command("algebra", "Start a plug-in: terzo algebra new FOLDER", (parser) =>
      parser.demandCommand(1, "write: terzo algebra new FOLDER").command(
        "new <folder>",
        "Write a small working algebra into the folder",
        (inner) => inner.positional("folder", { type: "string", demandOption: true }),
        async ({ folder }) => {
          process.exitCode = (await import("./new-algebra.ts")).newAlgebra(folder);
        },
      ),
    )
    .version(manifest.version)
    .strict()
    .wrap(Math.min(110, process.stdout.columns ?? 110))
    .fail((message, error) => {
      if (!message) throw error;
      process.stderr.write(`terzo: ${message}\nSee terzo --help and terzo run --help.\n`);
      process.exit(EXIT.wrongCall);
    })
    .parseAsync();
}
