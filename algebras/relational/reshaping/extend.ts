import {
  type Argument,
  type AttributeSpec,
  Batch,
  type Binding,
  type Call,
  type Column,
  type CompiledFunction,
  isPure,
  mapBatches,
  mapComputing,
  operator,
  type Schema,
  type Stream,
  type StreamInput,
  streamType,
  type Type,
  Vector,
} from "../../../core/index.ts";
import { positionsOf } from "./attributes.ts";

export interface ComputedAttribute extends AttributeSpec {
  readonly label: Argument;
  /** Missing if the attribute is not computed. */
  readonly fn: CompiledFunction | undefined;
}

/** The attributes of a `funlist`. One that nothing reads is not computed, unless that would show. */
export function computedAttributes(call: Call, list: Argument, parameters: readonly Type[]): ComputedAttribute[] {
  return list.labelled().map(({ name, label, value }) => {
    const { fn, dataType } = value.dataFunction(parameters);
    const skipped = !call.needs(name) && isPure(fn.plan);
    return { name, label, dataType, fn: skipped ? undefined : fn };
  });
}

function computing(
  input: StreamInput,
  schema: Schema,
  computed: readonly ComputedAttribute[],
  assemble: (rows: Batch, columns: Column[]) => Batch,
): Binding {
  const functions = computed.map(({ fn }) => fn);
  return { type: streamType(schema.type), run: () => mapComputing(input.open(), functions, assemble) };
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
    return computing(input, schema, added, (rows, columns) => rows.extended(columns));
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
    return computing(input, schema, added, (rows, columns) => rows.pick(kept).extended(columns));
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
    const positions = [...replacements.keys()].sort((a, b) => a - b);
    const computed = positions.flatMap((position) => replacements.get(position) ?? []);
    return computing(input, schema, computed, (rows, columns) =>
      replacing(rows, (position) => columns[positions.indexOf(position)]),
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
    const applied = (rows: Stream, position: number): Stream =>
      mapComputing(
        rows,
        [fn],
        (batch, [column]) => replacing(batch, (at) => (at === position ? column : undefined)),
        (batch) => [batch.pick([position])],
      );
    const positions = attributes.flatMap(({ index }) => (applies[index] ? index : []));
    return {
      type: streamType(schema.type),
      run: () =>
        positions.reduce(
          applied,
          mapBatches(input.open(), (batch) => new Batch(batch.length, batch.vectors)),
        ),
    };
  },
});

export const extendOperators = [extend, projectextend, replaceAttr, applyToAll];
