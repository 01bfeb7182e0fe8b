import { toPlainError } from "../../core/front.ts";
import { Unreachable } from "../../psfs/rpc.ts";
import type { Order, Report } from "../protocol.ts";

/** One attempt, placed on a server. Settle it once. */
export interface Assignment {
  readonly address: string;
  readonly order: Order;
  /** Has the server run it, over the master's own connection. Never rejects. */
  run(): Promise<Report>;
  /** Hands in the report. True if the task needs no further attempt; throws if the job has failed. */
  settle(report: Report): boolean;
}

/** Tasks that may run side by side. Choosing servers and computing lost inputs again is the stage's business. */
export interface Stage {
  readonly label: string;
  readonly taskCount: number;
  /** Aborted when the job is cancelled or has failed. */
  readonly signal: AbortSignal;
  /**
   * Waits until the task can run. Gives undefined if it is done already, and throws if the job has failed.
   * Several attempts at one task may be under way; only one will count. `busy` is a server to avoid if another will do.
   */
  assign(task: number, busy?: number): Promise<Assignment | undefined>;
}

/** Decides when the tasks of a stage are tried, and tried again. */
export interface JobRunner {
  run(stage: Stage): Promise<void>;
  close(): Promise<void>;
}

/** The report on an order that got no answer. */
export function reportOfFailure(error: unknown): Report {
  return error instanceof Unreachable
    ? { kind: "lost", reason: error.message }
    : { kind: "error", error: toPlainError(error) };
}

/** Tries one task until it is done. */
export async function runToCompletion(assign: () => Promise<Assignment | undefined>): Promise<void> {
  for (let attempt = await assign(); attempt && !attempt.settle(await attempt.run()); ) attempt = await assign();
}

/** Starts all tasks at once; each server queues what exceeds its slots. */
export const builtInRunner: JobRunner = {
  async run(stage) {
    await Promise.all(Array.from({ length: stage.taskCount }, (_, task) => runToCompletion(() => stage.assign(task))));
  },
  close: async () => {},
};
