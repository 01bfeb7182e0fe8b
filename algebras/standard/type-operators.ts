import { fieldsOf, type Type, type TypeOperator, unwrap } from "../../core/index.ts";

const ORDINALS = ["first", "second"];

/** NAME for the first argument and NAME2 for the second. */
function forBothArguments(name: string, what: string, resolve: (type: Type) => Type | undefined): TypeOperator[] {
  return ORDINALS.map((ordinal, i) => ({
    name: i === 0 ? name : `${name}2`,
    help: `the ${what} of the ${ordinal} argument`,
    resolve: (preceding) => (preceding.length > i ? resolve(preceding[i]) : undefined),
  }));
}

const tupleOf = (type: Type): Type | undefined => (typeof type === "object" && fieldsOf(type[1]) ? type[1] : undefined);

export const typeOperators: TypeOperator[] = [
  ...forBothArguments("TUPLE", "tuple type", tupleOf),
  ...forBothArguments("STREAMELEM", "element type", (type) => unwrap(type, "stream") ?? type),
  ...forBothArguments("ANY", "type", (type) => type),
  {
    name: "GROUP",
    help: "a relation of the first argument's tuples",
    resolve: ([first]) => (fieldsOf(unwrap(first, "stream")) ? ["rel", first[1]] : undefined),
  },
];
