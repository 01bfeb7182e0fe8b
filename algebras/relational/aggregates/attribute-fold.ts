import {
  type Aggregation,
  type Argument,
  type Attribute,
  aggregating,
  type DataType,
  type Operator,
  operator,
  type Schema,
} from "../../../core/index.ts";

export interface AttributeFold extends Pick<Operator, "name" | "help" | "example" | "lastResort"> {
  /** The types that its attributes may have. Default: any. */
  readonly accepts?: readonly DataType[];
  /** How many attributes it takes. Default 1. */
  readonly arity?: number;
  /** Default: the attribute's type. */
  readonly result?: DataType;
  of(...dataTypes: DataType[]): Aggregation;
}

export function attributeAmong(name: Argument, schema: Schema, accepts: readonly DataType[] | undefined): Attribute {
  const attribute = name.attributeOf(schema);
  if (!accepts || accepts.includes(attribute.dataType)) return attribute;
  const expected = accepts.map((type) => type.name).join(" or ");
  return name.fail(`expected ${expected}, but ${attribute.name} is ${attribute.dataType.name}`);
}

/** An aggregate written `stream name[Attribute, ...]`. */
export function attributeFold({ accepts, arity = 1, result, of, ...heading }: AttributeFold): Operator {
  const repeated = (text: string): string[] => new Array(arity).fill(text);
  const types = accepts?.map(({ name }) => name).join(" | ");
  const taken = repeated(types ? `(${types}) attribute` : "attribute").join(" x ");
  return operator({
    ...heading,
    syntax: `_ op[${repeated("_").join(", ")}]`,
    signature: `stream(tuple) x ${taken} -> ${result?.name ?? "its type"}`,
    pulls: "all",
    reads: "named",
    bind(call) {
      const [source, ...names] = call.arity(1 + arity);
      const stream = source.tuples();
      const [input, ...moreInputs] = names.map((name) => attributeAmong(name, stream.schema, accepts));
      const aggregation = of(input.dataType, ...moreInputs.map(({ dataType }) => dataType));
      return aggregating(call, stream, result ?? input.dataType, { input, moreInputs, ...aggregation });
    },
  });
}
