import {
  Allowance,
  allocate,
  BATCH_ROWS,
  Backlog,
  Batch,
  type Context,
  collectTable,
  distinctRows,
  KeyTable,
  NumberColumn,
  operator,
  rowRange,
  Schema,
  type Stream,
  scanTable,
} from "../../core/index.ts";
import { int } from "../standard/index.ts";

function* inBatches(all: Batch): Stream {
  for (let start = 0; start < all.length; start += BATCH_ROWS) yield all.slice(start, start + BATCH_ROWS);
}

/** Lets each row through once, over any number of streams. Once the rows outgrow the budget, they are kept on disk. */
class Sieve {
  #table: KeyTable | undefined;
  readonly #allowance: Allowance;
  /** The rows that have passed, in parts that no longer grow. */
  readonly #spilled: Backlog[] = [];

  constructor(
    private readonly context: Context,
    private readonly schema: Schema,
  ) {
    this.#table = new KeyTable(schema.attributes.map(({ dataType }) => dataType));
    this.#allowance = new Allowance(context);
  }

  *newRows(stream: Stream): Stream {
    const rest = new Backlog(this.context, this.schema);
    try {
      for (const batch of stream) {
        if (this.#table) yield this.#sifted(batch, this.#table);
        else rest.addAll([batch]);
      }
      if (rest.rowCount > 0) yield* this.#keep(this.#notSpilled(rest.read())).read();
    } finally {
      rest.remove();
    }
  }

  remove(): void {
    this.#allowance.release();
    for (const part of this.#spilled) part.remove();
  }

  #sifted(batch: Batch, table: KeyTable): Batch {
    let next = table.size;
    const ids = table.insert(batch.vectors, batch.length);
    const rows = allocate.ints(table.size - next);
    for (let row = 0, count = 0; count < rows.length; row++) {
      if (ids[row] !== next) continue;
      rows[count++] = row;
      next++;
    }
    const growth = table.byteLength - this.#allowance.held;
    if (growth > 0 && !this.#allowance.take(growth)) {
      this.#table = undefined;
      this.#allowance.release();
      this.#keep(inBatches(Batch.ofColumns(table.size, table.keys())));
    }
    return batch.select(rows);
  }

  #keep(rows: Stream): Backlog {
    const part = new Backlog(this.context, this.schema);
    part.addAll(rows);
    this.#spilled.push(part);
    return part;
  }

  /** The old rows go first, so a row that is the first of its kind and comes from the stream is new. */
  *#notSpilled(stream: Stream): Stream {
    const { context } = this;
    const keys = this.schema.attributes;
    const schema = new Schema([...keys, { name: "#isNew", dataType: int }]);
    function* marked(parts: readonly Stream[]): Stream {
      for (const part of parts) {
        for (const { length, vectors } of part) {
          const marks = new NumberColumn("int", allocate.ints(length).fill(Number(part === stream)));
          yield new Batch(length, vectors).extended([marks]);
        }
      }
    }
    const all = marked([...this.#spilled.map((part) => part.read()), stream]);
    for (const batch of distinctRows(all, { context, schema, keys })) {
      const marks = batch.column(keys.length);
      const rows = rowRange(0, batch.length).filter((row) => marks.get(row) === 1);
      yield batch.select(rows).pick(keys.map(({ index }) => index));
    }
  }
}

function recursion(name: string, isDistinct: boolean, help: string, example: readonly [string, string]) {
  return operator({
    name,
    help,
    example,
    syntax: "_ op[fun]",
    implicit: ["GROUP"],
    signature: "stream(T) x (rel(T) -> stream(T)) -> stream(T)",
    pulls: "all",
    bind(call) {
      const { context } = call;
      const [source, next] = call.arity(2);
      const { type, element, schema, open } = source.tuples();
      const step = next.function([["rel", element]], type);
      return {
        type,
        *run() {
          const sieve = isDistinct ? new Sieve(context, schema) : undefined;
          try {
            for (let rows = open(); ; ) {
              context.checkCancelled();
              const round = collectTable(context, schema, sieve?.newRows(rows) ?? rows);
              if (round.rowCount === 0) return;
              for (const { length, vectors } of scanTable(context, round)) yield new Batch(length, vectors);
              rows = step.call(round) as Stream;
            }
          } finally {
            sieve?.remove();
          }
        },
      };
    },
  });
}

export const recursionOperators = [
  recursion(
    "recurse",
    false,
    "The tuples, then those that the function makes of them, then those that it makes of these, until it makes none.",
    ["intstream(1, 1) ts[N: .] recurse[. feed filter[.N < 4] projectextend[; N: .N * 2]] consume", "((1) (2) (4))"],
  ),
  recursion("recursedistinct", true, "Like recurse, but drops each tuple that has come before, so a cycle ends.", [
    "intstream(1, 1) ts[N: .] recursedistinct[. feed projectextend[; N: (.N * 2) mod 7]] consume",
    "((1) (2) (4))",
  ]),
];
