// A Spark application, as a child process. Its driver, terzo_driver.py, is told what to do in lines of JSON.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { UserError } from "../../core/front.ts";
import type { RelaySetup } from "./protocol.ts";

const LONGEST_FAREWELL_MS = 20_000;

export interface Launch {
  /** The path of spark-submit, and its arguments up to the driver's file. */
  readonly submit: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly log: string;
  /** For the driver's socket. The driver removes it, so that it goes even if the master is killed. */
  readonly folder: string;
  readonly relay: RelaySetup;
  /** Called once Spark is running. */
  onReady(ui: string | undefined): void;
}

type Notice = { readonly job: number; readonly problem?: string } | { readonly ui: string | null };

/** Of a Java or Python stack trace, the line that says most. */
function gistOf(trace: string): string {
  const line =
    /Terzo: (?!\{).*/.exec(trace) ??
    /^(?:Exception in thread \S+ |: )?((?:[\w.$]*(?:Error|Exception)): .*)/m.exec(trace);
  return (line?.[1] ?? line?.[0] ?? trace.trim().split("\n").at(-1) ?? "").replace(/^Terzo: /, "");
}

export class SparkApplication {
  /** Resolves when the process has ended. */
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  readonly #control: Promise<Socket>;
  readonly #jobs = new Map<number, (error?: Error) => void>();
  #isReady = false;
  #death: Error | undefined;

  constructor(private readonly launch: Launch) {
    const path = join(launch.folder, "driver");
    mkdirSync(dirname(launch.log), { recursive: true });
    const log = openSync(launch.log, "w", 0o600);
    const listener = createServer().listen(path);
    this.#control = once(listener, "connection").then(([socket]) => this.#listenTo(socket));
    // Detached, so that Ctrl-C cancels a job and not the application.
    this.#child = spawn(launch.submit, [...launch.args, path, JSON.stringify(launch.relay)], {
      detached: true,
      env: launch.env,
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    this.ended = once(this.#child, "exit")
      .then(([status, signal]) => (signal ? `by ${signal}` : `with status ${status}: ${this.#lastWords()}`), String)
      .then((how) => {
        listener.close();
        this.#death = this.#failure(`Spark has ended ${how}`);
        for (const end of this.#jobs.values()) end(this.#death);
      });
  }

  /** Rejects if Spark gives up on the job, or ends. */
  run(job: number, label: string, tasks: number): Promise<void> {
    if (this.#death) return Promise.reject(this.#death);
    this.#send({ job, label, tasks });
    return new Promise<void>((resolve, reject) => {
      this.#jobs.set(job, (error) => (error ? reject(error) : resolve()));
    }).finally(() => this.#jobs.delete(job));
  }

  cancel(job: number): void {
    this.#send({ cancel: job });
  }

  async close(): Promise<void> {
    void this.#control.then((socket) => socket.end());
    if (!this.#isReady) this.#signal("SIGTERM");
    const timer = setTimeout(() => this.#signal("SIGKILL"), LONGEST_FAREWELL_MS);
    await this.ended;
    clearTimeout(timer);
  }

  #send(message: object): void {
    void this.#control.then((socket) => socket.write(`${JSON.stringify(message)}\n`));
  }

  #listenTo(socket: Socket): Socket {
    // The end of the process says more than a broken socket.
    createInterface(socket.on("error", () => {}))
      .on("error", () => {})
      .on("line", (line) => {
        const notice = JSON.parse(line) as Notice;
        if ("ui" in notice) {
          this.#isReady = true;
          this.launch.onReady(notice.ui ?? undefined);
        } else {
          const { job, problem } = notice;
          this.#jobs.get(job)?.(problem ? this.#failure(`the Spark job failed: ${gistOf(problem)}`) : undefined);
        }
      });
    return socket;
  }

  /** To the JVM and to the Python processes that it has started. */
  #signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, signal);
  }

  #lastWords(): string {
    try {
      return gistOf(readFileSync(this.launch.log, "utf8"));
    } catch {
      return "its log is gone";
    }
  }

  #failure(message: string): UserError {
    return new UserError(message, { hint: `Spark's log is ${this.launch.log}` });
  }
}
