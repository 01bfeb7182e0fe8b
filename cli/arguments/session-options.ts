import type { Argv } from "yargs";
import { homeFolder, MOST_SERVERS } from "../../api/options.ts";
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
import type { Options } from "./options.ts";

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
