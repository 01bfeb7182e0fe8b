import type { Algebra, SystemTable } from "../algebra/algebra.ts";
import type { Context } from "../algebra/context.ts";
import { streamOfRows } from "../columns/streams.ts";
import { Table } from "../storage/table.ts";
import { type Field, tupleType } from "../types/type.ts";
import { operatorEntries, typeEntries } from "./documentation.ts";
import { history } from "./history.ts";

export function systemTable(name: string, attributes: string, rows: (context: Context) => unknown[][]): SystemTable {
  const tuple = tupleType(attributes.split(", ").map((attribute) => attribute.split(": ") as unknown as Field));
  return {
    name,
    type: ["rel", tuple],
    read(context) {
      const schema = context.registry.schemaOf(tuple);
      return Table.inMemory(schema, [...streamOfRows(schema, rows(context))]);
    },
  };
}

/** The tables in which the engine describes itself. An algebra, since their types are not the core's. */
export const systemAlgebra: Algebra = {
  name: "SystemAlgebra",
  requires: ["StandardAlgebra", "RelationAlgebra"],
  systemTables: [
    systemTable("SEC2COMMANDS", "CmdNr: int, CmdStr: text, ElapsedTime: real, CpuTime: real, Ok: bool", (context) =>
      context
        .use(history)
        .commands.map((past) => [past.number, past.text, past.elapsedSeconds, past.cpuSeconds, past.succeeded]),
    ),
    systemTable(
      "SEC2OPERATORINFO",
      "Name: string, Algebra: string, Signature: text, Syntax: text, Meaning: text, Example: text, Result: text, Remark: text",
      ({ registry }) =>
        operatorEntries(registry).map(({ name, algebra, signatures, syntax, meaning, example, result, remark }) => [
          ...[name, algebra, signatures.join("; "), syntax],
          ...[meaning, example, result, remark],
        ]),
    ),
    systemTable(
      "SEC2TYPEINFO",
      "Type: string, Algebra: string, Signature: string, TypeListExample: text, ListRep: text, ValueListExample: text",
      ({ registry }) =>
        typeEntries(registry.algebras).map(({ name, algebra, kinds, meaning, exampleType, exampleValue }) => [
          ...[name, algebra, `-> ${kinds.join(", ")}`],
          ...[exampleType, meaning, exampleValue],
        ]),
    ),
  ],
};
