// The rows of one insert that conflict with each other.

import { KeyTable, type Operator, operator, UserError, undefinedRows } from "../../core/index.ts";
import { TOWNS } from "../relational/index.ts";

const withKeys = (name: string, help: string, refuses: boolean): Operator =>
  operator({
    name,
    syntax: "_ op[list]",
    signature: "stream(T) x ((Attribute ...), ...) -> stream(T)",
    help,
    example: [`${TOWNS} feed ${name}[Name, Pop] count`, "3"],
    pulls: "onDemand",
    keeps: { order: true },
    bind(call) {
      const [source, list] = call.arity(2);
      const input = source.tuples();
      const keys = list
        .items()
        .map((key) => (key.plan.kind === "list" ? key.items() : [key]).map((part) => part.attributeOf(input.schema)));
      return {
        type: input.type,
        *run() {
          const tables = keys.map((key) => new KeyTable(key.map(({ dataType }) => dataType)));
          const taken = keys.map((): boolean[] => []);
          for (const batch of input.open()) {
            const numbers = keys.map((key, k) => {
              const vectors = key.map(({ index }) => batch.vectors[index]);
              const own = tables[k].insert(vectors, batch.length).slice(0, batch.length);
              for (const vector of vectors) for (const row of undefinedRows(vector, batch.length)) own[row] = -1;
              while (taken[k].length < tables[k].size) taken[k].push(false);
              return own;
            });
            const passed: number[] = [];
            for (let row = 0; row < batch.length; row++) {
              if (numbers.some((own, k) => own[row] >= 0 && taken[k][own[row]])) continue;
              for (const [k, own] of numbers.entries()) if (own[row] >= 0) taken[k][own[row]] = true;
              passed.push(row);
            }
            if (refuses && passed.length < batch.length) {
              throw new UserError("on conflict do update cannot change a row a second time", {
                hint: "two of the new rows have the same key",
                code: "21000",
              });
            }
            if (passed.length > 0) yield batch.select(Int32Array.from(passed));
          }
        },
      };
    },
  });

export const conflictOperators = [
  withKeys(
    "sqlfirstkeys",
    "Leaves out each tuple that has one of its keys in common with a tuple passed before. A key with an undefined part equals none.",
    false,
  ),
  withKeys("sqlkeysonce", "Passes the stream on, and fails where sqlfirstkeys would leave a tuple out.", true),
];
