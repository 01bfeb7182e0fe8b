import { type Batch, type StreamInput, Tuple } from "../../core/index.ts";

/** A row as a function of the stream's elements takes it: a tuple or a value. */
export const elementAt = ({ ofTuples }: Pick<StreamInput, "ofTuples">, batch: Batch, row: number): unknown =>
  ofTuples ? new Tuple(batch, row) : batch.vectors[0].get(row);
