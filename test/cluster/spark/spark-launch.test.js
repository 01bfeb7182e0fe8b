// What can be tested of the Spark runner without Spark.

import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { submitArguments, submitEnvironment } from "../../../cluster/spark/submission.ts";
import { workFolder } from "../../support/terzo.js";

function setEnvironment(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

test.each([
  [["--runner", "spark"], "needs --servers or --cluster"],
  [["--servers", "1", "--spark-master", "local"], "need --runner spark"],
  [["--servers", "1", "--runner", "spark", "--spark-conf", "memory"], "takes spark.NAME=VALUE"],
])("%j is a wrong call", async (flags, message) => {
  expect(await workFolder().run("query 1", ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test("where Spark is missing, the message says how to get it", async () => {
  const { run, path } = workFolder();
  setEnvironment("SPARK_HOME", path);
  const { status, stderr } = await run("query 1", "--servers", "1", "--runner", "spark");
  expect(status).toBe(2);
  expect(stderr).toMatch(/has no bin\/spark-submit.*conda-forge pyspark/s);
});

test("a Spark that ends fails the job with its reason, and the next job starts it again", async () => {
  const { run, path, read } = workFolder();
  const submit = join(path, "bin", "spark-submit");
  mkdirSync(join(path, "bin"));
  writeFileSync(submit, '#!/bin/sh\necho "$*" >> calls\necho "JAVA_HOME is not set"\nexit 3\n');
  chmodSync(submit, 0o755);
  setEnvironment("SPARK_HOME", path);
  const flags = ["--servers", "1", "--runner", "spark", "--spark-conf", "spark.a=b c", "--keep-going"];
  const { status, stdout, stderr } = await run(`${"query hadoopMapAll(1) count;\n".repeat(2)}query 6 * 7`, ...flags);
  expect([status, stdout]).toEqual([1, "42\n"]);
  expect(stderr.match(/Spark has ended with status 3: JAVA_HOME is not set/g)).toHaveLength(2);
  expect(read("calls").match(/--conf spark\.a=b c \S+terzo_driver\.py/g)).toHaveLength(2);
});

test("a local Spark retries tasks and keeps to the loopback interface", () => {
  setEnvironment("SPARK_LOCAL_IP", undefined);
  const choices = { settings: [], servers: 2, remote: { host: "alpha", keyFile: "k" } };
  const masterFor = (master) => submitArguments({ ...choices, master })[1];
  const addressFor = (master) => submitEnvironment({ ...choices, master }).SPARK_LOCAL_IP;
  expect(["local", "local[*]", "local[3,2]", "yarn"].map(masterFor)).toEqual([
    "local[1,12]",
    "local[*,12]",
    "local[3,2]",
    "yarn",
  ]);
  expect([undefined, "local[2]", "spark://beta:7077"].map(addressFor)).toEqual(["127.0.0.1", "127.0.0.1", "alpha"]);
});
