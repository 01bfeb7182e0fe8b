// What spark-submit is started with.

import { availableParallelism } from "node:os";

/** More than Terzo's own limit, since Spark also counts lost executors and attempts that found a copy missing. */
const TASK_FAILURES = 12;
const LOOPBACK = "127.0.0.1";

const DEFAULTS = [
  `spark.task.maxFailures=${TASK_FAILURES}`,
  "spark.log.level=WARN",
  "spark.ui.showConsoleProgress=false",
];

export interface SparkChoices {
  readonly master: string | undefined;
  /** Each is NAME=VALUE. */
  readonly settings: readonly string[];
  /** The number of data servers. */
  readonly servers: number;
  /** How other machines reach the master; missing if the data servers are local. */
  readonly remote: { readonly host: string; readonly keyFile: string } | undefined;
}

/** In local mode, only the URL can allow retries. */
const masterOf = ({ master, servers }: SparkChoices): string =>
  (master ?? `local[${Math.max(servers, availableParallelism())}]`).replace(
    /^local(?:\[(\d+|\*)\])?$/,
    (_, threads = 1) => `local[${threads},${TASK_FAILURES}]`,
  );

export function submitArguments(choices: SparkChoices): string[] {
  // Of two settings of one name, the later counts.
  const settings = [...DEFAULTS, ...choices.settings].flatMap((setting) => ["--conf", setting]);
  return [
    "--master",
    masterOf(choices),
    "--deploy-mode",
    "client",
    "--name",
    `Terzo (process ${process.pid})`,
    ...settings,
  ];
}

/** Left alone, Spark would open its ports on every interface, even with all executors on this machine. */
export function submitEnvironment(choices: SparkChoices): NodeJS.ProcessEnv {
  const host = choices.remote && !masterOf(choices).startsWith("local") ? choices.remote.host : LOOPBACK;
  return process.env.SPARK_LOCAL_IP
    ? process.env
    : { SPARK_LOCAL_HOSTNAME: host, ...process.env, SPARK_LOCAL_IP: host };
}
