import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { requireSparkSubmit } from "../cluster/spark/installation.ts";
import { defaultMemory } from "../core/front.ts";
import type { Bench } from "./bench.ts";
import type { Timings } from "./suite.ts";
import { fileOf, sqlColumns, TABLES } from "./tpch/tables.ts";
import { TPCH } from "./tpch/workload.ts";
import { filesOf } from "./workload.ts";

export const SPARK_CORES = 2;

// Spark's defaults suit large clusters. These favour it on one machine.
const SETTINGS = [
  `spark.driver.memory=${Math.floor(defaultMemory() / 2 ** 20)}m`,
  "spark.driver.extraJavaOptions=-XX:+UseParallelGC",
  `spark.sql.shuffle.partitions=${SPARK_CORES}`,
  "spark.sql.codegen.cache.maxEntries=5000",
  "spark.ui.enabled=false",
  "spark.log.level=ERROR",
];

export interface QueryGroup {
  /** Statements that are run first, untimed. What they set holds for later groups too. */
  readonly preparation: readonly string[];
  readonly queries: Readonly<Record<string, string>>;
  readonly runs: number;
}

/** The median of the warm runs of each query and its answer, all from one JVM that has the TPC-H tables cached. */
export function timeInSpark(bench: Bench, groups: readonly QueryGroup[]): { version: string; timings: Timings } {
  const [files, folder] = [filesOf(bench, TPCH), bench.folder()];
  const [input, output] = ["work.json", "timings.json"].map((name) => join(folder, name));
  const tables = TABLES.map((name) => ({ name, file: fileOf(name, files), columns: sqlColumns(name) }));
  writeFileSync(input, JSON.stringify({ tables, groups }));
  const program = fileURLToPath(new URL("spark_sql.py", import.meta.url));
  const settings = [...SETTINGS, `spark.local.dir=${folder}`].flatMap((setting) => ["--conf", setting]);
  bench.note("the queries in Spark");
  const { status, stdout, stderr } = spawnSync(
    requireSparkSubmit(),
    ["--master", `local[${SPARK_CORES}]`, ...settings, program, input, output],
    { cwd: folder, env: { ...process.env, SPARK_LOCAL_IP: "127.0.0.1" }, encoding: "utf8", maxBuffer: Infinity },
  );
  if (status !== 0) throw new Error(`Spark failed: ${stdout}${stderr}`);
  return JSON.parse(readFileSync(output, "utf8"));
}
