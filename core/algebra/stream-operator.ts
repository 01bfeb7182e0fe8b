import { allocate } from "../columns/allocator.ts";
import type { Batch, Stream } from "../columns/batch.ts";
import { columnOf } from "../columns/column.ts";
import { chunks, type Pace } from "../columns/streams.ts";
import { rowWeigherOf } from "../columns/weights.ts";
import type { AttributeSpec } from "../types/schema.ts";
import { streamType } from "../types/type.ts";
import type { DataType } from "./data-type.ts";
import type { Declarations } from "./declarations.ts";
import type { Operator, OperatorHeading } from "./operator.ts";
import { describeAccepted } from "./scalar.ts";
import { type Accepted, choices, type MaybeValues, type ValueOf, type Values } from "./signature.ts";

/** A tuple of the input. It stays valid, so it may be yielded later, or more than once. */
export interface Row<V = readonly unknown[], Added = Readonly<Record<string, unknown>>> {
  /** The values of the attributes that the call names. */
  readonly values: V;
  /** The same tuple with values for the attributes that the operator adds. */
  with(added: Added): Row<V, Added>;
}

type Adds = Readonly<Record<string, DataType>>;
type RowOf<A extends readonly Accepted[], N extends Adds> = Row<
  MaybeValues<A>,
  { readonly [Name in keyof N]: ValueOf<N[Name]> | undefined }
>;

export interface StreamOperatorDefinition<
  A extends readonly Accepted[] = readonly Accepted[],
  P extends readonly Accepted[] = readonly Accepted[],
  N extends Adds = Adds,
> extends OperatorHeading,
    Declarations {
  /** The types of the attributes that a call names. */
  readonly attributes?: A;
  /** The types of the values that follow them. If one is undefined, the result is empty. */
  readonly args?: P;
  /** The attributes that it appends to each tuple. */
  readonly adds?: N;
  /** Yields the rows of the result. */
  run(rows: Iterable<RowOf<A, N>>, ...values: Values<P>): Iterable<RowOf<A, N>>;
}

class BatchRow implements Row {
  constructor(
    readonly batch: Batch,
    readonly index: number,
    readonly values: unknown[],
    readonly added?: Readonly<Record<string, unknown>>,
  ) {}

  with(added: Readonly<Record<string, unknown>>): BatchRow {
    return new BatchRow(this.batch, this.index, this.values, added);
  }
}

/** An operator written `stream name[Attribute, ..., value, ...]`, as a generator over rows. */
export function streamOperator<
  const A extends readonly Accepted[] = [],
  const P extends readonly Accepted[] = [],
  N extends Adds = Record<never, never>,
>(typed: StreamOperatorDefinition<A, P, N>): Operator {
  const definition = typed as unknown as StreamOperatorDefinition;
  const { attributes = [], args = [], adds } = definition;
  const count = attributes?.length + args?.length;
  const addedSpecs = () => Object.entries(adds ?? {}).map(([name, dataType]) => ({ name, dataType }));
  return {
    syntax: count > 0 ? `_ op[${Array(count).fill("_").join(", ")}]` : "_ op",
    // It can only yield the rows that it was given.
    keeps: {},
    ...definition,
    madeBy: "streamOperator",
    get signature() {
      const inputs = [
        ...attributes.map((type) => `${describeAccepted(type)} attribute`),
        ...args.map(describeAccepted),
      ];
      const added = addedSpecs().map(({ name, dataType }) => ` + ${name}: ${dataType.name}`);
      return `${["stream(T)", ...inputs].join(" x ")} -> stream(T${added.join("")})`;
    },
    reads: "named",
    bind(call) {
      const [source, ...rest] = call.arity(1 + count);
      const input = source.tuples();
      const positions = attributes.map((accepted, i) => {
        const { name, dataType, index } = rest[i].attributeOf(input.schema);
        if (choices(accepted).some((type) => type.name === dataType.name)) return index;
        return rest[i].fail(`expected ${describeAccepted(accepted)}, but ${name} is ${dataType.name}`);
      });
      const operands = args.map((accepted, i) => {
        const argument = rest[attributes.length + i];
        const fits = choices(accepted).some((type) => argument.is(type));
        return fits ? argument.any() : argument.reject(describeAccepted(accepted));
      });
      const added = addedSpecs();
      return {
        type: streamType(call.schema([...input.schema.attributes, ...added]).type),
        run() {
          const values = operands.map((operand) => operand());
          if (values.includes(undefined)) return [];
          return batchesOf(definition.run(rowsOf(input.open(), positions), ...values), added, call.pace);
        },
      };
    },
  };
}

function* rowsOf(stream: Stream, positions: readonly number[]): Generator<BatchRow> {
  for (const batch of stream) {
    const named = batch.pick(positions);
    for (let index = 0; index < batch.length; index++) yield new BatchRow(batch, index, named.values(index));
  }
}

/** Rows of one input batch become a view of it, so attributes that the operator does not name are never read. */
function* batchesOf(rows: Iterable<Row>, added: readonly AttributeSpec[], pace: Pace): Stream {
  if (!rows?.[Symbol.iterator]) throw new TypeError("run must be a generator: *run(rows) { ... }");
  const names = new Set(added.map(({ name }) => name));
  const together = (a: BatchRow, b: BatchRow) => a?.batch === b?.batch;
  const weighAdded = rowWeigherOf(added.map(({ dataType }) => dataType));
  const weigh = weighAdded && ((row: BatchRow) => weighAdded(added.map(({ name }) => row?.added?.[name])));
  for (const chunk of chunks(rows as Iterable<BatchRow>, pace, weigh, together)) {
    const indexes = allocate.ints(chunk.length);
    chunk.forEach((row, i) => {
      if (!(row instanceof BatchRow)) throw new TypeError("run must yield its rows, or row.with({ ... })");
      for (const name in row.added) if (!names.has(name)) throw new TypeError(`${name} is not listed in adds`);
      indexes[i] = row.index;
    });
    const columns = added.map(({ name, dataType }) =>
      columnOf(
        dataType,
        chunk.map((row) => row.added?.[name]),
      ),
    );
    const selected = chunk[0].batch.select(indexes);
    yield columns.length > 0 ? selected.extended(columns) : selected;
  }
}
