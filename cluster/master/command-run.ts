// Drives the scheduler of one command with real servers.

import { Cancelled, fromPlainError } from "../../core/front.ts";
import { type CopyFault, type Owner, type Piece, type Scope, scopePrefix } from "../../psfs/piece.ts";
import type { DoneReport, Order, Report } from "../protocol.ts";
import { type JobRecord, TaskRecord, type Try } from "./history.ts";
import type { Job, JobResult, TaskRequest } from "./job.ts";
import type { Membership } from "./membership.ts";
import { type Assignment, type JobRunner, reportOfFailure, runToCompletion } from "./runner.ts";
import { type Attempt, type Obstacle, Scheduler, type Task } from "./scheduler.ts";

interface Details {
  readonly request: TaskRequest;
  readonly record: TaskRecord;
  readonly jobStarted: number;
  report?: DoneReport | undefined;
}

const total = (pieces: readonly Piece[], of: "rows" | "bytes") => pieces.reduce((sum, piece) => sum + piece[of], 0);

export class CommandRun {
  readonly #scheduler: Scheduler;
  readonly #details = new Map<Task, Details>();
  readonly #recomputing = new Map<Task, Promise<void>>();
  /** The servers of the attempts that are under way, by id. */
  readonly #underWay = new Map<string, number>();
  /** Of small results, which came with their reports. */
  readonly #contents = new Map<string, Uint8Array>();
  #work = new AbortController();
  #attempts = 0;

  constructor(
    readonly owner: Owner,
    readonly scope: Scope,
    private readonly membership: Membership,
  ) {
    this.#scheduler = new Scheduler(membership.members);
  }

  get signal(): AbortSignal {
    return this.#work.signal;
  }

  async runJob(job: Job, runner: JobRunner, record: JobRecord): Promise<JobResult> {
    const { signal } = this;
    const stages = this.#addStages(job, record);
    const last = stages[stages.length - 1];
    try {
      for (const [i, tasks] of stages.entries()) {
        const label = `job ${record.number}, ${job.label}: ${job.stages[i].label}`;
        const assign = (task: number, busy?: number) => this.#assign(tasks[task], signal, busy);
        if (tasks.length > 0) await runner.run({ label, taskCount: tasks.length, signal, assign });
      }
      // A task that the runner saw finish is undone if its input had to be computed again and came out differently.
      for (let open = this.#unfinished(last); open.length > 0; open = this.#unfinished(last)) {
        await this.#overcome({ kind: "needs", tasks: open }, signal);
      }
      record.state = "done";
    } catch (error) {
      record.state = signal.aborted ? "cancelled" : "failed";
      for (const task of record.tasks) if (/waiting|running/.test(task.state)) task.state = "cancelled";
      if (!signal.aborted) this.abort(error);
      throw error;
    } finally {
      record.ms = performance.now() - record.started;
    }
    for (const task of last) this.#scheduler.seal(task);
    const reportOf = (task: Task) => this.#detailsOf(task).report;
    return {
      outputs: last.map((task) => {
        const piece = task.result?.outputs.get(0);
        return piece && { piece, statistics: reportOf(task)?.statistics, indexed: reportOf(task)?.indexed };
      }),
      printed: stages.flat().flatMap((task) => reportOf(task)?.printed ?? []),
      counted: stages.flat().flatMap((task) => reportOf(task)?.counted ?? []),
    };
  }

  /** Waits until the piece can be read, computing it again if need be. From then on its content is final. */
  async locate(piece: Piece): Promise<Piece> {
    const { signal } = this;
    for (;;) {
      const found = this.#scheduler.expose(piece);
      if (found.kind !== "found") await this.#overcome(found, signal);
      else return { ...(found.piece as Piece), content: this.#contents.get(found.piece?.id ?? "") ?? piece.content };
    }
  }

  /** Locates, without waiting, those of the pieces that came with their reports. */
  locateCarried(pieces: readonly Piece[]): (Piece | undefined)[] {
    return pieces.map((piece) => {
      const content = this.#contents.get(piece.id);
      return content && this.#scheduler.exposeIfCurrent(piece) ? { ...piece, content } : undefined;
    });
  }

  /** For a located piece that could not be read after all. */
  complain(piece: Piece, faults: readonly CopyFault[], isUnused: boolean): void {
    this.#scheduler.distrust(piece.id, faults);
    if (isUnused) this.#scheduler.handBack(piece);
  }

  /** Stops everything that is under way. Other jobs fail for the same reason. */
  abort(reason: unknown = new Cancelled()): void {
    this.#work.abort(reason);
    this.#work = new AbortController();
    this.#recomputing.clear();
    for (const [id, server] of this.#underWay) this.membership.tell(server, "cancel", { id });
    this.#underWay.clear();
    this.membership.wake();
  }

  #addStages(job: Job, { tasks: records, started }: JobRecord): Task[][] {
    let before: Task[] = [];
    return job.stages.map((stage) => {
      before = stage.tasks.map((request) => {
        const inputs = request.inputs
          .flat()
          .map((input) => ("task" in input ? { ...input, task: before[input.task] } : input));
        const task = this.#scheduler.add({ home: request.home, pinned: request.pinned, inputs });
        const record = new TaskRecord(stage.label, request.row);
        records.push(record);
        this.#details.set(task, { request, record, jobStarted: started });
        return task;
      });
      return before;
    });
  }

  #detailsOf(task: Task): Details {
    return this.#details.get(task) as Details;
  }

  #unfinished(tasks: readonly Task[]): Task[] {
    return tasks.filter((task) => !task.result);
  }

  async #overcome(obstacle: Obstacle, signal: AbortSignal): Promise<void> {
    if (obstacle.kind === "failed") throw this.membership.explain(fromPlainError(obstacle.error));
    if (obstacle.kind === "wait") await this.membership.changed();
    else await Promise.all(obstacle.tasks.map((task) => this.#recompute(task, signal)));
    signal.throwIfAborted();
  }

  #recompute(task: Task, signal: AbortSignal): Promise<void> {
    const work =
      this.#recomputing.get(task) ??
      runToCompletion(() => this.#assign(task, signal)).finally(() => this.#recomputing.delete(task));
    this.#recomputing.set(task, work);
    return work;
  }

  async #assign(task: Task, signal: AbortSignal, busy?: number): Promise<Assignment | undefined> {
    for (;;) {
      signal.throwIfAborted();
      const step = this.#scheduler.next(task, busy);
      if (step.kind === "done") return undefined;
      if (step.kind !== "run") await this.#overcome(step, signal);
      else if (!this.#skip(step.attempt)) return this.#assignment(step.attempt, signal);
    }
  }

  #skip(attempt: Attempt): boolean {
    const details = this.#detailsOf(attempt.task);
    const buckets = details.request.inputs.flat().flatMap((input, i) => ("task" in input ? [attempt.pieces[i]] : []));
    if (buckets.length === 0 || buckets.some(Boolean)) return false;
    this.#scheduler.report(attempt, { kind: "done", digest: "", outputs: [] });
    details.record.state = "skipped";
    details.report = undefined;
    return true;
  }

  #assignment(attempt: Attempt, signal: AbortSignal): Assignment {
    const { task, server } = attempt;
    const { request, record, jobStarted } = this.#detailsOf(task);
    const { link } = this.membership.members[server - 1];
    let taken = 0;
    const order: Order = {
      id: `${scopePrefix(this.scope)}-t${++this.#attempts}`,
      owner: this.owner,
      node: server,
      addresses: [...this.membership.addresses],
      program: request.program,
      inputs: request.inputs.map((input) => input.flatMap(() => attempt.pieces[taken++] ?? [])),
    };
    this.#underWay.set(order.id, server);
    Object.assign(record, { state: "running", server, attempts: record.attempts + 1 });
    const tried: Try = { server, start: performance.now() - jobStarted };
    record.tries.push(tried);
    return {
      address: link.address,
      order,
      run: () => link.request("run", order).catch(reportOfFailure),
      settle: (report) => {
        this.#underWay.delete(order.id);
        Object.assign(tried, { end: performance.now() - jobStarted, outcome: report.kind });
        signal.throwIfAborted();
        this.#settle(attempt, order, report);
        if (!task.failure) return task.result !== undefined && !task.redo;
        record.state = "failed";
        throw this.membership.explain(fromPlainError(task.failure));
      },
    };
  }

  #settle(attempt: Attempt, order: Order, report: Report): void {
    if (report.kind !== "done") return void this.#scheduler.report(attempt, report);
    // Tasks fetch a piece that has a file, which keeps their orders small.
    const outputs = report.outputs.map(([key, piece]): [number, Piece] => [
      key,
      piece.nodes.length > 0 ? { ...piece, content: undefined } : piece,
    ]);
    if (!this.#scheduler.report(attempt, { ...report, outputs })) return;
    for (const [, { id, content }] of report.outputs) if (content) this.#contents.set(id, content);
    const details = this.#detailsOf(attempt.task);
    const [read, written] = [order.inputs.flat(), outputs.map(([, piece]) => piece)];
    details.report = report;
    Object.assign(details.record, {
      state: "done",
      server: attempt.server,
      rowsIn: total(read, "rows"),
      bytesIn: total(read, "bytes"),
      rowsOut: total(written, "rows"),
      bytesOut: total(written, "bytes"),
      ms: report.ms,
    });
  }
}
