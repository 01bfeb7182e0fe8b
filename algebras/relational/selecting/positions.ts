import { type Batch, type Context, compact, operator, rowRange, type Stream } from "../../../core/index.ts";
import { bool, int, randomness } from "../../standard/index.ts";
import { keepWhere } from "./filters.ts";

const head = operator({
  name: "head",
  syntax: "_ op[_]",
  signature: "stream(T) x int -> stream(T)",
  help: "The first n elements.",
  example: ["intstream(1, 9) head[2] count", "2"],
  reads: "named",
  keeps: { order: true },
  bind(call) {
    const [source, limit] = call.arity(2);
    const input = source.stream();
    const count = limit.value(int);
    return {
      type: input.type,
      *run() {
        let left = count() ?? 0;
        if (left <= 0) return;
        for (const batch of input.open()) {
          yield batch.slice(0, left);
          left -= batch.length;
          if (left <= 0) return;
        }
      },
    };
  },
});

function lastRows(stream: Stream, count: number): Batch[] {
  const kept: Batch[] = [];
  let first = 0;
  let rows = 0;
  for (const batch of stream) {
    kept.push(compact(batch.slice(Math.max(batch.length - count, 0), batch.length)));
    rows += Math.min(batch.length, count);
    while (rows - kept[first].length >= count) rows -= kept[first++].length;
    if (first * 2 > kept.length) {
      kept.splice(0, first);
      first = 0;
    }
  }
  return kept.slice(first).map((batch, i) => (i === 0 ? batch.slice(Math.max(rows - count, 0), batch.length) : batch));
}

const tail = operator({
  name: "tail",
  syntax: "_ op[_, _]",
  signature: "stream(T) x int [x bool] -> stream(T)",
  help: "The last n elements; in reverse order if the flag is FALSE.",
  example: ["intstream(1, 9) tail[2, FALSE] extract[]", "9"],
  pulls: "all",
  reads: "named",
  keeps: {},
  bind(call) {
    const [source, limit, order] = call.arity(2, 3);
    const input = source.stream();
    const count = limit.value(int);
    const keepsOrder = order?.value(bool) ?? (() => true);
    return {
      type: input.type,
      run() {
        const n = count() ?? 0;
        const batches = n > 0 ? lastRows(input.open(), n) : [];
        if (keepsOrder() !== false) return batches;
        return batches.reverse().map((batch) => batch.select(rowRange(0, batch.length).reverse()));
      },
    };
  },
});

/** One element of each complete block of `size`: its last, or a random one. */
export function* onePerBlock(stream: Stream, size: number, last: boolean, context: Context): Stream {
  const draw = (): number => (last ? size - 1 : context.use(randomness).below(size));
  let position = 0;
  let chosen = draw();
  // A chosen element counts only once its block is complete, which may be batches later.
  let waiting: Batch | undefined;
  for (const batch of stream) {
    if (waiting && size - position <= batch.length) {
      yield waiting;
      waiting = undefined;
    }
    yield keepWhere(batch, (row) => {
      const isChosen = position === chosen;
      const complete = row + size - position <= batch.length;
      if (isChosen && !complete) waiting = batch.slice(row, row + 1);
      if (++position === size) [position, chosen] = [0, draw()];
      return isChosen && complete;
    });
  }
}

const nth = operator({
  name: "nth",
  syntax: "_ op[_, _]",
  signature: "stream(T) x int x bool -> stream(T)",
  help: "One element of each complete block of n: the last if the flag is TRUE, else a random one.",
  example: ["intstream(1, 10) nth[3, TRUE] sumattr", "18"],
  volatile: true,
  pulls: "onDemand",
  reads: "named",
  keeps: { order: true },
  bind(call) {
    const [source, blockSize, takesLast] = call.arity(3);
    const input = source.stream();
    const [size, last] = [blockSize.value(int), takesLast.value(bool)];
    return {
      type: input.type,
      run() {
        const [n, flag] = [size(), last()];
        return n === undefined || flag === undefined
          ? []
          : onePerBlock(input.open(), Math.max(n, 1), flag, call.context);
      },
    };
  },
});

const passOn = (name: string, syntax: string, written: string) =>
  operator({
    name,
    syntax,
    signature: "stream(T) -> stream(T)",
    help: "Passes a stream on. Streams move in batches anyway, so there is nothing to buffer.",
    example: [`intstream(1, 9) ${written} count`, "9"],
    pulls: "onDemand",
    reads: "named",
    splits: { byRow: 0 },
    keeps: { everyTuple: true, order: true },
    bind(call) {
      const input = call.arity(1, 2)[0].stream();
      return { type: input.type, run: input.open };
    },
  });

export const positionOperators = [head, tail, nth, passOn("!", "_ op", "!"), passOn("buffer", "_ op[_]", "buffer[4]")];
