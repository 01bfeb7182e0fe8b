import {
  type Argument,
  type AttributeSpec,
  Batch,
  type Call,
  describeType,
  type Schema,
  type StreamInput,
  sameType,
  type Table,
  type Type,
} from "../../core/index.ts";
import { TID } from "../relational/index.ts";

export const OLD = "_old";

/** The attributes of an insert's or delete's output: the tuple, then its id. */
export const changedAttributes = ({ attributes }: Schema): AttributeSpec[] => [...attributes, TID];

/** The attributes of an update's output: the new tuple, the old one, then their id. */
export const updatedAttributes = ({ attributes }: Schema): AttributeSpec[] => [
  ...attributes,
  ...attributes.map(({ name, dataType }) => ({ name: name + OLD, dataType })),
  TID,
];

/** The tuples side by side, then the ids of the first. */
export const withTid = (...tuples: Batch[]): Batch =>
  new Batch(tuples[0].length, [...tuples.flatMap(({ vectors }) => vectors), tuples[0].ids]);

export interface Target {
  readonly type: Type;
  readonly schema: Schema;
  get(): Table;
}

/** A relation that the operator changes. */
export function targetOf(call: Call, relation: Argument): Target {
  const { plan } = relation;
  const systemTables = call.context.registry.algebras.flatMap((algebra) => algebra.systemTables ?? []);
  if (plan.kind === "object" && systemTables.some(({ name }) => name === plan.name)) {
    relation.fail(`${plan.name} is a read-only system table`);
  }
  return relation.table();
}

/** A stream whose tuples have exactly this type. */
export function tuplesLike(source: Argument, { type }: Schema): StreamInput {
  const input = source.tuples();
  return sameType(input.element, type) ? input : source.reject(`a stream of ${describeType(type)}`);
}
