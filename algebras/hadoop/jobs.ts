// What map and reduce jobs share.

import { cluster } from "../../cluster/master/cluster.ts";
import type { Job, JobResult, TaskRequest } from "../../cluster/master/job.ts";
import { decodeStatistics, type Expression, encodeProgram, type ProgramOutput } from "../../cluster/program.ts";
import type { Context, Type } from "../../core/index.ts";
import { mergeStatistics } from "../../psfs/piece-writer.ts";
import type { Computation, Flist, Row } from "./flist.ts";
import type { JobOptions } from "./job-options.ts";
import { publish } from "./names.ts";

/** So many bytes of small pieces may go through the master in one message, rather than through files. */
const INLINE_BYTES = 128 << 10;

/** The size up to which a piece gets no file, if so many may come together. */
export const inlineAmong = (pieces: number): number => Math.floor(INLINE_BYTES / Math.max(pieces, 2));

export const outputFor = ({ kind, attributes, statistics, isTransient }: JobOptions, tasks: number): ProgramOutput =>
  kind === "DLO"
    ? { form: "value" }
    : { form: "stream", attributes, statistics, inline: isTransient ? inlineAmong(tasks) : 0 };

export function programOf(
  { plan, list, type, inputs }: Expression,
  output: ProgramOutput,
  context: Context,
): Uint8Array {
  return encodeProgram({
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

/**
 * Runs the job. Each task of its last stage yields one row of the result. If it may run meanwhile, only reading those
 * rows waits for it, so that jobs which do not need each other run at once.
 */
export function runJob(context: Context, job: Job, outline: Outline): Flist {
  const { flist, content, options } = outline;
  const wait = context.use(cluster).start(job, context);
  if (options.mayRunMeanwhile) return withRowsOf(flist, () => resultOf(job, wait(), outline));
  const result = resultOf(job, wait(), outline);
  return options.name ? publish(context, result, content, options.path) : result;
}

/** `result` is called when the rows are first read. */
export function withRowsOf(flist: Flist, result: () => Flist): Flist {
  let rows: readonly Row[] | undefined;
  return {
    ...flist,
    get rows() {
      rows ??= result().rows;
      return rows;
    },
  };
}

function resultOf({ stages }: Job, outputs: JobResult["outputs"], { flist, columnOf }: Outline): Flist {
  const rows = stages[stages.length - 1].tasks.flatMap(({ row, home }, i): Row[] => {
    const piece = outputs[i]?.piece;
    return piece ? [{ row, home, cells: [{ column: columnOf(row), piece }] }] : [];
  });
  const made = outputs.filter((output) => output !== undefined);
  const statistics = mergeStatistics(made.map((output) => decodeStatistics(output.statistics)));
  const attribute = made[0]?.indexed?.attribute;
  const pieces = made.flatMap(({ indexed }) => (indexed && indexed.attribute === attribute ? indexed.piece : []));
  const indexed = attribute && pieces.length === made.length ? { attribute, pieces } : undefined;
  return { ...flist, rows, statistics, indexed };
}

/** An expression that makes an flist of the numbers 1 to 6, for the operators' examples. */
export const SIX_SPREAD = "intstream(1, 6) namedtransformstream[No] extend[Odd: .No mod 2] spread[; No, TRUE;]";
