import {
  bytesOfStates,
  type Column,
  type CompiledFunction,
  columnOf,
  type DataType,
  detached,
  type GroupFold,
  type GroupStates,
  hashGroups,
  operator,
  streamType,
  weigherOf,
} from "../../../core/index.ts";
import { foldOfTuples } from "../aggregates/folds.ts";
import { stateBytes } from "./group-functions.ts";

/** `combine(a, b) :: map(tuple)` */
function mappedStates(dataType: DataType, map: CompiledFunction, combine: CompiledFunction): GroupStates {
  const states: unknown[] = [];
  return {
    add(batch, groups) {
      const values = map.vector(batch);
      for (let row = 0; row < groups.length; row++) {
        // Groups are numbered in order of first appearance.
        const group = groups[row];
        const next = group === states.length ? values.get(row) : combine.call(states[group], values.get(row));
        states[group] = typeof next === "string" && next !== states[group] ? detached(next) : next;
      }
    },
    heldBytes: () => bytesOfStates(states, weigherOf(dataType)),
    finish: () => [columnOf(dataType, states)],
  };
}

export const groupby2 = operator({
  name: "groupby2",
  syntax: "_ op[list; funlist]",
  implicit: ["TUPLE"],
  signature: [
    "stream(tuple) x attributes x (Name: tuple x T -> T :: T, ...) -> stream(tuple)",
    "stream(tuple) x attributes x (Name: T x T -> T :: tuple -> T, ...) -> stream(tuple)",
  ],
  help: "Groups by hashing, in unspecified order. Each aggregate folds from a start value, or maps and combines.",
  example: [
    "intstream(1, 4) transformstream groupby2[; P: fun(t: TUPLE, p: int) p * attr(t, Elem) :: 1] consume",
    "((24))",
  ],
  pulls: "all",
  reads: "named",
  splits: { byKey: [[1]] },
  keeps: { only: 1 },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const keys = names.items().map((name) => name.attributeOf(input.schema));
    const aggregates = list.labelled().map(({ name, label, value, extra }) => {
      const second = extra ?? label.fail(`expected :: and a start value after the function of ${name}`);
      const map = second.plan.kind === "function" ? second.dataFunction([input.element]) : undefined;
      const dataType = map?.dataType ?? second.dataType();
      const step = value.function([map ? dataType : input.element, dataType], dataType);
      return { name, dataType, step, map: map?.fn, initial: second.any() };
    });
    const folds = aggregates.filter(({ map }) => !map);
    const folding = foldOfTuples(
      call,
      input.element,
      folds.map(({ step }) => step.plan),
    );

    function start(): GroupStates {
      const folded = folding.fold(folds.map(({ initial }) => initial()));
      const mapped = aggregates.map(({ dataType, map, step }) => map && mappedStates(dataType, map, step));
      return {
        add(batch, groups, groupCount) {
          for (const states of [folded, ...mapped]) states?.add(batch, groups, groupCount);
        },
        heldBytes: () => [folded, ...mapped].reduce((sum, states) => sum + (states?.heldBytes?.() ?? 0), 0),
        finish(groupCount) {
          const columns = folded.finish(groupCount);
          return mapped.map((states) => (states?.finish(groupCount) ?? columns).shift() as Column);
        },
      };
    }

    const bytesPerGroup = aggregates.reduce((sum, { dataType }) => sum + stateBytes(dataType), 0);
    const keyed = { context: call.context, schema: input.schema, keys };
    const isLight = aggregates.every(
      ({ map, dataType: { layout } }) => !map && layout !== "string" && layout !== "object",
    );
    const fold = call.portable<GroupFold>({ bytesPerGroup, isLight, start, results: (states) => states });
    return {
      type: streamType(call.schema([...keys, ...aggregates]).type),
      run: () => hashGroups(input.open(), keyed, fold),
    };
  },
});
