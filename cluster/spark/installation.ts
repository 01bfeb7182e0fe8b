import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { UserError } from "../../core/front.ts";

/** The path of spark-submit: under SPARK_HOME if that is set, else on the path. */
export function findSparkSubmit(): string | undefined {
  const { SPARK_HOME, PATH = "" } = process.env;
  const folders = SPARK_HOME ? [resolve(SPARK_HOME, "bin")] : PATH.split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, "spark-submit")).find(existsSync);
}

export function requireSparkSubmit(): string {
  const submit = findSparkSubmit();
  if (submit) return submit;
  const { SPARK_HOME } = process.env;
  const where = SPARK_HOME ? `SPARK_HOME (${SPARK_HOME}) has no bin/spark-submit` : "spark-submit is not on the path";
  throw new UserError(`Spark was not found: ${where}`, {
    hint: `install Java 17 and Spark 4, as by: micromamba create -p DIR -c conda-forge pyspark
      then put DIR/bin on the path, or set SPARK_HOME to another installation`,
  });
}
