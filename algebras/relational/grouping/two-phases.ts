// A grouping in two operators, between which the groups may be shuffled or gathered.

import {
  type Argument,
  type AttributeSpec,
  type Call,
  type DataType,
  fieldsOf,
  hashGroups,
  isMergeable,
  type MergeableFold,
  mergingStates,
  operator,
  partialGroups,
  singleGroup,
  storedGroupSpecs,
  streamType,
  type Type,
  tupleWithin,
} from "../../../core/index.ts";
import { foldOfGroupFunctions } from "./group-functions.ts";

/** The functions of a group of such tuples, all of whose aggregates must merge. */
function mergeableFunctions(
  call: Call,
  list: Argument,
  tuple: Type,
): { fold: MergeableFold; results: AttributeSpec[] } {
  const results = list.labelled().map(({ name, value }) => ({ name, value, ...value.dataFunction([["rel", tuple]]) }));
  const foldOf = (some: typeof results) =>
    foldOfGroupFunctions(
      call,
      some.map(({ fn }) => fn.plan),
      tuple,
    );
  const fold = foldOf(results);
  if (isMergeable(fold)) return { fold, results };
  const { name, value } = results.find((result) => !isMergeable(foldOf([result]))) ?? results[0];
  return value.fail(
    `${name} needs its whole group at once`,
    "it may use its group only in aggregates that can merge; hashgroupby takes any function",
  );
}

const partialgroupby = operator({
  name: "partialgroupby",
  syntax: "_ op[list; funlist]",
  implicit: ["GROUP"],
  signature: "stream(tuple) x attributes x (Name: rel -> T, ...) -> stream(tuple)",
  help: "The keys and the states of the aggregates, for mergegroupby. A key may come several times.",
  example: ["intstream(1, 5) ts[Odd: . mod 2] partialgroupby[Odd; N: group count] sum[State1]", "5"],
  pulls: "all",
  reads: "named",
  keeps: { only: 1 },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const keys = names.items().map((name) => name.attributeOf(input.schema));
    const { fold } = mergeableFunctions(call, list, input.element);
    const specs = storedGroupSpecs(keys, fold);
    if (specs.length === 0) call.fail("expected at least one attribute or aggregate");
    return {
      type: streamType(call.schema(specs).type),
      run: () => partialGroups(input.open(), { ...fold, keys }, call.context),
    };
  },
});

const partialrdup = operator({
  name: "partialrdup",
  syntax: "_ op",
  signature: "stream(tuple) -> stream(tuple)",
  help: "Drops repeated tuples as far as that pays and takes little memory. The first of each always stays.",
  example: ["intstream(1, 9) ts[R: . mod 2] partialrdup consume", "((1) (0))"],
  pulls: "all",
  keeps: {},
  bind(call) {
    const { type, element, schema, open } = call.arity(1)[0].tuples();
    const grouping = { keys: schema.attributes, bytesPerGroup: 0, start: call.aggregates(element, []) };
    return { type, run: () => partialGroups(open(), grouping, call.context) };
  },
});

const describeTypes = (types: readonly DataType[]): string => `(${types.map(({ name }) => name).join(", ")})`;

const mergegroupby = operator({
  name: "mergegroupby",
  syntax: "_ op[list; funlist]",
  implicit: ["GROUP"],
  signature: "stream(tuple) x attributes x (Name: rel -> T, ...) -> stream(tuple)",
  help:
    "Merges and finishes what partialgroupby gives for the same functions, whose parameter has the type that it has " +
    "there. Without keys there is exactly one result.",
  example: [
    "intstream(1, 4) ts[X: .] partialgroupby[; M: group feed avg[X]] " +
      "mergegroupby[; M: fun(g: rel(tuple([X: int]))) g feed avg[X]] consume",
    "((2.5))",
  ],
  pulls: "all",
  reads: ({ args }) => fieldsOf(tupleWithin(args[0].type))?.map(([name]) => name) ?? [],
  splits: ({ args: [, keys] }) => (keys.kind === "list" && keys.items.length > 0 ? { byKey: [[1]] } : undefined),
  keeps: { only: 1 },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const { schema, element, open } = source.tuples();
    const keys = names.items().map((name) => name.attributeOf(schema));
    const first = list.labelled()[0]?.value.plan;
    const grouped = first?.kind === "function" ? first.parameters[0]?.type : undefined;
    const { fold, results } = mergeableFunctions(call, list, (grouped && tupleWithin(grouped)) ?? element);

    const states = schema.attributes.filter((attribute) => !keys.includes(attribute));
    const [found, expected] = [states.map(({ dataType }) => dataType), fold.stateTypes].map(describeTypes);
    if (found !== expected) source.fail(`expected states of the types ${expected} beside the keys, but found ${found}`);
    const merging = call.portable(mergingStates(fold, states));
    return {
      type: streamType(call.schema([...keys, ...results]).type),
      run: () =>
        keys.length === 0
          ? singleGroup(call.context, open(), merging, true)
          : hashGroups(open(), { context: call.context, schema, keys }, merging),
    };
  },
});

export const twoPhaseOperators = [partialgroupby, partialrdup, mergegroupby];
