import {
  ABSENT,
  type Argument,
  type AttributeSpec,
  Batch,
  type Call,
  type Column,
  isPure,
  operator,
  type Type,
  Vector,
} from "../../../core/index.ts";
import { positionsOf, reshaped } from "./attributes.ts";

export interface ComputedAttribute extends AttributeSpec {
  readonly label: Argument;
  compute(...batches: Batch[]): Column;
}

/** The attributes of a `funlist`. One that nothing reads is not computed, unless that would show. */
export function computedAttributes(call: Call, list: Argument, parameters: readonly Type[]): ComputedAttribute[] {
  return list.labelled().map(({ name, label, value }) => {
    const { fn, dataType } = value.dataFunction(parameters);
    const skipped = !call.needs(name) && isPure(fn.plan);
    return { name, label, dataType, compute: skipped ? () => ABSENT : (...batches) => fn.map(...batches) };
  });
}

const extend = operator({
  name: "extend",
  syntax: "_ op[funlist]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x (Name: tuple -> T, ...) -> stream(tuple)",
  help: "Appends computed attributes.",
  example: ["intstream(2, 3) transformstream extend[Square: .Elem * .Elem] consume", "((2 4) (3 9))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  keeps: { computes: 1, everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    const added = computedAttributes(call, list, [input.element]);
    const schema = call.schema([...input.schema.attributes, ...added]);
    return reshaped(input, schema, (batch) => batch.extended(added.map(({ compute }) => compute(batch))));
  },
});

const projectextend = operator({
  name: "projectextend",
  syntax: "_ op[list; funlist]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x attributes x (Name: tuple -> T, ...) -> stream(tuple)",
  help: "The listed attributes, then computed ones.",
  example: ["intstream(2, 3) transformstream projectextend[; Square: .Elem * .Elem] consume", "((4) (9))"],
  pulls: "onDemand",
  reads: (_, needed) => needed,
  splits: { byRow: 0 },
  keeps: { computes: 2, everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const [source, names, list] = call.arity(3);
    const input = source.tuples();
    const kept = positionsOf(names, input.schema);
    const added = computedAttributes(call, list, [input.element]);
    const schema = call.schema([...kept.map((position) => input.schema.attributes[position]), ...added]);
    return reshaped(input, schema, (batch) => batch.pick(kept).extended(added.map(({ compute }) => compute(batch))));
  },
});

const replaceAttr = operator({
  name: "replaceAttr",
  syntax: "_ op[funlist]",
  implicit: ["TUPLE"],
  signature: "stream(tuple) x (Attribute: tuple -> T, ...) -> stream(tuple)",
  help: "Replaces attributes in place; their types may change.",
  example: ["intstream(1, 2) transformstream replaceAttr[Elem: .Elem / 2] consume", "((0.5) (1.0))"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  keeps: { computes: 1, everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const [source, list] = call.arity(2);
    const input = source.tuples();
    const replacements = new Map<number, ComputedAttribute>();
    for (const computed of computedAttributes(call, list, [input.element])) {
      const { index } = computed.label.attributeOf(input.schema);
      if (replacements.has(index)) computed.label.fail(`${computed.name} is replaced twice`);
      replacements.set(index, computed);
    }
    const schema = call.schema(input.schema.attributes.map((old) => replacements.get(old.index) ?? old));
    return reshaped(input, schema, (batch) =>
      replacing(batch, (position) => replacements.get(position)?.compute(batch)),
    );
  },
});

function replacing(batch: Batch, replacement: (position: number) => Column | undefined): Batch {
  const vectors = batch.vectors.map((vector, position) => {
    const column = replacement(position);
    return column ? new Vector(column) : vector;
  });
  return new Batch(batch.length, vectors);
}

const applyToAll = operator({
  name: "applyToAll",
  syntax: "_ op[_]",
  signature: "stream(tuple) x (T -> U) -> stream(tuple)",
  help: "Applies the function to every attribute of its parameter's type.",
  example: ["intstream(1, 1) ts[A: ., B: 2] applyToAll[fun(n: int) n * 10] consume", "((10 20))"],
  pulls: "onDemand",
  splits: { byRow: 0 },
  bind(call) {
    const [source, mapping] = call.arity(2);
    const input = source.tuples();
    const from = mapping.plan.kind === "function" ? mapping.plan.parameters[0]?.type : undefined;
    const { fn, dataType } = mapping.dataFunction([from ?? mapping.reject("a function of one value")]);
    const { attributes } = input.schema;
    const applies = attributes.map((attribute) => attribute.dataType.name === from);
    const schema = call.schema(attributes.map((old) => (applies[old.index] ? { name: old.name, dataType } : old)));
    return reshaped(input, schema, (batch) =>
      replacing(batch, (position) => (applies[position] ? fn.map(batch.pick([position])) : undefined)),
    );
  },
});

export const extendOperators = [extend, projectextend, replaceAttr, applyToAll];
