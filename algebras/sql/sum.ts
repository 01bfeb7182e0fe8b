import { aggregating, operator, type Tally } from "../../core/index.ts";
import { definedWhereCounted, sumOf } from "../relational/index.ts";
import { int, real } from "../standard/index.ts";

export const sqlSum = operator({
  name: "sqlsum",
  syntax: "_ op[_]",
  signature: "stream(tuple) x (int | real) attribute -> its type",
  help: "Like sum, but undefined if there is no defined value.",
  example: ["intstream(1, 0) transformstream sqlsum[Elem]", "undefined"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, name] = call.arity(2);
    const stream = source.tuples();
    const input = name.attributeOf(stream.schema);
    const { dataType } = input;
    if (dataType !== int && dataType !== real) name.fail(`expected int or real, but ${input.name} is ${dataType.name}`);
    const layout = dataType === int ? "int" : "real";
    const tally: Tally = { ...sumOf(dataType), finish: (sums, counts) => definedWhereCounted(layout, sums, counts) };
    return aggregating(call, stream, dataType, { input, tally });
  },
});
