import type { Context } from "../../core/index.ts";
import {
  type Column,
  choice,
  copyColumn,
  type Expression,
  integer,
  newColumn,
  strictCall,
  test,
} from "../logical/expressions.ts";
import { extend, filter, grouping, outputsOf, type Relation, type Union } from "../logical/relations.ts";
import { unify } from "./coercion.ts";
import { Computed } from "./computed.ts";
import { declare, sharedBy } from "./declared.ts";

export interface Branch {
  readonly relation: Relation;
  readonly values: readonly Expression[];
}

/** The branches with each position given one type. */
export function aligned(branches: readonly Branch[], what: string, context: Context): Branch[] {
  const positions = branches[0].values.map((_, i) =>
    unify(
      branches.map(({ values }) => values[i]),
      what,
      context,
    ),
  );
  return branches.map(({ relation }, row) => ({ relation, values: positions.map((values) => values[row]) }));
}

/** A new column for what the branches have at that position. */
export const columnFor = (branches: readonly Branch[], position: number, name: string): Column =>
  declare(newColumn(name, branches[0].values[position].type), sharedBy(branches.map(({ values }) => values[position])));

export function unionAll(branches: readonly Branch[], names: readonly string[]): Union {
  return {
    kind: "union",
    columns: branches[0].values.map((_, i) => columnFor(branches, i, names[i])),
    branches: branches.map(({ relation, values }) => {
      const computed = new Computed();
      const columns = values.map((value, i) => computed.columnFor(value, outputsOf(relation), names[i]));
      return { relation: computed.addTo(relation), columns };
    }),
  };
}

/** Intersection or difference, by counting each row on both sides. NULLs are equal here, as they are in a grouping. */
export function byCounting(
  isIntersection: boolean,
  keepsDuplicates: boolean,
  sides: readonly Branch[],
  names: readonly string[],
): { relation: Relation; columns: readonly Column[] } {
  const tagged = sides.map((side, i) => ({ ...side, values: [...side.values, integer(1 - i), integer(i)] }));
  const both = unionAll(tagged, [...names, "InFirst", "InSecond"]);
  const columns = both.columns.slice(0, -2);
  const counts = both.columns
    .slice(-2)
    .map((argument) => ({ column: copyColumn(argument), operator: "sum", argument, empty: 0 }));
  const groups = grouping(both, columns, counts);
  const [first, second] = counts.map(({ column }) => column);
  if (!keepsDuplicates) {
    const wanted = [test(">", first, integer(0)), test(isIntersection ? ">" : "=", second, integer(0))];
    return { relation: filter(groups, wanted), columns };
  }
  const times = newColumn("Times", "int");
  const amount = isIntersection
    ? choice(test("<", first, second), first, second)
    : strictCall("-", "int", first, second);
  return { relation: { kind: "repeat", input: extend(groups, [[times, amount]]), times }, columns };
}
