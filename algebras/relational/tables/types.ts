import {
  type Context,
  dataType,
  describeType,
  fieldsOf,
  isList,
  type NestedList,
  rowFromList,
  rowToList,
  type Schema,
  streamOfRows,
  Table,
  type Type,
  type TypeConstructor,
  tupleWithin,
  UserError,
} from "../../../core/index.ts";
import { parseInteger } from "../../standard/index.ts";

export const tid = dataType<number>({
  name: "tid",
  help: "Identifies a tuple within its relation until the tuple is deleted.",
  example: "3",
  kinds: ["INDEXABLE"],
  layout: "int",
  fromList: (list) => (Number.isSafeInteger(list) ? (list as number) + 0 : undefined),
  toList: (value) => value,
  fromText: parseInteger,
  toText: String,
});

const schemaOf = (type: Type, { registry }: Context): Schema => registry.schemaOf(tupleWithin(type) as Type);

const relation: Omit<TypeConstructor<Table>, "name" | "help" | "example"> = {
  kinds: ["REL"],
  checkParameters: (parameters) =>
    parameters.length === 1 && fieldsOf(parameters[0]) ? undefined : "a relation takes one parameter, a tuple type",
  fromList(list, type, context) {
    if (!isList(list)) throw new UserError(`a value of type ${describeType(type)} is a list of tuples`);
    const schema = schemaOf(type, context);
    function* rows() {
      for (const row of list as readonly NestedList[]) yield rowFromList(schema, row);
    }
    return context.store.table(schema, streamOfRows(schema, rows()));
  },
  toList(table) {
    const rows: NestedList[] = [];
    for (const batch of table.scan()) {
      for (let row = 0; row < batch.length; row++) rows.push(rowToList(table.schema, batch, row));
    }
    return rows;
  },
};

export const rel: TypeConstructor<Table> = {
  ...relation,
  name: "rel",
  help: "A sequence of tuples, which a scan gives in the order of their insertion.",
  example: "rel(tuple([Name: string, Age: int]))",
  persistence: {
    save: (table, _type, { store }) => table.save(store),
    load: (saved, type, context) => Table.load(schemaOf(type, context), saved),
    revision: (table) => table.changedRows,
    hold: (table) => table.hold(),
  },
};

export const trel: TypeConstructor<Table> = {
  ...relation,
  name: "trel",
  help: "A relation that lives for one query.",
  example: "trel(tuple([Name: string, Age: int]))",
};
