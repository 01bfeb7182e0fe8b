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

export interface Job {
  readonly label: string;
  readonly stages: readonly { readonly label: string; readonly tasks: readonly TaskRequest[] }[];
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
