import {
  type Argument,
  type Batch,
  type Call,
  compact,
  hashGroups,
  operator,
  type Stream,
  type StreamInput,
  singleGroup,
  streamOfRows,
  streamType,
  Table,
} from "../../../core/index.ts";
import { int } from "../../standard/index.ts";
import { foldOfGroupFunctions } from "./group-functions.ts";
import { foldRuns, tablesOfRuns } from "./run-grouping.ts";

/** The parts of a call with keys and with functions of a group. */
function grouping(call: Call, input: StreamInput, keyNames: readonly Argument[], list: Argument) {
  const keys = keyNames.map((name) => name.attributeOf(input.schema));
  const functions = list
    .labelled()
    .map(({ name, value }) => ({ name, ...value.dataFunction([["rel", input.element]]) }));
  const schema = call.schema([...keys, ...functions]);
  const plans = functions.map(({ fn }) => fn.plan);
  return {
    keys,
    schema,
    type: streamType(schema.type),
    fold: foldOfGroupFunctions(call, plans, input.element),
    resultsFor: (group: Table): unknown[] => functions.map(({ fn }) => fn.call(group)),
  };
}

const GROUPING = {
  syntax: "_ op[list; funlist]",
  implicit: ["GROUP"],
  signature: "stream(tuple) x attributes x (Name: rel -> T, ...) -> stream(tuple)",
  reads: "named",
} as const;

const groupby = operator({
  ...GROUPING,
  name: "groupby",
  help: "One tuple per run of adjacent tuples that agree on the attributes. Each function gets the run as a relation.",
  example: ["intstream(1, 3) ts[Big: . > 1] groupby[Big; N: group count] consume", "((FALSE 1) (TRUE 2))"],
  pulls: "onDemand",
  splits: { byKey: [[1]] },
  needs: { order: [[1]] },
  keeps: { only: 1, order: true },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const { keys, schema, type, fold, resultsFor } = grouping(call, input, names.items(), list);
    if (fold) return { type, run: () => foldRuns(input.open(), keys, fold, call.pace !== "full") };
    function* rows(): Generator<unknown[]> {
      for (const { first, table } of tablesOfRuns(input.open(), keys, input.schema, call.context)) {
        yield [...keys.map(({ index }) => first.vectors[index].get(0)), ...resultsFor(table)];
      }
    }
    return { type, run: () => streamOfRows(schema, rows(), call.pace) };
  },
});

const hashgroupby = operator({
  ...GROUPING,
  name: "hashgroupby",
  help: "Like groupby, on input in any order. The order of the result is unspecified.",
  example: ["intstream(1, 5) ts[Odd: . mod 2] hashgroupby[Odd; N: group count] sort consume", "((0 2) (1 3))"],
  pulls: "all",
  splits: { byKey: [[1]], merges: "states" },
  keeps: { only: 1 },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const { keys, type, fold } = grouping(call, input, names.items(), list);
    const { context, plans } = call;
    if (fold) return { type, run: () => hashGroups(input.open(), { context, schema: input.schema, keys }, fold) };
    const sorted = keys.length > 0 ? plans.call("sortby", source.plan, names.plan) : source.plan;
    return { type, run: call.argumentFor(plans.call("groupby", sorted, names.plan, list.plan)).any() };
  },
});

const summarize = operator({
  name: "summarize",
  syntax: "_ op[funlist]?",
  implicit: ["GROUP"],
  signature: "stream(tuple) x (Name: rel -> T, ...) -> stream(tuple)",
  help: "Exactly one tuple of functions of the whole input, also if that is empty.",
  example: ["intstream(1, 0) transformstream summarize[N: group count] consume", "((0))"],
  pulls: "all",
  reads: "named",
  splits: { merges: "states" },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    const { schema, type, fold, resultsFor } = grouping(call, input, [], list);
    if (fold) return { type, run: () => singleGroup(call.context, input.open(), fold, true) };
    return {
      type,
      run: () => streamOfRows(schema, [resultsFor(call.context.store.table(input.schema, input.open()))]),
    };
  },
});

/** The first `size` rows, then the last `size` read after every `step` more, and after any that remain. */
function* windows(stream: Stream, size: number, step: number): Generator<Batch[]> {
  const window: Batch[] = [];
  let held = 0;
  let wanted = size;
  let hasNew = false;
  for (const arrived of stream) {
    const batch = compact(arrived);
    for (let start = 0; start < batch.length; ) {
      const piece = batch.slice(start, start + wanted);
      window.push(piece);
      start += piece.length;
      wanted -= piece.length;
      for (held += piece.length; held - window[0].length >= size; window.shift()) held -= window[0].length;
      if (held > size) [window[0], held] = [window[0].slice(held - size, window[0].length), size];
      hasNew = wanted > 0;
      if (hasNew) continue;
      yield [...window];
      wanted = step;
    }
  }
  if (hasNew) yield window;
}

const slidingwindow = operator({
  name: "slidingwindow",
  syntax: "_ op[_, _; funlist]",
  implicit: ["GROUP"],
  signature: "stream(tuple) x int x int x (Name: rel -> T, ...) -> stream(tuple)",
  help: "One tuple per window of the given size, which moves on by the given step.",
  example: ["intstream(1, 4) transformstream slidingwindow[3, 1; Sum: group feed sum[Elem]] consume", "((6) (9))"],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [source, sizeArgument, stepArgument, list] = call.arity(4);
    const input = source.tuples();
    const [size, step] = [sizeArgument.value(int), stepArgument.value(int)];
    const { schema, type, resultsFor } = grouping(call, input, [], list);
    function* rows(): Generator<unknown[]> {
      const [rowCount, advance] = [size() ?? 0, step() ?? 0];
      if (rowCount < 1 || advance < 1) return;
      for (const window of windows(input.open(), rowCount, advance))
        yield resultsFor(Table.inMemory(input.schema, window));
    }
    return { type, run: () => streamOfRows(schema, rows(), call.pace) };
  },
});

export const groupbyOperators = [groupby, hashgroupby, summarize, slidingwindow];
