import { spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventually, Master } from "./cluster.js";
import { TERZO } from "./terzo.js";

/** A port of the loopback interface, below those that the system hands out to others meanwhile. */
export async function freePort() {
  for (;;) {
    const port = randomInt(15_000, 32_000);
    const probe = createServer().listen(port, "127.0.0.1");
    if (await once(probe, "listening").catch(() => false)) return once(probe.close(), "close").then(() => port);
  }
}

/** A child process with all that it prints. */
export class Service {
  output = "";

  constructor([program, ...args], env = {}) {
    this.child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.child.stdout, this.child.stderr]) stream.on("data", (text) => (this.output += text));
    this.ended = once(this.child, "close").then(([status, signal]) => status ?? signal);
  }

  printed(pattern) {
    return eventually(() => {
      const match = pattern.exec(this.output);
      if (!match && this.child.exitCode !== null) throw new Error(`it has ended: ${this.output}`);
      return match;
    });
  }

  /** Gives the exit status. */
  stop(signal = "SIGTERM") {
    this.child.kill(signal);
    return this.ended;
  }
}

/** A cluster file with its keys, and the processes that a test starts from it. Node 0 is the master. */
export class ListedCluster {
  folder = mkdtempSync(join(tmpdir(), "terzo-listed-"));
  file = join(this.folder, "cluster.ini");
  keyFile = join(this.folder, "cluster.key");
  /** The latest process of each data server, by number. */
  servers = [];
  #masters = [];

  /** `wrapperOf(node)` is the command that the processes of a node are run by. */
  static async create({ size, hostOf = () => "127.0.0.1", wrapperOf = () => [], env = {} }) {
    const cluster = Object.assign(new ListedCluster(), { wrapperOf, env, addresses: [] });
    const options = [];
    for (let node = 0; node <= size; node++) {
      const port = await freePort();
      cluster.addresses.push(`tcp://${hostOf(node)}:${port}`);
      options.push(node === 0 ? "--master" : "--server", `${hostOf(node)}:${cluster.directoryOf(node)}:${port}`);
    }
    const init = cluster.terzo(0, "cluster", "init", cluster.file, ...options);
    if ((await init.ended) !== 0) throw new Error(init.output);
    return cluster;
  }

  directoryOf(node) {
    return join(this.folder, String(node));
  }

  terzo(node, ...args) {
    return new Service([...this.wrapperOf(node), process.execPath, TERZO, ...args], this.env);
  }

  async startServer(number, ...flags) {
    const slots = flags.includes("--slots") ? [] : ["--slots", "1"];
    this.servers[number] = this.terzo(
      number,
      "server",
      "--cluster",
      this.file,
      "--number",
      `${number}`,
      ...slots,
      ...flags,
    );
    await this.servers[number].printed(/listens on/);
  }

  startServers(...flags) {
    return Promise.all(this.addresses.slice(1).map((_, i) => this.startServer(i + 1, ...flags)));
  }

  async startMaster({ flags = [], env, wrapper = this.wrapperOf(0) } = {}) {
    const options = { flags: ["--cluster", this.file, ...flags], env: { ...this.env, ...env }, wrapper };
    this.#masters.push(await Master.start(options));
    return this.#masters.at(-1);
  }

  async status() {
    const command = this.terzo(0, "cluster", "status", this.file);
    return { status: await command.ended, output: command.output };
  }

  async remove() {
    await Promise.all([
      ...this.#masters.map((master) => master.remove()),
      ...this.servers.map((server) => server.stop("SIGKILL")),
    ]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export const GATE = ["--algebra", fileURLToPath(new URL("../cluster/fixtures/gate.mjs", import.meta.url))];

/** Holds up the first task that sees the row whose No is 1. Needs the flags GATE. */
export function gateIn(folder) {
  const path = join(folder, randomUUID());
  return {
    filter: `filter[gate(.No, '${path}')]`,
    /** Gives the id of the process that is held up. */
    reached: () => eventually(() => existsSync(path) && Number(readFileSync(path, "utf8"))),
    open: () => rmSync(path),
  };
}

/** Keeps a slot of each server that holds rows of the flist busy, until it is cancelled. */
export const endlessJob = (flist) =>
  `query ${flist} hadoopMap[; intstream(1, 9000000000000000) namedtransformstream[N] filter[(.N mod 7) = 9] count + (. count)]`;
