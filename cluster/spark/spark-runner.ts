// Runs each stage as a Spark job. Spark decides when a task is tried, and tried again; the stage decides where.

import { rmSync } from "node:fs";
import type { Router } from "zeromq";
import { serve } from "../../psfs/rpc.ts";
import { type Network, tcpAddress } from "../../psfs/sockets.ts";
import type { JobRunner, Stage } from "../master/runner.ts";
import { makeSocketFolder } from "../master/socket-folder.ts";
import { SparkApplication } from "./application.ts";
import { Dispatch } from "./dispatch.ts";
import { dispatchProtocol } from "./protocol.ts";
import { type SparkChoices, submitArguments, submitEnvironment } from "./submission.ts";

const IDLE_NOTE_MS = 60_000;

export interface SparkOptions extends SparkChoices {
  /** The paths of spark-submit, of the driver, and of the file for all that Spark prints. */
  readonly submit: string;
  readonly driver: string;
  readonly log: string;
  /** The command that starts a relay. */
  readonly relay: readonly string[];
  readonly network: Network;
  /** Tells the user. */
  note(text: string): void;
}

interface Running {
  readonly dispatch: Dispatch;
  /** Resolves when Spark is done with the job, however it went. */
  readonly over: Promise<unknown>;
  cancel(): void;
  isCancelled: boolean;
}

export class SparkRunner implements JobRunner {
  readonly #running = new Map<number, Running>();
  #application: Promise<SparkApplication> | undefined;
  #jobs = 0;

  constructor(private readonly options: SparkOptions) {}

  async run(stage: Stage): Promise<void> {
    this.#application ??= this.#start();
    const application = await this.#application;
    const { signal } = stage;
    signal.throwIfAborted();
    const job = ++this.#jobs;
    const done = application.run(job, stage.label, stage.taskCount);
    let fail = (_: unknown) => {};
    const failed = new Promise<never>((_, reject) => {
      fail = reject;
    });
    const running: Running = {
      dispatch: new Dispatch(stage, fail),
      over: done.catch(() => {}).finally(() => this.#running.delete(job)),
      cancel: () => application.cancel(job),
      isCancelled: false,
    };
    this.#running.set(job, running);
    const onAbort = () => fail(signal.reason);
    signal.addEventListener("abort", onAbort);
    const timer = setTimeout(() => running.dispatch.hasBegun || this.#noteIdleness(), IDLE_NOTE_MS);
    try {
      await Promise.race([failed, done]);
    } catch (error) {
      running.isCancelled = true;
      running.cancel();
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
    }
  }

  async close(): Promise<void> {
    await (await this.#application?.catch(() => undefined))?.close();
  }

  /** One application serves the whole session. Only if it ends does the next stage start another. */
  async #start(): Promise<SparkApplication> {
    const { submit, driver, log, relay, network, remote, note } = this.options;

    const folder = makeSocketFolder();
    let socket: Router | undefined;
    const cleanUp = () => {
      socket?.close();
      rmSync(folder, { recursive: true, force: true });
      this.#application = undefined;
    };
    try {
      socket = await network.bind(remote ? tcpAddress(remote.host) : `ipc://${folder}/master`);
      void serve(socket, dispatchProtocol, {
        assign: async ({ job, task }) => (await this.#dispatchOf(job))?.assign(task),
        settle: async ({ job, id, report }) => (await this.#dispatchOf(job))?.settle(id, report),
      });
      const application = new SparkApplication({
        submit,
        args: [...submitArguments(this.options), driver],
        env: submitEnvironment(this.options),
        log,
        folder,
        relay: {
          command: relay,
          master: socket.lastEndpoint as string,
          keyFile: remote?.keyFile,
          patienceMs: network.patienceMs,
        },
        onReady: (ui) => ui && note(`Spark shows its jobs at ${ui}`),
      });
      void application.ended.then(cleanUp);
      return application;
    } catch (error) {
      cleanUp();
      throw error;
    }
  }

  async #dispatchOf(job: number): Promise<Dispatch | undefined> {
    const running = this.#running.get(job);
    if (!running?.isCancelled) return running?.dispatch;
    // Spark ignores the cancelling of a job that it has yet to take up. Until it acts, no task must seem to succeed.
    running.cancel();
    await running.over;
    return undefined;
  }

  #noteIdleness(): void {
    const { note, log } = this.options;
    note(`Spark has started no task for ${IDLE_NOTE_MS / 1000} s and may lack executors; see ${log}`);
  }
}
