import { type Context, UserError } from "../../core/index.ts";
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
import { locationOf } from "../syntax.ts";
import { isStringLiteral, unify } from "./coercion.ts";
import { Computed } from "./computed.ts";
import { declare, sharedBy } from "./declared.ts";
import type { Bound, Scope } from "./scope.ts";

export interface Branch {
  readonly relation: Relation;
  readonly values: readonly Expression[];
}

/** The branches with each position given one type. */
function aligned(branches: readonly Branch[], what: string, context: Context): Branch[] {
  const positions = branches[0].values.map((_, i) =>
    unify(
      branches.map(({ values }) => values[i]),
      what,
      context,
    ),
  );
  return branches.map(({ relation }, row) => ({ relation, values: positions.map((values) => values[row]) }));
}

export function alignedAt(
  branches: readonly Branch[],
  nodes: readonly unknown[],
  what: string,
  { text, context }: Scope,
) {
  const { length } = branches[0].values;
  const odd = branches.findIndex(({ values }) => values.length !== length);
  if (odd >= 0)
    text.fail(
      locationOf(nodes[odd]),
      `the parts of ${what} differ in their number of columns: ${length} and ${branches[odd].values.length}`,
    );
  try {
    return aligned(branches, what, context);
  } catch (error) {
    if (error instanceof UserError) text.fail(locationOf(nodes.at(-1)), error.message, error.hint);
    throw error;
  }
}

/** A string literal in the select list takes its type from the other parts. */
function literalBehind(column: Column, relation: Relation): Expression | undefined {
  const value = relation.kind === "extend" ? relation.definitions.get(column) : undefined;
  return value && isStringLiteral(value) ? value : undefined;
}

export const branchOf = ({ relation, fields }: Bound): Branch => ({
  relation,
  values: fields.map(({ column }) => literalBehind(column, relation) ?? column),
});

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
