// Functions of a frame's rows: aggregates that merge, those that do not, and any other function of a relation.

import {
  allocate,
  BATCH_ROWS,
  Batch,
  type Call,
  type Column,
  type CompiledFunction,
  type Context,
  columnOf,
  concatVectors,
  type DataType,
  type GroupFold,
  isMergeable,
  isPure,
  type MergeableFold,
  NumberColumn,
  rowRange,
  type Stream,
  type StreamInput,
  Table,
  Vector,
} from "../../../core/index.ts";
import { aggregatesIn, foldOfGroupFunctions } from "../grouping/group-functions.ts";
import { RowView } from "../rules/row-view.ts";
import type { Frame, FrameFinder } from "./frames.ts";
import { growing } from "./growing.ts";
import { slidingPercentile } from "./percentiles.ts";
import { mergeByHalves, PieceFolder, type Pieces } from "./pieces.ts";
import type { Evaluation } from "./positions.ts";
import type { Section } from "./sections.ts";
import { type AnyTally, finishTally, initialNumbers, slide, type TallyColumns } from "./sliding.ts";
import type { Ranges } from "./stretch.ts";

/** Gives the results for some frames of the section. */
type Folding = (section: Section) => (frames: readonly Ranges[]) => Column;

interface OfGroup {
  readonly fn: CompiledFunction;
  readonly dataType: DataType;
}

/** So many rows of frames are folded side by side, if their aggregates keep them. */
const ROWS_AT_ONCE = 4 * BATCH_ROWS;

const resultsOf = (fold: GroupFold, count: number, aggregates: Column[]): Column =>
  fold.results(Batch.ofColumns(count, aggregates)).column(0);

function slideAll(tallies: readonly AnyTally[], { states, ranges }: Pieces): TallyColumns[] {
  const columns = states.vectors.map(({ column }) => (column as NumberColumn).data as Float64Array);
  return tallies.map((tally) => slide(tally, columns.splice(0, 1 + initialNumbers(tally).length), ranges));
}

/** `tallies` are the fold's aggregates, if all are such. */
const byMerging =
  (context: Context, fold: MergeableFold, tallies: readonly AnyTally[] | undefined): Folding =>
  (section) => {
    const folder = new PieceFolder(context, fold, section);
    return (frames) => {
      const count = frames[0].starts.length;
      if (tallies && frames.length === 1) {
        const slid = slideAll(tallies, folder.piecesOf(frames[0]));
        const finished = tallies.map((tally, at) => finishTally(tally, slid[at]));
        return resultsOf(fold, count, finished);
      }
      const states = fold.start();
      for (const ranges of frames) {
        const pieces = folder.piecesOf(ranges);
        const slid = tallies && slideAll(tallies, pieces).flat();
        const columns = slid?.map((numbers) => new NumberColumn("real", numbers));
        if (columns) states.merge(Batch.ofColumns(count, columns), rowRange(0, count), count);
        else mergeByHalves(fold, pieces, states);
      }
      return resultsOf(fold, count, states.finish(count));
    };
  };

const sizeOf = (frames: readonly Ranges[], frame: number): number =>
  frames.reduce((sum, { starts, ends }) => sum + ends[frame] - starts[frame], 0);

/** Every frame is a group with all of its rows. */
const byGrouping =
  (context: Context, fold: GroupFold): Folding =>
  (section) =>
  (frames) => {
    const { length } = frames[0].starts;
    const results: Vector[] = [];
    for (let first = 0, end = 1; first < length; first = end++) {
      for (let rows = sizeOf(frames, first); end < length && rows < ROWS_AT_ONCE; ) rows += sizeOf(frames, end++);
      const states = fold.start();
      for (const { starts, ends } of frames) {
        const some = { starts: starts.subarray(first, end), ends: ends.subarray(first, end) };
        for (let block = section.blockAt(starts[first]); section.bounds[block] < ends[end - 1]; block++) {
          context.checkCancelled();
          const { rows, groups } = rowsWithin(some, section.bounds[block], section.bounds[block + 1]);
          if (rows.length > 0) states.add(section.block(block).select(rows), groups, end - first);
        }
      }
      results.push(new Vector(resultsOf(fold, end - first, states.finish(end - first))));
    }
    return concatVectors(results, length);
  };

/** The rows of a block that the ranges have, range by range. */
function rowsWithin({ starts, ends }: Ranges, start: number, end: number): { rows: Int32Array; groups: Int32Array } {
  const count = starts.reduce((sum, from, at) => sum + Math.max(Math.min(ends[at], end) - Math.max(from, start), 0), 0);
  const [rows, groups] = [allocate.ints(count), allocate.ints(count)];
  for (let group = 0, filled = 0; group < starts.length; group++) {
    const stop = Math.min(ends[group], end) - start;
    for (let row = Math.max(starts[group] - start, 0); row < stop; row++) {
      rows[filled] = row;
      groups[filled++] = group;
    }
  }
  return { rows, groups };
}

/** Every frame becomes a relation. */
const byCalling =
  (context: Context, { schema }: StreamInput, fn: CompiledFunction, dataType: DataType): Folding =>
  (section) =>
  (frames) => {
    const attributes = schema.attributes.map(({ index }) => index);
    function* rowsOf(frame: number): Stream {
      for (const { starts, ends } of frames)
        for (const rows of section.between(starts[frame], ends[frame])) yield rows.pick(attributes);
    }
    const values = Array.from(frames[0].starts, (_, frame) => {
      context.checkCancelled();
      const isSmall = sizeOf(frames, frame) <= BATCH_ROWS;
      return fn.call(isSmall ? Table.inMemory(schema, [...rowsOf(frame)]) : context.store.table(schema, rowsOf(frame)));
    });
    return columnOf(dataType, values);
  };

/** Neighbouring rows often have the same frame. Gives each once, and for each row which it has. */
function distinctFrames(frames: readonly Ranges[]): { distinct: readonly Ranges[]; numbers?: Int32Array } {
  const numbers = allocate.ints(frames[0].starts.length);
  for (const { starts, ends } of frames) markChanges(starts, ends, numbers);
  if (!numbers.includes(0, 1)) return { distinct: frames };
  const firsts = numberMarked(numbers);
  const pick = (positions: Int32Array) => firsts.map((row) => positions[row]);
  return { distinct: frames.map(({ starts, ends }) => ({ starts: pick(starts), ends: pick(ends) })), numbers };
}

function markChanges(starts: Int32Array, ends: Int32Array, marks: Int32Array): void {
  for (let row = 1; row < marks.length; row++)
    marks[row] |= +(((starts[row] ^ starts[row - 1]) | (ends[row] ^ ends[row - 1])) !== 0);
}

/** Turns the marks into the numbers of their runs, and gives the runs' first rows. */
function numberMarked(marks: Int32Array): Int32Array {
  const firsts = allocate.ints(marks.length);
  let run = 0;
  for (let row = 1; row < marks.length; row++) {
    if (marks[row] === 1) firsts[++run] = row;
    marks[row] = run;
  }
  return firsts.subarray(0, run + 1);
}

/** Gives the only aggregate of a fold for some frames, or undefined if it cannot. */
type Shortcut = (section: Section) => (frames: readonly Ranges[]) => Column | undefined;

const byShortcut =
  (shortcut: Shortcut, fold: GroupFold, otherwise: Folding): Folding =>
  (section) => {
    const [first, second] = [shortcut(section), otherwise(section)];
    return (frames) => {
      const column = first(frames);
      return column ? resultsOf(fold, column.length, [column]) : second(frames);
    };
  };

function foldingOf(call: Call, input: StreamInput, { fn, dataType }: OfGroup, frame: Frame): Folding {
  const { context, plans } = call;
  const fold = foldOfGroupFunctions(call, [fn.plan], input.element);
  if (!fold) return byCalling(context, input, fn, dataType);
  const aggregates = aggregatesIn([fn.plan], RowView.of(input.element, plans)) ?? [];
  if (!isMergeable(fold)) {
    const grows = frame.starts.kind === "unbounded" && frame.ends.kind !== "unbounded" && !frame.exclusion;
    const [only] = aggregates.length === 1 ? aggregates : [];
    const shortcut =
      only && (slidingPercentile(call, input.element, only) ?? (grows && growing(call, input.element, only)));
    return shortcut ? byShortcut(shortcut, fold, byGrouping(context, fold)) : byGrouping(context, fold);
  }
  const tallies = aggregates.flatMap(({ aggregation }) =>
    "tally" in aggregation ? aggregation.tally : "start" in aggregation ? [] : aggregation.record,
  );
  return byMerging(context, fold, tallies.length === aggregates.length ? tallies : undefined);
}

/** Gives the way to start the evaluation of a function of the frame. */
export function overFrames(call: Call, input: StreamInput, ofGroup: OfGroup, frame: Frame) {
  const folding = foldingOf(call, input, ofGroup, frame);
  const isRepeatable = isPure(ofGroup.fn.plan);
  return (framesOf: FrameFinder): Evaluation => {
    let current: { section: Section; fold: ReturnType<Folding>; only?: string; result?: Column } | undefined;
    return (stretch) => {
      const { section } = stretch;
      if (current?.section !== section) current = { section, fold: folding(section) };
      if (!isRepeatable) return new Vector(current.fold(framesOf(stretch)));
      const { distinct, numbers } = distinctFrames(framesOf(stretch));
      // All stretches of a long partition may have the same one.
      const only = distinct[0].starts.length === 1 ? distinct.map(({ starts, ends }) => [starts, ends]).join() : "";
      if (!only || only !== current.only) Object.assign(current, { only, result: current.fold(distinct) });
      return new Vector(current.result as Column, numbers);
    };
  };
}
