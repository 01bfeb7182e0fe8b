import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TERZO } from "./terzo.js";

/** Gives what `look` gives as soon as that is truthy. The test's own time limit ends a wait in vain. */
export async function eventually(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await sleep(4);
  }
}

/** A zombie, which nobody has waited for yet, has ended too. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** The files below a folder; they may be vanishing meanwhile. */
export function filesIn(folder) {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)],
    );
  } catch {
    return [];
  }
}

/** Changes a byte in every 64 of the part of the file that precedes `end`, a fraction of its size. */
export function damage(path, end = 1) {
  const bytes = readFileSync(path);
  for (let at = 0; at < bytes.length * end; at += 64) bytes[at] ^= 0x55;
  writeFileSync(path, bytes, { flag: "r+" });
}

/** A real `terzo` process with data servers, fed one command at a time. */
export class Master {
  #sent = 0;
  #lines = [];
  #latest = Promise.resolve();
  stderr = "";

  /** `folder` is that of an earlier master, whose home is then used again. `wrapper` is a command to run it by. */
  static async start({
    servers,
    flags = [],
    env = {},
    wrapper = [],
    folder = mkdtempSync(join(tmpdir(), "terzo-cluster-")),
  }) {
    const isNew = !existsSync(join(folder, "home"));
    const master = new Master(folder, [...(servers ? ["--servers", String(servers)] : []), ...flags], env, wrapper);
    if (isNew) await master.run("create database d");
    await master.run("open database d");
    return master;
  }

  constructor(folder, flags, env, wrapper = []) {
    this.folder = folder;
    this.home = join(folder, "home");
    this.report = join(folder, "report.jsonl");
    writeFileSync(this.report, "");
    const [program, ...args] = [
      ...wrapper,
      process.execPath,
      TERZO,
      "--home",
      this.home,
      "--report",
      this.report,
      "--format",
      "nested",
      ...flags,
    ];
    const stdio = ["pipe", "ignore", "pipe"];
    this.child = spawn(program, args, { cwd: folder, env: { ...process.env, ...env }, stdio });
    this.child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.child.stdin.on("error", () => {});
    this.ended = once(this.child, "close");
  }

  /** Gives the command's line of the report. */
  attempt(command) {
    const index = this.#sent++;
    this.child.stdin.write(`${command};\n`);
    const look = () => {
      if (index >= this.#lines.length) this.#lines = readFileSync(this.report, "utf8").split("\n").slice(0, -1);
      if (index < this.#lines.length) return JSON.parse(this.#lines[index]);
      if (this.child.exitCode !== null) throw new Error(`terzo has ended: ${this.stderr}`);
    };
    this.#latest = this.#latest.then(() => eventually(look));
    return this.#latest;
  }

  /** Runs commands that must succeed, and gives the last result as `(type value)`. */
  async run(...commands) {
    let record;
    for (const command of commands) {
      record = await this.attempt(command);
      if (!record.ok) throw new Error(`${command}: ${record.error}`);
    }
    return record.result;
  }

  async number(expression) {
    return Number(/^\(\w+ (.*)\)$/.exec(await this.run(`query ${expression}`))[1]);
  }

  /** The message of a command that must fail through no fault of Terzo's. */
  async error(command) {
    const record = await this.attempt(command);
    if (record.ok || record.internal) throw new Error(`${command}: ${JSON.stringify(record)}`);
    return record.error;
  }

  /** The process ids of the servers, once all are up. */
  pids() {
    return eventually(async () => {
      const result = await this.run(
        `query SEC2SERVERS feed projectextend[; P: ifthenelse(.State = "up", .Pid, 0)] consume`,
      );
      const pids = [...result.matchAll(/\((\d+)\)/g)].map(([, pid]) => Number(pid));
      return pids.every((pid) => pid > 0 && isRunning(pid)) && pids;
    });
  }

  /** The files of pieces, on one server or on all. */
  pieces(server = "") {
    return filesIn(join(this.home, "servers", String(server))).filter((path) => /\/(temp|kept)\//.test(path));
  }

  diskUse() {
    const files = ["servers", "psfs"].flatMap((part) => filesIn(join(this.home, part)));
    return files.reduce((bytes, path) => bytes + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  }

  async stop() {
    this.child.stdin.end();
    await this.ended;
  }

  async remove() {
    this.child.kill("SIGKILL");
    await this.ended;
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Defines `nums` with the attributes No (from 1), Grp and Tag. */
export const defineNums = (count) =>
  `let nums = intstream(1, ${count}) namedtransformstream[No] extend[Grp: .No mod 7, Tag: "t" + num2string(.No mod 101)] consume`;
