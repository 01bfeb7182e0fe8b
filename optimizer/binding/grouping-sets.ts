// Each row is paired with the number of each set, and grouped once by that and by the keys that the set has.

import type { Node } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import { Estimator } from "../costs/estimates.ts";
import {
  type Column,
  choice,
  coalesce,
  constant,
  copyColumn,
  type Expression,
  form,
  integer,
  isNull,
  keyOf,
  newColumn,
  nullOf,
  test,
} from "../logical/expressions.ts";
import { inTwoSteps } from "../logical/partial-aggregates.ts";
import { extend, type Grouping, grouping, join, type Relation, type Values } from "../logical/relations.ts";

/** PostgreSQL's limits. */
const [MAX_SETS, MAX_ARGUMENTS] = [4096, 31];

type Sets = readonly (readonly Expression[])[];

function counted(sets: Sets): Sets {
  if (sets.length > MAX_SETS) throw new UserError(`a query may have at most ${MAX_SETS} grouping sets`);
  return sets;
}

const crossed = (lists: readonly Sets[]): Sets =>
  lists.reduce((sets, next) => counted(sets.flatMap((set) => next.map((more) => [...set, ...more]))), [[]]);

function setsIn(node: Node, bindKey: (node: Node) => Expression): Sets {
  const within = (nodes: readonly Node[] = []) => nodes.map((each) => setsIn(each, bindKey));
  if ("RowExpr" in node) return crossed(within(node.RowExpr.args));
  if (!("GroupingSet" in node)) return [[bindKey(node)]];
  const { kind, content } = node.GroupingSet;
  const parts = within(content);
  if (kind === "GROUPING_SET_SETS") return counted(parts.flat());
  if (kind === "GROUPING_SET_CUBE") return crossed(parts.map((part) => [...part, []]));
  return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat(2)), []];
}

const numbers = (column: Column, values: readonly number[]): Values => ({
  kind: "values",
  columns: [column],
  rows: values.map((value) => [value]),
});

/** The `group by` of one select, and its calls of `grouping`. */
export class GroupingSets {
  #sets: Sets = [[]];
  readonly #calls = new Map<string, { readonly column: Column; readonly args: readonly Expression[] }>();

  constructor(private readonly context: Context) {}

  read(clause: readonly Node[], isDistinct: boolean, bindKey: (node: Node) => Expression): void {
    const sets = crossed(clause.map((node) => setsIn(node, bindKey)));
    const nameOf = (set: readonly Expression[]) => [...new Set(set.map(keyOf))].sort().join();
    this.#sets = isDistinct ? [...new Map(sets.map((set) => [nameOf(set), set])).values()] : sets;
  }

  get hasCalls(): boolean {
    return this.#calls.size > 0;
  }

  /** Has a bit for each argument, which is 1 in the rows of a set that lacks it. */
  call(args: readonly Expression[]): Column {
    if (args.length > MAX_ARGUMENTS) throw new UserError(`grouping takes at most ${MAX_ARGUMENTS} arguments`);
    const key = args.map(keyOf).join();
    const call = this.#calls.get(key) ?? { column: newColumn("grouping", "int"), args };
    this.#calls.set(key, call);
    return call.column;
  }

  /** Has the columns of `plain`, the grouping by all keys. `columnOf` gives the one for a key. */
  applyTo(plain: Grouping, columnOf: (key: Expression) => Expression): Relation {
    const sets = this.#sets.map((set) => new Set(set.map(columnOf)));
    const masks = [...this.#calls.values()].map(({ column, args }) => {
      const keys = args.map(columnOf);
      if (!keys.every((key) => plain.keys.includes(key as Column)))
        throw new UserError("the arguments of grouping must be in group by");
      return { column, values: sets.map((set) => keys.reduce((mask, key) => 2 * mask + Number(!set.has(key)), 0)) };
    });
    if (sets.length === 1)
      return extend(
        plain,
        masks.map(({ column }) => [column, integer(0)]),
      );

    const { relation, number, values } = this.#grouped(plain, sets);
    for (const { column, values: bySet } of masks) {
      const cases = bySet.flatMap((mask, set) => [test("=", number, integer(set)), integer(mask)]);
      values.set(column, form("case", "int", [...cases, integer(0)]));
    }
    const results = new Map([...values].map(([column, value]) => [copyColumn(column), value]));
    // A key's column is that of the input. Only a union keeps the two meanings apart.
    const branch = { relation: extend(relation, results), columns: [...results.keys()] };
    return { kind: "union", columns: [...values.keys()], branches: [branch] };
  }

  /** The groups of all sets, with the number of a group's set, and the value of each column of `plain`. */
  #grouped(plain: Grouping, sets: readonly ReadonlySet<Expression>[]) {
    const { context } = this;
    const own = plain.aggregates.map((aggregate) => ({ ...aggregate, column: copyColumn(aggregate.column) }));
    const steps = plain.keys.length > 0 && inTwoSteps(own, plain.input, { context, estimator: new Estimator() });
    const rows = steps ? grouping(plain.input, plain.keys, steps.partial) : plain.input;
    const set = newColumn("Set", "int");
    const numbersOf = (holds: (keys: ReadonlySet<Expression>) => boolean) =>
      sets.flatMap((keys, i) => (holds(keys) ? i : []));
    const keys = plain.keys.map((key) => {
      const holders = numbersOf((each) => each.has(key));
      const isKept = form("in", "bool", [set, ...holders.map(integer)]);
      return [copyColumn(key), holders.length < sets.length ? choice(isKept, key, nullOf(key.type)) : key] as const;
    });
    const paired = extend(join("inner", rows, numbers(set, [...sets.keys()])), keys);
    const groups = grouping(paired, [set, ...keys.map(([key]) => key)], steps ? steps.final : own);
    const relation = extend(groups, steps ? steps.results : []);
    const values = new Map<Column, Expression>(plain.keys.map((key, i) => [key, keys[i][0]]));
    const empties = numbersOf(({ size }) => size === 0);
    for (const [i, { column, empty }] of plain.aggregates.entries()) {
      const value = own[i].column;
      const mayLack = empties.length > 0 && empty !== undefined;
      values.set(column, mayLack ? choice(isNull(set), constant(column.type, empty), value) : value);
    }
    if (empties.length === 0) return { relation, number: set, values };
    // A set without keys has its row also if there is no input.
    const always = newColumn("Set", "int");
    const completed = join("full", relation, numbers(always, empties), [test("=", set, always)]);
    return { relation: completed, number: coalesce(set, always), values };
  }
}
