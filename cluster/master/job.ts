import type { Piece } from "../../psfs/piece.ts";
import type { DoneReport } from "../protocol.ts";

/** What a task of the stage before wrote under a key. */
export interface Bucket {
  readonly task: number;
  readonly key: number;
}

export interface TaskRequest {
  /** The row of the result, for the record. */
  readonly row: number;
  readonly home: number;
  readonly pinned: boolean;
  readonly program: Uint8Array;
  /** What each of the program's inputs consists of. A task that names buckets runs only if one of them exists. */
  readonly inputs: readonly (readonly (Piece | Bucket)[])[];
}

export interface JobStage {
  readonly label: string;
  readonly tasks: readonly TaskRequest[];
}

export interface Job {
  readonly label: string;
  readonly stages: readonly JobStage[];
}

/** Two independent series of stages as one, in which they end together and the first one's tasks come first. */
export function sideBySide(first: readonly JobStage[], second: readonly JobStage[]): JobStage[] {
  const length = Math.max(first.length, second.length);
  return Array.from({ length }, (_, i) => {
    const [a, b] = [first.at(i - length), second.at(i - length)];
    const offset = first.at(i - length - 1)?.tasks.length ?? 0;
    const shifted = (input: Piece | Bucket) => ("task" in input ? { ...input, task: input.task + offset } : input);
    const later = b?.tasks.map((task) => ({ ...task, inputs: task.inputs.map((each) => each.map(shifted)) }));
    const label = [...new Set([a, b].flatMap((stage) => stage?.label ?? []))].join(", ");
    return { label, tasks: [...(a?.tasks ?? []), ...(later ?? [])] };
  });
}

export interface TaskOutput extends Pick<DoneReport, "statistics" | "indexed"> {
  readonly piece: Piece;
}

export interface JobResult {
  /** For each task of the last stage; undefined if it did not have to run. */
  readonly outputs: readonly (TaskOutput | undefined)[];
  readonly printed: DoneReport["printed"];
  readonly counted: NonNullable<DoneReport["counted"]>;
}
