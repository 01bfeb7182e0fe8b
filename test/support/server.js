// A real `terzo listen` on a free port of loopback, and clients for it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterAll, afterEach, beforeAll } from "vitest";
import { TERZO } from "./terzo.js";

export const PASSWORD = "correct horse";

/** Takes minutes, and looks at its cancel flag all the time. */
export const ENDLESS = "query intstream(1, 1000000000000) filter[(. mod 7) = 9] count";

export class TestServer {
  folder = mkdtempSync(join(tmpdir(), "terzo-server-"));
  home = join(this.folder, "home");
  files = join(this.folder, "files");
  #clients = [];

  constructor() {
    mkdirSync(this.files);
  }

  /** Runs `terzo` on the same home. */
  async terzo(args, { input = "", env = {} } = {}) {
    const { child, done } = this.#spawn(args, env);
    child.stdin.end(input);
    return done;
  }

  /** It can be started again after `stop`. */
  async start(args = [], env = {}) {
    const { child, done, output } = this.#spawn(["listen", "--port", "0", ...args], {
      TERZO_PASSWORD: PASSWORD,
      ...env,
    });
    Object.assign(this, { child, done, output });
    const ended = done.then(({ stderr }) => Promise.reject(new Error(`the server has ended: ${stderr}`)));
    const [line] = await Promise.race([once(child.stdout, "data"), ended]);
    this.port = Number(/^listening on postgres:\/\/\S+:(\d+)\n$/.exec(line)[1]);
    return this;
  }

  get address() {
    return { host: "127.0.0.1", port: this.port, user: "terzo", password: PASSWORD, database: "terzo", ssl: false };
  }

  /** A client of node-postgres. `rows` gives arrays, `value` the first of them, and `failure` the error. */
  async connect(options = {}) {
    const client = new pg.Client({ ...this.address, ...options });
    client.notices = [];
    client.lost = new Promise((resolve) => client.on("error", resolve));
    client.on("notice", ({ severity, message }) => client.notices.push(`${severity}: ${message}`));
    await client.connect();
    this.#clients.push(client);
    client.rows = async (text, values) => (await client.query({ text, values, rowMode: "array" })).rows;
    client.value = async (text, values) => (await client.rows(text, values))[0][0];
    client.failure = (text, values) =>
      client.query(text, values).then(
        () => Promise.reject(new Error(`this has not failed: ${text}`)),
        (error) => error,
      );
    return client;
  }

  async disconnectAll() {
    await Promise.all(this.#clients.splice(0).map((client) => client.end()));
  }

  async stop(signal = "SIGTERM") {
    this.child?.kill(signal);
    const outcome = await this.done;
    await this.disconnectAll();
    return outcome;
  }

  async remove() {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true });
  }

  #spawn(args, env) {
    const variables = { ...process.env, TERZO_HOME: this.home, TERZO_PASSWORD: undefined, ...env };
    const child = spawn(process.execPath, [TERZO, ...args], { cwd: this.folder, env: variables });
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output))
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    return { child, output, done: once(child, "close").then(([status]) => ({ status, ...output })) };
  }
}

/** One server for all tests of a file. Their clients end with each. */
export function useServer(argsFor = () => [], env = {}) {
  const server = new TestServer();
  beforeAll(async () => void (await server.start(await argsFor(server), env)));
  afterEach(() => server.disconnectAll());
  afterAll(() => server.remove());
  return server;
}

/** Waits for something that no message announces. */
export async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(10))
    if (Date.now() > deadline) throw new Error(`this never came true: ${holds}`);
}

/** Until so many other sessions fit the condition. */
export const untilSessions = (client, condition, count = 1) =>
  until(
    async () =>
      count ===
      Number(
        await client.value(`select count(*) from pg_stat_activity where pid <> pg_backend_pid() and ${condition}`),
      ),
  );
