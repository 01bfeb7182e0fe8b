import type { Context } from "../../algebra/context.ts";
import { allocate } from "../../columns/allocator.ts";
import type { Batch } from "../../columns/batch.ts";
import type { Vector } from "../../columns/vector.ts";
import { NO_INTS } from "../hashing/arrays.ts";
import type { Join } from "./join.ts";
import { JoinTable } from "./join-table.ts";

/** The mark of a row for which SQL's IN is neither true nor false. */
export const UNKNOWN = 2;

/** The join on the keys before the one that IN compares. */
export function correlationOf(join: Join): Join {
  const { probe, build } = join;
  return {
    ...join,
    probe: { ...probe, keys: probe.keys.slice(0, -1) },
    build: { ...build, keys: build.keys.slice(0, -1) },
  };
}

/** Finds the probe rows that meet a build row on everything but the last key, which is undefined in one of the two. */
export class Unknowns {
  readonly #compared: number;
  readonly #correlation: Join;
  readonly #undefinedRows: JoinTable | undefined;
  #allRows: JoinTable | undefined;

  constructor(
    readonly context: Context,
    join: Join,
    readonly build: Batch,
  ) {
    const last = join.probe.keys.length - 1;
    this.#compared = join.probe.keys[last];
    this.#correlation = correlationOf(join);
    const rows = undefinedRows(build.vectors[join.build.keys[last]], build.length);
    if (rows.length > 0) this.#undefinedRows = new JoinTable(context, this.#correlation, build.select(rows));
  }

  /** Rows that have a partner keep their mark. */
  mark(probe: Batch, marks: Uint8Array): void {
    if (this.#undefinedRows) markUnknown(this.#undefinedRows, probe, undefined, marks);
    const rows = undefinedRows(probe.vectors[this.#compared], probe.length);
    if (rows.length === 0) return;
    this.#allRows ??= new JoinTable(this.context, this.#correlation, this.build);
    markUnknown(this.#allRows, probe.select(rows), rows, marks);
  }
}

function markUnknown(table: JoinTable, probe: Batch, rows: Int32Array | undefined, marks: Uint8Array): void {
  const met = allocate.bytes(probe.length);
  table.markProbe(probe, met);
  for (let i = 0; i < met.length; i++) if (met[i] !== 0) marks[rows ? rows[i] : i] ||= UNKNOWN;
}

export function undefinedRows(vector: Vector, length: number): Int32Array {
  const { source } = vector;
  if ("valid" in source && !source.valid) return NO_INTS;
  const rows: number[] = [];
  for (let row = 0; row < length; row++) if (vector.get(row) === undefined) rows.push(row);
  return Int32Array.from(rows);
}
