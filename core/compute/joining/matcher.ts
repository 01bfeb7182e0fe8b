import type { Context } from "../../algebra/context.ts";
import { allocate, sharing } from "../../columns/allocator.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import { NumberColumn } from "../../columns/column.ts";
import { Scratch } from "../hashing/arrays.ts";
import type { Join, Pairs, Side } from "./join.ts";
import { JoinTable, mark, type SharedJoinTable } from "./join-table.ts";
import { padding, withPadding } from "./padding.ts";
import { UNKNOWN, Unknowns } from "./unknowns.ts";

/** What the matchers of all threads have in common, besides the build side. */
export interface SharedMatcher {
  readonly marks: Uint8Array | undefined;
  readonly table: SharedJoinTable | undefined;
}

/** Computes a join's result for the part of the build side that is in memory, which may be nothing. */
export class Matcher {
  readonly #table: JoinTable | undefined;
  readonly #unknowns: Unknowns | undefined;
  /** 1 for each build row that has met a partner; by key if `#marksKeys`. */
  readonly #buildMarks: Uint8Array | undefined;
  readonly #marksKeys: boolean;
  #paddedBuild: Batch | undefined;
  readonly #scratch = [new Scratch(), new Scratch()];

  constructor(
    context: Context,
    readonly join: Join,
    readonly build: Batch | undefined,
    shared?: SharedMatcher,
  ) {
    this.#marksKeys = !join.pairs && !join.predicate;
    if (!build) return;
    this.#table = new JoinTable(context, join, build, shared?.table);
    if (join.build.singles !== "none") this.#buildMarks = shared?.marks ?? sharing(() => allocate.bytes(build.length));
    if (join.probe.singles === "inMarked") this.#unknowns = new Unknowns(context, join, build);
  }

  /**
   * The result for some probe rows. If they meet the build side in several parts, `marks` remembers which of them
   * have found a partner, and only the `last` part gives their singles.
   */
  *probe(batch: Batch, earlierMarks?: Uint8Array, last = true): Stream {
    const { join } = this;
    const table = this.#table;
    if (table && !earlierMarks && this.#marksKeys && join.probe.singles === "matched" && !this.#buildMarks) {
      const rows = table.matchedRows(batch);
      if (rows.length > 0) yield rows.length === batch.length ? batch : batch.select(rows.slice());
      return;
    }
    const marks = earlierMarks ?? this.newMarks(batch);
    if (table && join.pairs) return yield* this.#pairs(table, batch, marks, last);
    if (table && marks) table.markProbe(batch, marks);
    if (marks) this.#unknowns?.mark(batch, marks);
    const buildMarks = this.#buildMarks;
    if (table && buildMarks) {
      if (this.#marksKeys) table.markKeys(batch, buildMarks);
      else for (const { buildRows } of table.pairs(batch)) mark(buildMarks, buildRows);
    }
    if (marks && last) yield* this.#singles(join.probe, batch, marks);
  }

  share(): SharedMatcher {
    return { marks: this.#buildMarks, table: this.#table?.share() };
  }

  prepare(): void {
    this.#table?.prepare();
  }

  newMarks(batch: Batch): Uint8Array | undefined {
    return this.join.probe.singles === "none" ? undefined : allocate.bytes(batch.length);
  }

  /** The singles of the build rows, once all probe rows have met them. */
  *finish(): Stream {
    const { build } = this;
    if (!build || !this.#table || !this.#buildMarks) return;
    const marks = this.#marksKeys ? this.#table.spread(this.#buildMarks) : this.#buildMarks;
    for (let start = 0; start < build.length; start += BATCH_ROWS) {
      const end = start + BATCH_ROWS;
      yield* this.#singles(this.join.build, build.slice(start, end), marks.subarray(start, end));
    }
  }

  *#pairs(table: JoinTable, batch: Batch, marks: Uint8Array | undefined, last: boolean): Stream {
    let settled = 0;
    for (const pairs of table.pairs(batch)) {
      if (marks) mark(marks, pairs.probeRows);
      if (this.#buildMarks) mark(this.#buildMarks, pairs.buildRows);
      const padded = marks && last && marks.subarray(settled, pairs.settled).includes(0);
      const { probeRows, buildRows } = padded ? this.#withUnmatched(pairs, marks, settled) : pairs;
      settled = pairs.settled;
      if (probeRows.length === 0) continue;
      if (padded) this.#paddedBuild ??= withPadding(this.join.build.schema, table.build);
      const partners = ((padded && this.#paddedBuild) || table.build).select(buildRows.slice());
      yield this.#pair(isEachRowOnce(probeRows, batch.length) ? batch : batch.select(probeRows.slice()), partners);
    }
    if (marks && last && settled === 0) yield* this.#singles(this.join.probe, batch, marks);
  }

  /** Puts each probe row without a partner in its place, paired with the row of padding. */
  #withUnmatched(pairs: Pairs, marks: Uint8Array, start: number): Pairs {
    const { probeRows, settled } = pairs;
    const [left, right] = this.#scratch.map((scratch) => scratch.take(probeRows.length + settled - start));
    const count = fillGaps(pairs, marks, start, (this.build as Batch).length, left, right);
    return { probeRows: left.subarray(0, count), buildRows: right.subarray(0, count), settled };
  }

  *#singles(side: Side, batch: Batch, marks: Uint8Array): Stream {
    const { join } = this;
    if (side.singles === "marked" || side.singles === "inMarked") return yield batch.extended([boolsOf(marks)]);
    const rows = this.#scratch[0].take(batch.length);
    const count = rowsMarked(marks, side.singles === "matched" ? 1 : 0, rows);
    if (count === 0) return;
    const singles = count === batch.length ? batch : batch.select(rows.slice(0, count));
    if (!join.pairs) yield singles;
    else if (side === join.probe) yield this.#pair(singles, padding(join.build.schema, count));
    else yield this.#pair(padding(join.probe.schema, count), singles);
  }

  #pair(probe: Batch, build: Batch): Batch {
    return this.join.buildFirst ? build.beside(probe) : probe.beside(build);
  }
}

/** Apart from its caller, since V8 would drop the compiled loop each time that it reached the code after it. */
function fillGaps(
  pairs: Pairs,
  marks: Uint8Array,
  start: number,
  nobody: number,
  left: Int32Array,
  right: Int32Array,
): number {
  const { probeRows, buildRows, settled } = pairs;
  let count = 0;
  let next = 0;
  for (let row = start; row <= settled; row++) {
    for (; next < probeRows.length && probeRows[next] === row; next++, count++) {
      left[count] = row;
      right[count] = buildRows[next];
    }
    if (row === settled || marks[row] !== 0) continue;
    left[count] = row;
    right[count++] = nobody;
  }
  return count;
}

function isEachRowOnce(rows: Int32Array, length: number): boolean {
  if (rows.length !== length) return false;
  for (let i = 0; i < length; i++) if (rows[i] !== i) return false;
  return true;
}

function rowsMarked(marks: Uint8Array, wanted: number, rows: Int32Array): number {
  let count = 0;
  for (let row = 0; row < marks.length; row++) {
    rows[count] = row;
    count += marks[row] ^ wanted ^ 1;
  }
  return count;
}

function boolsOf(marks: Uint8Array): NumberColumn {
  const data = allocate.ints(marks.length);
  for (let row = 0; row < data.length; row++) data[row] = marks[row] & 1;
  const valid = marks.includes(UNKNOWN) ? marks.map((state) => Number(state !== UNKNOWN)) : undefined;
  return new NumberColumn("bool", data, valid);
}
