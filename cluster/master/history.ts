const JOBS_REMEMBERED = 100;

export type RunState = "waiting" | "running" | "done" | "skipped" | "failed" | "cancelled";

/** One attempt at a task, from its order to its report, in milliseconds since its job began. */
export interface Try {
  readonly server: number;
  readonly start: number;
  end?: number;
  /** The kind of its report. */
  outcome?: string;
}

/** The figures are those of the attempt that counted. */
export class TaskRecord {
  state: RunState = "waiting";
  server: number | undefined;
  attempts = 0;
  readonly tries: Try[] = [];
  rowsIn = 0;
  bytesIn = 0;
  rowsOut = 0;
  bytesOut = 0;
  ms = 0;

  constructor(
    readonly stage: string,
    readonly row: number,
  ) {}
}

export interface JobRecord {
  readonly number: number;
  readonly label: string;
  readonly tasks: TaskRecord[];
  /** By `performance.now()` on the main thread. */
  readonly started: number;
  state: RunState;
  ms: number;
}

/** The latest jobs of a session. */
export class History {
  readonly jobs: JobRecord[] = [];
  #count = 0;

  begin(label: string): JobRecord {
    const started = performance.now();
    const job: JobRecord = { number: ++this.#count, label, tasks: [], started, state: "running", ms: 0 };
    if (this.jobs.push(job) > JOBS_REMEMBERED) this.jobs.shift();
    return job;
  }
}
