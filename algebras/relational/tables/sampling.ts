import { allocate, operator, type Stream, streamType, type Table } from "../../../core/index.ts";
import { bool, int, Random, randomness, real } from "../../standard/index.ts";
import { onePerBlock } from "../selecting/positions.ts";
import { TOWNS } from "./examples.ts";

const feedNth = operator({
  name: "feedNth",
  syntax: "_ op[_, _]",
  signature: "rel(T) x int x bool -> stream(T)",
  help: "One tuple of each complete block of n: the last if the flag is TRUE, else a random one. None if n < 1.",
  example: [`${TOWNS} feedNth[2, TRUE] consume`, '(("Bonn" 10))'],
  volatile: true,
  reads: "named",
  bind(call) {
    const [relation, blockSize, takesLast] = call.arity(3);
    const { schema, get } = relation.table();
    const [size, last] = [blockSize.value(int), takesLast.value(bool)];
    return {
      type: streamType(schema.type),
      run() {
        const [n = 0, flag] = [size(), last()];
        return n <= 0 || flag === undefined ? [] : onePerBlock(get().scan(), n, flag, call.context);
      },
    };
  },
});

const RESOLUTION = 2 ** 53;

/** Vitter's algorithm A: every subset of `wanted` rows is equally likely, for one random number per chosen row. */
function* randomRows(table: Table, wanted: number, random: Random): Stream {
  let [left, missing] = [table.rowCount, wanted];
  const drawGap = (): number => {
    const draw = random.below(RESOLUTION) / RESOLUTION;
    let gap = 0;
    for (let chance = (left - missing) / left; chance > draw; chance *= (left - missing - gap) / (left - gap)) gap++;
    left -= gap + 1;
    return gap;
  };
  if (missing === 0) return;
  let next = drawGap();
  for (const batch of table.scan()) {
    const rows: number[] = [];
    while (missing > 0 && next < batch.length) {
      rows.push(next);
      if (--missing > 0) next += 1 + drawGap();
    }
    yield batch.select(allocate.intsOf(rows));
    if (missing === 0) return;
    next -= batch.length;
  }
}

const sample = operator({
  name: "sample",
  syntax: "_ op[_, _]",
  signature: "rel(T) x int x real [x int] -> stream(T)",
  help: "At least n tuples, and at least the given fraction, chosen at random and in stored order. The last argument is a seed.",
  example: [`${TOWNS} sample[2, 0.1] count`, "2"],
  volatile: true,
  reads: "named",
  bind(call) {
    const [relation, least, share, seeded] = call.arity(3, 4);
    const { schema, get } = relation.table();
    const [count, fraction, seed] = [least.value(int), share.value(real), seeded?.value(int)];
    return {
      type: streamType(schema.type),
      run() {
        const table = get();
        const wanted = Math.max(count() ?? 0, Math.floor((fraction() || 0) * table.rowCount) || 0, 1);
        const start = seed?.();
        const random = start === undefined ? call.context.use(randomness) : new Random();
        if (start !== undefined) random.seed(start);
        return randomRows(table, Math.min(wanted, table.rowCount), random);
      },
    };
  },
});

export const samplingOperators = [feedNth, sample];
