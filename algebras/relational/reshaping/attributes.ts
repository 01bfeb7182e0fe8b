import {
  type Argument,
  type Batch,
  type Binding,
  type Call,
  type CallPlan,
  fieldsOf,
  mapBatches,
  operator,
  type Schema,
  type StreamInput,
  streamType,
  TUPLE_IDS,
  tupleWithin,
} from "../../../core/index.ts";
import { string } from "../../standard/index.ts";

const attr = operator({
  name: "attr",
  syntax: "op(_, _)",
  signature: "tuple x attribute -> T",
  help: "The value of an attribute. Inside a function, .A is short for attr(., A).",
  example: ["intstream(1, 3) transformstream filter[attr(., Elem) > 1] count", "2"],
  bind(call) {
    const [tuple, name] = call.arity(2);
    if (!fieldsOf(tuple.type)) tuple.reject("a tuple");
    const { dataType, index } = name.attributeOf(call.context.registry.schemaOf(tuple.type));
    return { type: dataType.name, field: index };
  },
});

/** The binding of an operator that makes each batch of its result from one of its input. */
export function reshaped(input: StreamInput, schema: Schema, reshape: (batch: Batch) => Batch): Binding {
  return { type: streamType(schema.type), run: () => mapBatches(input.open(), reshape) };
}

function picking(call: Call, input: StreamInput, positions: readonly number[]): Binding {
  const schema = call.schema(positions.map((position) => input.schema.attributes[position]));
  return reshaped(input, schema, (batch) => batch.pick(positions));
}

export const positionsOf = (list: Argument, schema: Schema): number[] =>
  list.items().map((name) => name.attributeOf(schema).index);

const project = operator({
  name: "project",
  syntax: "_ op[list]",
  signature: "stream(tuple) x attributes -> stream(tuple)",
  help: "The listed attributes, in that order. Keeps duplicates.",
  example: ["intstream(1, 1) ts[A: ., B: 2] project[B] consume", "((2))"],
  pulls: "onDemand",
  reads: (_, needed) => needed,
  splits: { byRow: 0 },
  keeps: { everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    return picking(call, input, positionsOf(list, input.schema));
  },
});

const remove = operator({
  name: "remove",
  syntax: "_ op[list]",
  signature: "stream(tuple) x attributes -> stream(tuple)",
  help: "All attributes but the listed ones.",
  example: ["intstream(1, 1) ts[A: ., B: 2] remove[B] consume", "((1))"],
  pulls: "onDemand",
  reads: (_, needed) => needed,
  splits: { byRow: 0 },
  keeps: { everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    const removed = positionsOf(list, input.schema);
    return picking(
      call,
      input,
      input.schema.attributes.map(({ index }) => index).filter((index) => !removed.includes(index)),
    );
  },
});

/** For an operator that changes only names: an attribute is read if the one in its position is. */
function readsByPosition(call: CallPlan, needed: ReadonlySet<string>): string[] {
  const [before, after] = [call.args[0], call].map(({ type }) => fieldsOf(tupleWithin(type)) ?? []);
  const names = before.filter((_, position) => needed.has(after[position][0])).map(([name]) => name);
  return needed.has(TUPLE_IDS) ? [...names, TUPLE_IDS] : names;
}

function renaming(call: Call, input: StreamInput, newName: (name: string) => string): Binding {
  const schema = call.schema(input.schema.attributes.map(({ name, dataType }) => ({ name: newName(name), dataType })));
  return { type: streamType(schema.type), run: input.open };
}

const rename = operator({
  name: "rename",
  syntax: "_ op[_]",
  signature: "stream(tuple) x name -> stream(tuple)",
  help: "Appends _name to every attribute name. S {name} is short for it.",
  example: ["intstream(1, 3) transformstream {a} sum[Elem_a]", "6"],
  pulls: "onDemand",
  reads: readsByPosition,
  splits: { byRow: 0 },
  keeps: { renames: true, everyTuple: true, order: true },
  bind(call) {
    const [source, suffix] = call.arity(2);
    const input = source.tuples();
    const ending = suffix.plan.kind === "object" ? suffix.plan.name : suffix.name();
    return renaming(call, input, (name) => `${name}_${ending}`);
  },
});

const renameAttr = operator({
  name: "renameAttr",
  syntax: "_ op[funlist]",
  signature: "stream(tuple) x (New: Old, ...) -> stream(tuple)",
  help: "Renames attributes in place, all at once.",
  example: ["intstream(1, 3) transformstream renameAttr[N: Elem] sum[N]", "6"],
  pulls: "onDemand",
  reads: readsByPosition,
  splits: { byRow: 0 },
  keeps: { renames: true, everyTuple: true, order: true },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    const newNames = new Map<string, string>();
    for (const { name, value } of list.labelled()) {
      const old = value.plan.kind === "function" ? call.argumentFor(value.plan.body) : value;
      const written = old.is(string) ? old.constant(string) : undefined;
      const attribute =
        written === undefined
          ? old.attributeOf(input.schema)
          : (input.schema.find(written) ?? old.fail(`there is no attribute ${written}`));
      if (newNames.has(attribute.name)) old.fail(`${attribute.name} is renamed twice`);
      newNames.set(attribute.name, name);
    }
    return renaming(call, input, (name) => newNames.get(name) ?? name);
  },
});

const swap = operator({
  name: "swap",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x attribute x attribute -> stream(tuple)",
  help: "Exchanges the values of two attributes of one type.",
  example: ["intstream(1, 1) ts[A: ., B: 2] swap[A, B] consume", "((2 1))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  bind(call) {
    const [source, first, second] = call.arity(3);
    const input = source.tuples();
    const [a, b] = [first.attributeOf(input.schema), second.attributeOf(input.schema)];
    if (a.dataType !== b.dataType) second.fail(`${a.name} is ${a.dataType.name}, but ${b.name} is ${b.dataType.name}`);
    const positions = input.schema.attributes.map(({ index }) =>
      index === a.index ? b.index : index === b.index ? a.index : index,
    );
    return reshaped(input, input.schema, (batch) => batch.pick(positions));
  },
});

export const attributeOperators = [attr, project, remove, rename, renameAttr, swap];
