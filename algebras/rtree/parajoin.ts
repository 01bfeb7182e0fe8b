import {
  Backlog,
  type CompiledFunction,
  type Context,
  type Cursor,
  coalesced,
  columnComparator,
  operator,
  type Stream,
  withCursors,
} from "../../core/index.ts";
import { EXAMPLE_INPUTS, gallop, inputsOf, keyPair, rowsEqualTo, type SortedInput } from "../relational/index.ts";

function* joinGroups(context: Context, inputs: SortedInput[], cursors: Cursor[], join: CompiledFunction): Stream {
  const [left, right] = cursors;
  while (left.hasRow() && right.hasRow()) {
    const [keys, row] = [left.batch.column(inputs[0].key), left.row];
    const compare = columnComparator(keys, right.batch.column(inputs[1].key));
    const order = compare(row, right.row);
    if (order < 0) left.row = gallop((at) => compare(at, right.row) < 0, row, left.batch.length);
    else if (order > 0) right.row = gallop((at) => compare(row, at) > 0, right.row, right.batch.length);
    else {
      // The function may read a group twice, or not to its end.
      const groups = inputs.map(({ schema }) => new Backlog(context, schema));
      try {
        for (const [i, group] of groups.entries()) group.addAll(rowsEqualTo(keys, row, cursors[i], inputs[i].key));
        yield* join.call(
          ...groups.map((group) => ({ [Symbol.iterator]: () => group.read()[Symbol.iterator]() })),
        ) as Stream;
      } finally {
        for (const group of groups) group.remove();
      }
    }
  }
}

export const parajoin2 = operator({
  name: "parajoin2",
  syntax: "_ _ op[_, _; fun]",
  implicit: ["ANY", "ANY2"],
  signature: "stream(T1) x stream(T2) x attribute x attribute x (stream(T1) x stream(T2) -> stream(T)) -> stream(T)",
  help: "For each key that both sorted inputs have, what the function makes of their two groups of tuples.",
  example: [`${EXAMPLE_INPUTS} parajoin2[A, B; . .. product] consume`, "((2 2))"],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [, , a, b, body] = call.arity(5);
    const [left, right] = inputsOf(call);
    const keys = keyPair(left, a, right, b);
    const inputs = [left, right].map((input, i) => ({ ...input, key: keys[i].index }));
    const join = body.function([left.type, right.type]);
    return {
      type: call.argumentFor(join.plan.body).tuples().type,
      run() {
        const joined = withCursors(left.open, right.open, (...both) => joinGroups(call.context, inputs, both, join));
        return call.pace === "full" ? coalesced(joined) : joined;
      },
    };
  },
});
