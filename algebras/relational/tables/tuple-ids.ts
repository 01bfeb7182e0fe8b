import {
  type Argument,
  type Attribute,
  Batch,
  type NumberColumn,
  type Schema,
  type Stream,
  type Table,
  UserError,
  type Vector,
} from "../../../core/index.ts";
import { tid } from "./types.ts";

export const TID = { name: "TID", dataType: tid };

export const noTupleIds = (): UserError =>
  new UserError("these tuples have no tuple ids", {
    hint: "only tuples read from a relation have them, and extend and joins make new tuples",
  });

/** The hidden ids of tuples that were read from a relation. */
export function idsOf(batch: Batch): Vector {
  if (batch.ids.source.kind === "absent") throw noTupleIds();
  return batch.ids;
}

/** An undefined tid is 0, which no tuple has. */
export const numbersOf = (tids: Vector): Int32Array | Float64Array => (tids.column as NumberColumn).data;

export function tidAttribute(name: Argument, schema: Schema): Attribute {
  const attribute = name.attributeOf(schema);
  if (attribute.dataType !== tid) name.fail(`expected a tid, but ${attribute.name} is ${attribute.dataType.name}`);
  return attribute;
}

export function soleTidAttribute(source: Argument, schema: Schema): Attribute {
  const found = schema.attributes.filter(({ dataType }) => dataType === tid);
  if (found.length === 1) return found[0];
  const hint = found.length === 0 ? "addid appends the tuple ids" : undefined;
  return source.fail(`expected exactly one attribute of type tid, but found ${found.length}`, hint);
}

/** Fetches so few of the ids at a time that their tuples make a batch of bounded size. */
function* inParts(table: Table, ids: Int32Array | Float64Array | readonly number[]) {
  const all = table.fetch(ids);
  const size = Math.ceil(ids.length / all.parts);
  for (let start = 0; start < ids.length; start += size) {
    yield { ...(all.parts === 1 ? all : table.fetch(ids.slice(start, start + size))), start, end: start + size };
  }
}

/** The tuples with these ids. */
export function* tuplesWithIds(table: Table, ids: Int32Array | Float64Array | readonly number[]): Stream {
  for (const { batch } of inParts(table, ids)) yield batch;
}

/** The rows whose tid is that of a tuple, and those tuples. */
export function* fetchFor(rows: Batch, tids: Vector, table: Table): Generator<[rows: Batch, tuples: Batch]> {
  for (const { batch, found, start, end } of inParts(table, numbersOf(tids))) {
    const part = rows.slice(start, end);
    yield [found ? part.select(found) : part, batch];
  }
}

/** Each row's `kept` attributes, then the tuple with its tid, whose id the result keeps. Dangling tids are skipped. */
export function* withFetched(rows: Stream, tidAt: number, kept: readonly number[], table: Table): Stream {
  for (const batch of rows) {
    for (const [left, tuples] of fetchFor(batch.pick(kept), batch.vectors[tidAt], table)) {
      yield new Batch(tuples.length, [...left.vectors, ...tuples.vectors], tuples.ids);
    }
  }
}

/** Cuts a batch wherever a tid comes again, so that each part can be applied at once and sees the earlier ones' effects. */
export function* withoutRepeats(batch: Batch, tids: Vector): Stream {
  const numbers = numbersOf(tids);
  let start = 0;
  if (!numbers.every((id, row) => row === 0 || numbers[row - 1] < id)) {
    const seen = new Set<number>();
    for (let row = 0; row < numbers.length; row++) {
      if (seen.has(numbers[row])) {
        yield batch.slice(start, row);
        start = row;
        seen.clear();
      }
      seen.add(numbers[row]);
    }
  }
  yield batch.slice(start, batch.length);
}
