// Functions may give large values, so they run on as many rows at a time as keep a batch small.

import type { CompiledFunction } from "../algebra/call.ts";
import { Cancelled, UserError } from "../errors.ts";
import type { Batch, Stream } from "./batch.ts";
import { ABSENT, type Column } from "./column.ts";
import { sliceColumn } from "./gather.ts";
import { paced } from "./streams.ts";

/** A missing function gives an absent column. */
type Functions = readonly (CompiledFunction | undefined)[];

/** The functions' results for consecutive rows of their operands. No row is computed twice. */
export function* computedPieces(
  functions: Functions,
  operands: readonly Batch[],
): Generator<{ start: number; end: number; columns: Column[] }> {
  const { length } = operands[0];
  const ahead = functions.map((fn) => ({ column: ABSENT as Column, from: 0, to: fn ? 0 : length }));
  for (let start = 0, end = length; start < length; [start, end] = [end, length]) {
    functions.forEach((fn, at) => {
      if (fn && ahead[at].to === start) {
        const column = fn.mapFirst(...operands.map((operand) => operand.slice(start, end)));
        ahead[at] = { column, from: start, to: column === ABSENT ? end : start + column.length };
      }
      end = Math.min(end, ahead[at].to);
    });
    const columns = ahead.map(({ column, from, to }) =>
      from === start && to === end ? column : sliceColumn(column, start - from, end - from),
    );
    yield { start, end, columns };
  }
}

/** Like `mapBatches`, for a result that is made of rows and the functions' values for them. */
export function* mapComputing(
  stream: Stream,
  functions: Functions,
  assemble: (rows: Batch, columns: Column[]) => Batch,
  operandsOf = (rows: Batch): Batch[] => [rows],
): Stream {
  for (const batch of stream) {
    let done = 0;
    try {
      for (const { start, end, columns } of computedPieces(functions, operandsOf(batch))) {
        yield assemble(batch.slice(start, end), columns);
        done = end;
      }
    } catch (error) {
      if (batch.length - done > 1 && error instanceof UserError && !(error instanceof Cancelled)) {
        yield* mapComputing(paced([batch.slice(done, batch.length)], "single"), functions, assemble, operandsOf);
      }
      throw error;
    }
  }
}
