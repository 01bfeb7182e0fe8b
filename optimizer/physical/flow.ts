import type { ParameterPlan } from "../../core/host.ts";
import type { Plan } from "../../core/index.ts";
import type { Column } from "../logical/expressions.ts";

/** A stream of tuples in the making. Its order and partitioning follow from the plan; the writer tells them. */
export interface Flow {
  /** With a job, the body of its function. */
  readonly plan: Plan;
  /** Its attributes, in order. There is at least one. */
  readonly columns: readonly Column[];
  /** Missing on the master. */
  readonly job?: Job | undefined;
  readonly step: Step;
}

/** A job whose function can still take more operators. */
export interface Job {
  /** One or two. With keys it is a reduce, else a map. */
  readonly inputs: readonly {
    readonly flist: Plan;
    readonly parameter: ParameterPlan;
    readonly key?: Column | undefined;
  }[];
  /** Its flist is known to be laid out for these servers, which hadoopMap2 insists on. */
  readonly aligned: boolean;
  /** An input that all servers have, so that it runs on them all. */
  readonly everywhere: string | undefined;
  /** It maps a DLO that all servers have, so another job can read that with `para` and do this one's work too. */
  readonly portable: boolean;
}

/** A line of `explain`. */
export interface Step {
  readonly label: string;
  /** Estimated, over all servers. */
  readonly rows: number;
  readonly inputs: readonly Step[];
}

export interface Joined {
  readonly flow: Flow;
  readonly algorithm: string;
}

export const described = (
  flow: Flow,
  label: string,
  rows = flow.step.rows,
  inputs: readonly Flow[] = [flow],
): Flow => ({
  ...flow,
  step: { label, rows, inputs: inputs.map(({ step }) => step) },
});

const BYTES: Record<string, number | undefined> = {
  bool: 4,
  int: 4,
  real: 8,
  instant: 8,
  duration: 8,
  string: 16,
  text: 60,
};
const OBJECT_BYTES = 200;

export const bytesOf = ({ step, columns }: Flow): number =>
  step.rows * columns.reduce((sum, { type }) => sum + (BYTES[type] ?? OBJECT_BYTES), 0);
