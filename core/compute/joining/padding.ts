import { Batch } from "../../columns/batch.ts";
import { concatVectors } from "../../columns/concat.ts";
import { Vector } from "../../columns/vector.ts";
import type { Schema } from "../../types/schema.ts";

const undefinedRow = (schema: Schema): Batch => Batch.ofRows(schema, [[]]);

/** Rows whose values are all undefined. */
export const padding = (schema: Schema, length: number): Batch => undefinedRow(schema).repeat(0, length);

/** The batch and one more row of undefined values. A column is copied when it is first read. */
export function withPadding(schema: Schema, { vectors, length }: Batch): Batch {
  const last = undefinedRow(schema).vectors;
  const padded = vectors.map((vector, at) =>
    vector.isAbsent ? vector : new Vector(() => concatVectors([vector, last[at]], length + 1)),
  );
  return new Batch(length + 1, padded);
}
