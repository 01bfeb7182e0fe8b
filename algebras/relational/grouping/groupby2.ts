import {
  type Argument,
  type Batch,
  type Column,
  columnOf,
  type DataType,
  operator,
  streamType,
  type Type,
} from "../../../core/index.ts";
import { stateBytes } from "./group-functions.ts";
import { hashGroups } from "./hash-grouping.ts";

interface Folder {
  add(batch: Batch, groups: Int32Array, groupCount: number): void;
  finish(groupCount: number): Column;
}

interface Fold {
  readonly dataType: DataType;
  start(): Folder;
}

/** `f(tuple, so far) :: start value` */
function foldOfTuples(step: Argument, first: Argument, tuple: Type): Fold {
  const dataType = first.dataType();
  const fn = step.function([tuple, dataType], dataType);
  const initial = first.any();
  return { dataType, start: () => fn.folder(initial()) };
}

/** `combine(a, b) :: map(tuple)` */
function foldOfMappedValues(combining: Argument, mapping: Argument, tuple: Type): Fold {
  const { fn: map, dataType } = mapping.dataFunction([tuple]);
  const combine = combining.function([dataType, dataType], dataType);
  return {
    dataType,
    start() {
      const states: unknown[] = [];
      return {
        add(batch, groups) {
          const values = map.map(batch);
          for (let row = 0; row < groups.length; row++) {
            // Groups are numbered in order of first appearance.
            const group = groups[row];
            states[group] = group === states.length ? values.get(row) : combine.call(states[group], values.get(row));
          }
        },
        finish: () => columnOf(dataType, states),
      };
    },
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
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const keys = names.items().map((name) => name.attributeOf(input.schema));
    const folds = list.labelled().map(({ name, label, value, extra }) => {
      const second = extra ?? label.fail(`expected :: and a start value after the function of ${name}`);
      const foldOf = second.plan.kind === "function" ? foldOfMappedValues : foldOfTuples;
      return { name, ...foldOf(value, second, input.element) };
    });
    return {
      type: streamType(call.schema([...keys, ...folds]).type),
      run: () =>
        hashGroups(
          input.open(),
          { context: call.context, schema: input.schema, keys },
          {
            bytesPerGroup: folds.reduce((sum, { dataType }) => sum + stateBytes(dataType), 0),
            results: (states) => states,
            start() {
              const folders = folds.map((fold) => fold.start());
              return {
                add(batch, groups, groupCount) {
                  for (const folder of folders) folder.add(batch, groups, groupCount);
                },
                finish: (groupCount) => folders.map((folder) => folder.finish(groupCount)),
              };
            },
          },
        ),
    };
  },
});
