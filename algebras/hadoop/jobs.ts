// What map and reduce jobs share.

import { cluster } from "../../cluster/master/cluster.ts";
import type { Job, TaskRequest } from "../../cluster/master/job.ts";
import { decodeStatistics, type Expression, encode, type ProgramOutput } from "../../cluster/program.ts";
import type { Context, Type } from "../../core/index.ts";
import { mergeStatistics } from "../../psfs/piece-writer.ts";
import type { Computation, Flist, Row } from "./flist.ts";
import type { JobOptions } from "./job-options.ts";
import { publish } from "./names.ts";

export const outputFor = ({ kind, attributes, statistics }: JobOptions): ProgramOutput =>
  kind === "DLO" ? { form: "value" } : { form: "stream", attributes, statistics };

export function programOf(
  { plan, list, type, inputs }: Expression,
  output: ProgramOutput,
  context: Context,
): Uint8Array {
  return encode({
    plan,
    list,
    type,
    inputs,
    output,
    database: context.objects.databaseName,
    encoding: context.encoding,
  });
}

export function tasksOf(computation: Computation, output: ProgramOutput, context: Context): TaskRequest[] {
  const program = programOf(computation, output, context);
  return computation.tasks.map(({ home, inputs }) => ({
    row: home,
    home,
    pinned: computation.pinned,
    program,
    inputs,
  }));
}

export interface Outline {
  /** The result, but for its rows. */
  readonly flist: Flist;
  readonly content: Type;
  readonly options: JobOptions;
  columnOf(row: number): number;
}

/** Runs the job. Each task of its last stage yields one row of the result. */
export function runJob(context: Context, job: Job, { flist, content, options, columnOf }: Outline): Flist {
  const outputs = context.use(cluster).run(job, context);
  const rows = job.stages[job.stages.length - 1].tasks.flatMap(({ row, home }, i): Row[] => {
    const piece = outputs[i]?.piece;
    return piece ? [{ row, home, cells: [{ column: columnOf(row), piece }] }] : [];
  });
  const statistics = mergeStatistics(
    outputs.flatMap((output) => (output ? [decodeStatistics(output.statistics)] : [])),
  );
  const result = { ...flist, rows, statistics };
  return options.name ? publish(context, result, content, options.path) : result;
}

/** An expression that makes an flist of the numbers 1 to 6, for the operators' examples. */
export const SIX_SPREAD = "intstream(1, 6) namedtransformstream[No] extend[Odd: .No mod 2] spread[; No, TRUE;]";
