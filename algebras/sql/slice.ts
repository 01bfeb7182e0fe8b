import { type Attribute, allocate, operator, type Stream } from "../../core/index.ts";
import { RunFinder } from "../relational/index.ts";
import { int } from "../standard/index.ts";

/** Of each run of equal keys, the rows from `from` up to but not including `to`, counted from 0. */
function* slices(stream: Stream, keys: readonly Attribute[], from: number, to: number): Stream {
  const finder = new RunFinder(keys);
  let position = 0;
  for (const batch of stream) {
    const starts = finder.startsIn(batch);
    const rows = allocate.ints(batch.length);
    let count = 0;
    for (let row = 0, run = 0; row < batch.length; row++, position++) {
      if (run < starts.length && starts[run] === row) {
        run++;
        position = 0;
      }
      if (position >= from && position < to) rows[count++] = row;
    }
    yield batch.select(rows.subarray(0, count));
  }
}

export const slice = operator({
  name: "sqlslice",
  syntax: "_ op[list; _, _]",
  signature: "stream(tuple) x attributes x int x int -> stream(tuple)",
  help: "Of each run of tuples that agree on the attributes, skips the first m and passes the next n: OFFSET and LIMIT.",
  example: ["intstream(1, 8) ts[N: ., K: . div 5] sqlslice[K; 1, 2] project[N] consume", "((2) (3) (6) (7))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byKey: [[1]] },
  needs: { order: [[1]] },
  keeps: { order: true },
  bind(call) {
    const [source, names, ...numbers] = call.arity(4);
    const input = source.tuples();
    const keys = names.items().map((name) => name.attributeOf(input.schema));
    const bounds = numbers.map((number) => number.value(int));
    return {
      type: input.type,
      run() {
        const [offset, count] = bounds.map((bound) => Math.max(bound() ?? 0, 0));
        return count > 0 ? slices(input.open(), keys, offset, offset + count) : [];
      },
    };
  },
});
