import {
  type Aggregation,
  type Attribute,
  Batch,
  type DataType,
  oneGroup,
  operator,
  requestFor,
  Schema,
  streamType,
} from "../../../core/index.ts";
import { duration } from "../../datetime/index.ts";
import { int, longint, num, real } from "../../standard/index.ts";
import { type AttributeFold, attributeAmong, attributeFold } from "./attribute-fold.ts";
import { COUNT } from "./counts.ts";
import { extremeOf } from "./extremes.ts";
import { longintVariance } from "./longints.ts";
import { CORRELATION, covariance, VARIANCE } from "./moments.ts";
import { percentileOperators } from "./percentiles.ts";
import { PICKS } from "./picks.ts";
import { REGRESSIONS } from "./regression.ts";
import { stringAgg } from "./string-agg.ts";
import { meanOf, realSumOf, sumOf } from "./sums.ts";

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
    if (source.hasKind("REL")) {
      const table = source.table();
      return { type: int.name, aggregation: COUNT, run: () => table.get().rowCount };
    }
    const input = source.stream();
    return {
      type: int.name,
      aggregation: COUNT,
      run() {
        let rows = 0;
        for (const batch of input.open()) rows += batch.length;
        return rows;
      },
    };
  },
});

const ofOneToFour = (name: string, result: string, value = "."): AttributeFold["example"] => [
  `intstream(1, 4) ts[N: ${value}] ${name}[N]`,
  result,
];

const sum: AttributeFold = {
  name: "sum",
  help: "The sum of the defined values; 0 if there are none.",
  example: ofOneToFour("sum", "10"),
  accepts: num,
  of: (type) => ({ ...sumOf(type, 0), combinedBy: "sum" }),
};

const avg: AttributeFold = {
  name: "avg",
  help: "The mean of the defined values.",
  example: ofOneToFour("avg", "2.5"),
  accepts: num,
  result: real,
  of: meanOf,
};

const variance: AttributeFold = {
  name: "var",
  help: "The sample variance of the defined values.",
  example: ofOneToFour("var", "1.6666666666666667"),
  accepts: num,
  result: real,
  of: (type) => (type === longint ? longintVariance : VARIANCE),
};

/** As a last resort, so that a plug-in which defines it for these types keeps its own. */
const also = (fold: AttributeFold, accepts: DataType[], value: string, result: string): AttributeFold => ({
  ...fold,
  accepts,
  example: ofOneToFour(fold.name, result, value),
  lastResort: true,
});

const ofPairs = (name: string, what: string, result: string, aggregation: Aggregation): AttributeFold => ({
  name,
  help: `${what} of two attributes, over the tuples in which both are defined.`,
  example: [`intstream(1, 3) ts[A: ., B: . * 2] ${name}[A, B]`, result],
  accepts: num,
  arity: 2,
  result: real,
  of: () => aggregation,
});

const FOLDS: AttributeFold[] = [
  sum,
  also(sum, [longint, duration], "int2longint(.)", "10"),
  avg,
  also(avg, [longint], "int2longint(.)", "2.5"),
  { ...also(avg, [duration], "create_duration(., 0)", "(2 43200000)"), result: duration },
  variance,
  also(variance, [longint], "int2longint(.)", "1.6666666666666667"),
  {
    name: "min",
    help: "The least defined value.",
    example: ofOneToFour("min", "1"),
    of: (type) => ({ ...extremeOf(type, -1), combinedBy: "min" }),
  },
  {
    name: "max",
    help: "The greatest defined value.",
    example: ofOneToFour("max", "4"),
    of: (type) => ({ ...extremeOf(type, 1), combinedBy: "max" }),
  },
  {
    name: "countdefined",
    help: "The number of tuples in which the attribute is defined.",
    example: ofOneToFour("countdefined", "4"),
    result: int,
    of: () => COUNT,
  },
  ofPairs("covar_samp", "The sample covariance", "2.0", covariance(1)),
  ofPairs("covar_pop", "The population covariance", "1.3333333333333333", covariance(0)),
  ofPairs("corr", "Pearson's correlation", "1.0", CORRELATION),
  ...REGRESSIONS,
  ...PICKS,
];

/** In the order of `summaryAttributes`. */
const summaryOf = (input: Attribute): Aggregation[] =>
  [COUNT, extremeOf(real, -1), extremeOf(real, 1), realSumOf(input.dataType, 0), meanOf(input.dataType), VARIANCE].map(
    (aggregation) => ({ ...aggregation, input }),
  );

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
    const [x, y] = names.map((name) => attributeAmong(name, input.schema, num));
    const paired = [COUNT, covariance(1), CORRELATION].map((each) => ({ ...each, input: x, moreInputs: [y] }));
    const start = call.aggregates(
      input.element,
      [...summaryOf(x), ...summaryOf(y), COUNT, ...paired].map((each) => requestFor(call, input, each)),
    );
    return {
      type: streamType(STATS.type),
      *run() {
        const states = start();
        for (const batch of input.open()) states.add(batch, oneGroup(batch.length), 1);
        yield Batch.ofColumns(1, states.finish(1));
      },
    };
  },
});

export const statisticsOperators = [count, ...FOLDS.map(attributeFold), ...percentileOperators, stringAgg, stats];
