// `order by` within an aggregate or a window, and the aggregates that are written with `within group`.

import type { Node, SortBy } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import {
  allOf,
  anyOf,
  choice,
  coalesce,
  constant,
  type Expression,
  integer,
  isFixed,
  isNull,
  not,
  strictCall,
  TRUE,
  test,
} from "../logical/expressions.ts";
import type { AggregateUse } from "./aggregate-calls.ts";
import { compare } from "./comparisons.ts";

export interface Ordering {
  readonly value: Expression;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export function bindOrder(nodes: readonly Node[] | undefined, bind: (node: Node | undefined) => Expression) {
  return (nodes ?? []).map((item): Ordering => {
    const { node, sortby_dir, sortby_nulls }: SortBy = "SortBy" in item ? item.SortBy : {};
    if (sortby_dir === "SORTBY_USING") throw new UserError("order by with using is not supported");
    const [descending, nullsFirst] = [sortby_dir === "SORTBY_DESC", sortby_nulls === "SORTBY_NULLS_FIRST"];
    return { value: bind(node), descending, nullsFirst };
  });
}

/** What SQL calls hypothetical-set aggregates: where a further row would come among those of the group. */
const RANKS = ["rank", "dense_rank", "percent_rank", "cume_dist"];

export interface WithinGroup {
  readonly name: string;
  readonly args: readonly Expression[];
  readonly order: readonly Ordering[];
  readonly condition: Expression | undefined;
}

/** `aggregate` binds an ordinary one. */
export function bindWithinGroup(
  use: WithinGroup,
  context: Context,
  aggregate: (use: AggregateUse) => Expression,
): Expression {
  const { name, args, order, condition } = use;
  if (!args.every(isFixed)) throw new UserError(`the arguments of ${name} must be the same for all rows`);
  if (RANKS.includes(name)) return rankAmongRows(use, context, aggregate);
  const count = { mode: 0, percentile_cont: 1, percentile_disc: 1 }[name];
  if (count === undefined)
    throw new UserError(`${name} does not take within group`, { hint: `write ${name}(... order by ...)` });
  if (args.length !== count || order.length !== 1)
    throw new UserError(`${name} takes ${count === 0 ? "no" : "one"} argument, and one expression to order by`);
  const [{ value, descending }] = order;
  return aggregate({
    name,
    operator: name,
    args: [value, ...args, ...(descending ? [TRUE] : [])],
    distinct: false,
    condition,
  });
}

function rankAmongRows(
  { name, args, order, condition }: WithinGroup,
  context: Context,
  aggregate: (use: AggregateUse) => Expression,
): Expression {
  if (args.length !== order.length) throw new UserError(`${name} takes one argument for each expression to order by`);
  const ties = order.map(({ value }, i) => compare("same", value, args[i], context));
  const isEarlier = anyOf(
    order.map(({ value, descending, nullsFirst }, i) => {
      const [first, last] = nullsFirst ? [value, args[i]] : [args[i], value];
      const isLess = compare(descending ? ">" : "<", value, args[i], context);
      return allOf([...ties.slice(0, i), anyOf([isLess, allOf([isNull(first), not(isNull(last))])])]);
    }),
  );
  const counting = (wanted: Expression, counted: readonly Expression[] = []) =>
    aggregate({
      name,
      operator: "countdefined",
      args: counted,
      distinct: counted.length > 0,
      condition: allOf([...(condition ? [condition] : []), wanted]),
    });
  const plus = (a: Expression, b: Expression = integer(1)) => strictCall("+", "int", a, b);
  if (name === "rank") return plus(counting(isEarlier));
  if (name === "cume_dist")
    return strictCall("/", "real", plus(counting(anyOf([isEarlier, allOf(ties)]))), plus(counting(TRUE)));
  if (name === "percent_rank")
    return coalesce(strictCall("/", "real", counting(isEarlier), counting(TRUE)), constant("real", 0));
  if (order.length > 1) throw new UserError("dense_rank within a group of several expressions is not supported");
  const [{ value }] = order;
  const hasEarlierNull = test(">", counting(allOf([isEarlier, isNull(value)])), integer(0));
  return plus(plus(counting(isEarlier, [value])), choice(hasEarlierNull, integer(1), integer(0)));
}
