// Needs Spark: npm run test:spark

import { existsSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { defineNums, eventually, Master } from "../../support/cluster.js";
import { endlessJob, GATE, gateIn, ListedCluster, Service } from "../../support/services.js";
import { StandaloneSpark, sparkUiOf } from "../../support/standalone-spark.js";

const ROWS = 20_000;
const TOTAL = (ROWS * (ROWS + 1)) / 2;
const DEFINITIONS = [defineNums(ROWS), "let twice = nums feed spread[2; No, TRUE;]"];
const SHUFFLE = "twice hadoopReduce[Tag, DLF, 3; .] collect[] sum[No]";
const heldUpBy = (gate) => `twice hadoopMap[DLF; . ${gate.filter}] collect[] sum[No]`;

/** Only at a terminal does a session outlive Ctrl-C. All that it shows comes out on standard error. */
const AT_A_TERMINAL = ["python3", "-c", "import os, pty, sys; os.dup2(2, 1); pty.spawn(sys.argv[1:])"];

const spark = new StandaloneSpark();

beforeAll(() => spark.start());
afterAll(() => spark.stop());

describe("with data servers that need keys", () => {
  let cluster;
  let master;
  let ui;

  beforeAll(async () => {
    cluster = await ListedCluster.create({ size: 2 });
    await cluster.startServers(...GATE);
    master = await cluster.startMaster({ flags: [...GATE, ...spark.flags], env: spark.env, wrapper: AT_A_TERMINAL });
    await master.run(...DEFINITIONS, `query ${SHUFFLE}`);
    ui = await sparkUiOf(master);
  });
  afterAll(() => cluster.remove());

  /** The Spark job of the first stage of the session's latest job, once it is over. */
  async function latestSparkJob() {
    const name = `job ${await master.number("SEC2JOBS feed max[Job]")}, `;
    return ui.until("jobs", (jobs) =>
      jobs.findLast((job) => job.description.startsWith(name) && job.status !== "RUNNING"),
    );
  }

  test("each stage is a job of one application, with a readable name", async () => {
    expect(await master.number(SHUFFLE)).toBe(TOTAL);
    const jobs = await ui.until("jobs?status=succeeded", (found) => found.length === 4 && found.reverse());
    expect(jobs.map(({ description, numCompletedTasks }) => [description, numCompletedTasks])).toEqual([
      ["job 1, hadoopReduce: shuffle", 2],
      ["job 1, hadoopReduce: reduce", 3],
      ["job 2, hadoopReduce: shuffle", 2],
      ["job 2, hadoopReduce: reduce", 3],
    ]);
  });

  test("a user's error is not tried again", async () => {
    const query = "twice hadoopMap[DLF; . filter[.No = 7] extend[Big: .No * 9007199254740991]] collect[] sum[Big]";
    expect(await master.error(`query ${query}`)).toMatch(/^on data server 2: int overflow/);
    expect((await latestSparkJob()).numFailedTasks).toBe(0);
    expect(await master.number("SEC2TASKS feed max[Attempts]")).toBe(1);
  });

  test("cancelling a query cancels its job", async () => {
    const record = master.attempt(endlessJob("twice"));
    await ui.until("jobs?status=running", (jobs) => jobs.some((job) => job.numActiveTasks > 0));
    master.child.stdin.write("\x03");
    expect((await record).error).toMatch(/cancelled/i);
    expect(await latestSparkJob()).toMatchObject({ status: "FAILED", numCompletedTasks: 0 });
    expect(await master.number(SHUFFLE)).toBe(TOTAL);
  });

  test("Spark retries the task of a data server that was killed", async () => {
    const gate = gateIn(cluster.folder);
    const answer = master.number(heldUpBy(gate));
    expect(await gate.reached()).toBe(cluster.servers[2].child.pid);
    await cluster.servers[2].stop("SIGKILL");
    await cluster.startServer(2, ...GATE);
    expect(await answer).toBe(TOTAL);
    expect((await latestSparkJob()).numFailedTasks).toBeGreaterThan(0);
    await master.pids();
  });

  test("killing an executor in mid-job leaves the answer right", async () => {
    await ui.until("executors", (executors) => executors.filter(({ id }) => id !== "driver").length === 2);
    const gate = gateIn(cluster.folder);
    const answer = master.number(heldUpBy(gate));
    await gate.reached();
    await ui.until("jobs?status=running", ([job]) => job?.numCompletedTasks === 1);
    const busy = await ui.until("executors", (executors) => {
      const active = executors.filter(({ activeTasks }) => activeTasks > 0);
      return active.length === 1 && active[0];
    });
    process.kill(spark.pidOfExecutor(ui.id, busy.id), "SIGKILL");
    expect(await answer).toBe(TOTAL);
    gate.open();
    expect(await latestSparkJob()).toMatchObject({ status: "SUCCEEDED", numFailedTasks: 1 });
  });

  test("the application ends with its master, even one that is killed", async () => {
    master.child.kill("SIGKILL");
    const refusal = await eventually(() =>
      fetch(ui.url, { method: "HEAD", redirect: "manual" }).then(
        () => undefined,
        (error) => error,
      ),
    );
    expect(refusal).toBeInstanceOf(TypeError);
  });
});

test("a speculative attempt goes to another data server, and overtakes one that is held up", async () => {
  const settings = ["speculation=true", "speculation.quantile=0.5", "speculation.task.duration.threshold=1s"];
  const flags = [...GATE, ...spark.flags, ...settings.map((setting) => `--spark-conf=spark.${setting}`)];
  const master = await Master.start({ servers: 2, flags, env: spark.env });
  onTestFinished(() => master.stop().then(() => master.remove()));
  await master.run(...DEFINITIONS);
  const [pids, gate] = [await master.pids(), gateIn(master.folder)];
  expect(await master.number(heldUpBy(gate))).toBe(TOTAL);
  const winner = await master.number("SEC2TASKS feed filter[.Row = 2] extract[Server]");
  expect(pids.toSpliced(winner - 1, 1)).toEqual([await gate.reached()]);
});

const runner = process.env.CONFORMANCE_RUNNER ?? "";

test.skipIf(!existsSync(runner))("the tour gives SECONDO's answers", async () => {
  const tour = new Service(
    [process.execPath, runner, ...spark.flags.map((flag) => `--flag=${flag}`), "tour"],
    spark.env,
  );
  expect(await tour.ended, tour.output).toBe(0);
});
