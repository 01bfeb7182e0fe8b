// Where a command's processor time went, and how long the same work would take on more cores.

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** A pipeline with its morsels, or a stage of a job with its tasks. */
export interface Step {
  /** From its start to its end. */
  readonly ms: number;
  /** In the order in which they were recorded. */
  readonly pieceMs: readonly number[];
}

export interface Trace {
  /** What only the query's own thread, or the master, can do. */
  readonly serialMs: number;
  readonly steps: readonly Step[];
}

/** As `--report` gives it under TERZO_TRACE=1. */
export interface Pipeline {
  readonly startMs: number;
  readonly endMs: number;
  readonly morselMs: readonly number[];
  /** By thread; the first is the query's own. */
  readonly busyMs: readonly number[];
  readonly waitedMs: number;
}

export function traceOfPipelines(commandMs: number, pipelines: readonly Pipeline[]): Trace {
  const sharedMs = sum(pipelines.map(({ busyMs: [ownMs = 0], waitedMs }) => ownMs + waitedMs));
  const steps = pipelines.map(({ startMs, endMs, morselMs }) => ({ ms: endMs - startMs, pieceMs: morselMs }));
  return { serialMs: Math.max(commandMs - sharedMs, 0), steps };
}

export type Task = readonly [job: number, stage: string, server: number, ms: number];

function grouped(tasks: readonly Task[], keyOf: (task: Task) => unknown): Task[][] {
  return [...new Set(tasks.map(keyOf))].map((key) => tasks.filter((task) => keyOf(task) === key));
}

/** A stage lasts as long as its busiest server works. All other time counts as the master's, messages included. */
export function traceOfTasks(commandMs: number, tasks: readonly Task[]): Trace {
  const timesOf = (some: readonly Task[]) => some.map(([, , , ms]) => ms);
  const steps = grouped(tasks, ([job, stage]) => `${job} ${stage}`).map((stage) => ({
    ms: Math.max(...grouped(stage, ([, , server]) => server).map((own) => sum(timesOf(own)))),
    pieceMs: timesOf(stage),
  }));
  return { serialMs: Math.max(commandMs - sum(steps.map(({ ms }) => ms)), 0), steps };
}

const sharedWorkOf = ({ steps }: Trace): number => sum(steps.map(({ pieceMs }) => sum(pieceMs)));

export const processorMsOf = (trace: Trace): number => trace.serialMs + sharedWorkOf(trace);

const scaled = (step: Step, factor: number): Step => ({ ...step, pieceMs: step.pieceMs.map((ms) => ms * factor) });

/**
 * With more threads or servers than cores, a piece's time includes its wait for a core. But a step cannot have had
 * more processor time than all cores had while it ran, so its pieces are shrunk to that.
 */
export function withoutWaits(trace: Trace, cores: number): Trace {
  const shrunk = (step: Step) => scaled(step, Math.min((cores * step.ms) / sum(step.pieceMs), 1) || 0);
  return { ...trace, steps: trace.steps.map(shrunk) };
}

/** The pieces of one trace, with the serial time and the total work of another. */
export function withWorkOf(pieces: Trace, work: Trace): Trace {
  if (sharedWorkOf(pieces) === 0) return work;
  const factor = sharedWorkOf(work) / sharedWorkOf(pieces);
  return { serialMs: work.serialMs, steps: pieces.steps.map((step) => scaled(step, factor)) };
}

/** The command's time if the steps run one after the other, and each piece goes to the first worker that is free. */
export function replay({ serialMs, steps }: Trace, workers: number): number {
  const lengthOf = ({ pieceMs }: Step) => {
    const freeAt = new Array<number>(workers).fill(0);
    for (const ms of pieceMs) freeAt[freeAt.indexOf(Math.min(...freeAt))] += ms;
    return Math.max(...freeAt);
  };
  return serialMs + sum(steps.map(lengthOf));
}
