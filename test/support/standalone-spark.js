import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { requireSparkSubmit } from "../../cluster/spark/installation.ts";
import { freePort, Service } from "./services.js";

/** These JVMs live briefly and compute nothing, so starting fast is all that counts. */
const LIGHT = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/** A standalone Spark master with two workers of one core, all on the loopback interface. */
export class StandaloneSpark {
  #folder = mkdtempSync(join(tmpdir(), "terzo-spark-"));
  #daemons = [];
  /** For whatever starts a JVM. */
  env = { SPARK_LOCAL_IP: "127.0.0.1", SPARK_LOCAL_DIRS: this.#folder, JAVA_TOOL_OPTIONS: LIGHT };

  async start() {
    const port = await freePort();
    const url = `spark://127.0.0.1:${port}`;
    await this.#run("master.Master", "127.0.0.1", "--port", `${port}`).printed(/I have been elected leader/);
    // Spark speculates only on another host.
    const workers = ["127.0.0.1", "127.0.0.2"].map((host) =>
      this.#run("worker.Worker", host, "--cores", "1", "--memory", "1g", "--work-dir", join(this.#folder, host), url),
    );
    await Promise.all(workers.map((worker) => worker.printed(/Successfully registered with master/)));
    this.flags = ["--runner=spark", `--spark-master=${url}`, "--spark-conf=spark.ui.port=0"];
  }

  /** The process id of an executor of the running application. */
  pidOfExecutor(application, id) {
    const processes = execFileSync("ps", ["-eww", "-o", "pid,ppid,args"], { encoding: "utf8" }).split("\n");
    const isIt = (line) =>
      this.#daemons.some(({ child }) => child.pid === Number(line.trim().split(/\s+/)[1])) &&
      [`--executor-id ${id} `, `--app-id ${application} `].every((words) => line.includes(words));
    return Number.parseInt(processes.find(isIt), 10);
  }

  /** Workers end their executors. */
  async stop() {
    await Promise.all(this.#daemons.map((daemon) => daemon.stop()));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #run(name, host, ...args) {
    const command = [join(dirname(requireSparkSubmit()), "spark-class"), `org.apache.spark.deploy.${name}`];
    const env = { ...this.env, SPARK_LOCAL_IP: host, SPARK_MASTER_OPTS: "-Dspark.master.rest.enabled=false" };
    this.#daemons.push(new Service([...command, "--host", host, "--webui-port", "0", ...args], env));
    return this.#daemons.at(-1);
  }
}

/** What the UI of a master's Spark application shows. It lags behind, so `until` waits for `pick` to find something. */
export async function sparkUiOf(master) {
  const [, url] = /Spark shows its jobs at (\S+)/.exec(master.stderr);
  const get = async (path) => (await fetch(`${url}/api/v1/applications${path}`)).json();
  const [{ id }] = await get("");
  return {
    id,
    url,
    async until(path, pick) {
      for (; ; await sleep(200)) {
        const found = pick(await get(`/${id}/${path}`));
        if (found) return found;
      }
    },
  };
}
