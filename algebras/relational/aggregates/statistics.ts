import {
  type Aggregation,
  type Argument,
  type Attribute,
  aggregating,
  Batch,
  type DataType,
  type Operator,
  operator,
  Schema,
  streamType,
  tuplesOf,
} from "../../../core/index.ts";
import { int, real } from "../../standard/index.ts";
import { COUNT, extremeOf, MEAN, Moments, sumOf, VARIANCE } from "./accumulators.ts";

const count = operator({
  name: "count",
  aliases: ["count2"],
  syntax: "_ op",
  signature: ["stream(T) -> int", "rel -> int"],
  help: "The number of elements or tuples.",
  example: ["intstream(3, 7) count", "5"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source] = call.arity(1);
    const aggregation = { tally: COUNT };
    if (source.hasKind("REL")) {
      const table = source.table();
      return { type: int.name, aggregation, run: () => table.get().rowCount };
    }
    const input = source.stream();
    return {
      type: int.name,
      aggregation,
      run() {
        let rows = 0;
        for (const batch of input.open()) rows += batch.length;
        return rows;
      },
    };
  },
});

function numericAttribute(name: Argument, schema: Schema): Attribute {
  const attribute = name.attributeOf(schema);
  const { dataType } = attribute;
  if (dataType !== int && dataType !== real)
    name.fail(`expected int or real, but ${attribute.name} is ${dataType.name}`);
  return attribute;
}

interface AttributeFold extends Pick<Operator, "name" | "help"> {
  /** The result for the numbers 1 to 4. */
  readonly exampleResult: string;
  readonly numeric: boolean;
  /** Default: the attribute's type. */
  readonly result?: DataType;
  of(dataType: DataType): Aggregation;
}

function attributeFold({ name, help, exampleResult, numeric, result, of }: AttributeFold): Operator {
  return operator({
    name,
    help,
    syntax: "_ op[_]",
    signature: `stream(tuple) x attribute of ${numeric ? "a number type " : "type "}T -> ${result?.name ?? "T"}`,
    example: [`intstream(1, 4) transformstream ${name}[Elem]`, exampleResult],
    pulls: "all",
    reads: "named",
    bind(call) {
      const [source, attribute] = call.arity(2);
      const stream = source.tuples();
      const input = numeric ? numericAttribute(attribute, stream.schema) : attribute.attributeOf(stream.schema);
      return aggregating(call, stream, result ?? input.dataType, { input, ...of(input.dataType) });
    },
  });
}

const FOLDS: AttributeFold[] = [
  {
    name: "sum",
    help: "The sum of the defined values; 0 if there are none.",
    exampleResult: "10",
    numeric: true,
    of: (type) => ({ tally: sumOf(type) }),
  },
  {
    name: "avg",
    help: "The mean of the defined values.",
    exampleResult: "2.5",
    numeric: true,
    result: real,
    of: () => ({ tally: MEAN }),
  },
  {
    name: "var",
    help: "The sample variance of the defined values.",
    exampleResult: "1.6666666666666667",
    numeric: true,
    result: real,
    of: () => VARIANCE,
  },
  {
    name: "min",
    help: "The least defined value.",
    exampleResult: "1",
    numeric: false,
    of: (type) => extremeOf(type, -1),
  },
  {
    name: "max",
    help: "The greatest defined value.",
    exampleResult: "4",
    numeric: false,
    of: (type) => extremeOf(type, 1),
  },
  {
    name: "countdefined",
    help: "The number of tuples in which the attribute is defined.",
    exampleResult: "4",
    numeric: false,
    result: int,
    of: () => ({ tally: COUNT }),
  },
];

/** The aggregates whose result does not depend on the order of their input, rounding aside. */
export const ORDER_BLIND_AGGREGATES = [count.name, ...FOLDS.map(({ name }) => name)];

class Summary extends Moments {
  least: number | undefined;
  greatest: number | undefined;
  sum = 0;

  override add(value: number): this {
    this.least = Math.min(this.least ?? value, value);
    this.greatest = Math.max(this.greatest ?? value, value);
    this.sum += value;
    return super.add(value);
  }

  get row(): unknown[] {
    return [
      this.count,
      this.least,
      this.greatest,
      this.sum,
      this.count > 0 ? this.sum / this.count : undefined,
      this.variance,
    ];
  }
}

const summaryAttributes = (axis: string): string[] =>
  ["Count", "Min", "Max", "Sum", "Avg", "Var"].map((name) => name + axis);

const STATS = new Schema(
  [...summaryAttributes("X"), ...summaryAttributes("Y"), "Count", "CountXY", "CovXY", "CorrXY"].map((name) => ({
    name,
    dataType: name.startsWith("Count") ? int : real,
  })),
);

const stats = operator({
  name: "stats",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x number attribute x number attribute -> stream(tuple)",
  help: "One tuple with count, bounds, sum, mean and variance of two attributes, and their covariance and correlation.",
  example: ["intstream(1, 3) ts[A: ., B: . * 2] stats[A, B] extract[CovXY]", "2.0"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, ...names] = call.arity(3);
    const input = source.tuples();
    const [first, second] = names.map((name) => numericAttribute(name, input.schema).index);
    return {
      type: streamType(STATS.type),
      *run() {
        const [xs, ys, pairedX, pairedY] = [new Summary(), new Summary(), new Moments(), new Moments()];
        let rows = 0;
        let products = 0;
        for (const tuple of tuplesOf(input.open())) {
          const [x, y] = [tuple.get(first), tuple.get(second)] as (number | undefined)[];
          rows++;
          if (x !== undefined) xs.add(x);
          if (y !== undefined) ys.add(y);
          if (x === undefined || y === undefined) continue;
          products += (x - pairedX.mean) * (y - pairedY.add(y).mean);
          pairedX.add(x);
        }
        const covariance = pairedX.count < 2 ? undefined : products / (pairedX.count - 1);
        const spread = Math.sqrt((pairedX.variance ?? 0) * (pairedY.variance ?? 0));
        const correlation = covariance === undefined || spread === 0 ? undefined : covariance / spread;
        yield Batch.ofRows(STATS, [[...xs.row, ...ys.row, rows, pairedX.count, covariance, correlation]]);
      },
    };
  },
});

export const statisticsOperators = [count, ...FOLDS.map(attributeFold), stats];
