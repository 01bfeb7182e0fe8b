import type { Node, ResTarget, SelectStmt, SortBy } from "libpg-query";
import { UserError } from "../../core/index.ts";
import { type Column, columnsOf, type Expression, keyOf, sizeOf, UNTYPED } from "../logical/expressions.ts";
import {
  filter,
  type Grouping,
  grouping,
  mapAllExpressions,
  outerColumnsOf,
  outputsOf,
  type Relation,
  type SortKey,
} from "../logical/relations.ts";
import { simplify } from "../logical/simplify.ts";
import { locationOf, namesIn, selectIn } from "../syntax.ts";
import { Aggregation } from "./aggregation.ts";
import { cast, dataTypeOf, isNumber, isStringLiteral } from "./coercion.ts";
import { Computed } from "./computed.ts";
import { type Clause, ExpressionBinder, type QueryBinder } from "./expressions.ts";
import { GroupingSets } from "./grouping-sets.ts";
import { impliedHeading } from "./headings.ts";
import { withValues } from "./parameters.ts";
import { type Bound, failOnColumn, findField, isMeantBy, named, type Scope, visibleFields, within } from "./scope.ts";
import { attach, type Subquery } from "./subqueries.ts";
import { rowsOf } from "./table-functions.ts";
import { CALENDAR_INTERVAL } from "./time-literals.ts";
import { Windowing } from "./windowing.ts";

/** A bound expression of the select list or a later clause. */
interface Item {
  readonly value: Expression;
  readonly name: string;
  readonly heading?: string | undefined;
  readonly folded?: string | undefined;
  readonly location: number | undefined;
  /** Emptied when the item becomes a grouping key, since they are then joined before the grouping. */
  readonly subqueries: Subquery[];
  readonly places?: ReadonlyMap<Column, number | undefined>;
}

/** Binds what follows `from`: where, grouping, the select list, distinct, order and limit. */
export class SelectBinder {
  readonly #scope: Scope;
  readonly #input: Relation;
  readonly #aggregation: Aggregation;
  readonly #sets: GroupingSets;
  readonly #targets: Item[] = [];
  readonly #windowing: Windowing;
  #spread: { readonly key: string; readonly column: Column } | undefined;

  constructor(
    private readonly select: SelectStmt,
    private readonly from: Bound,
    private readonly outer: Scope,
    private readonly bindQuery: QueryBinder,
  ) {
    this.#scope = within(outer, from.fields);
    this.#windowing = new Windowing(select.windowClause ?? [], this.#scope);
    const where = this.#binder({ name: "where" });
    const predicates = select.whereClause ? [where.condition(select.whereClause)] : [];
    this.#input = filter(attach(from.relation, where.subqueries), predicates);
    this.#sets = new GroupingSets(outer.context);
    this.#aggregation = new Aggregation(this.#input, outer.context);
  }

  bind(): Bound {
    const { select } = this;
    const targets = this.#targets;
    for (const node of select.targetList ?? [])
      targets.push(...this.#target("ResTarget" in node ? node.ResTarget : {}));
    if (targets.length === 0) this.#scope.text.fail(locationOf(select), "a select needs at least one column");
    const keysAt = locationOf(select.groupClause);
    this.#scope.text.at(keysAt, () => this.#sets.read(this.#keys(), select.groupDistinct ?? false, this.#groupBy));
    const having = select.havingClause ? [this.#item(select.havingClause, "having", true)] : [];
    const sorts = (select.sortClause ?? []).map((node): SortBy => ("SortBy" in node ? node.SortBy : {}));
    const order = sorts.map(({ node }) => this.#outputOrItem(node as Node, "order by"));
    const distinct = select.distinctClause?.filter((node) => Object.keys(node).length > 0);
    const distinctOn = (distinct ?? []).map((node) => this.#outputOrItem(node, "distinct on"));

    const items = [...new Set([...targets, ...having, ...order, ...distinctOn])];
    const isGrouped = this.#aggregation.isUsed || this.#sets.hasCalls || !!select.groupClause || having.length > 0;
    const finalValue = ({ value }: Item) => (isGrouped ? this.#aggregation.overGroups(value) : value);
    const base = this.#rows(items, having.map(finalValue), isGrouped);
    const computed = new Computed();
    const columnOf = (item: Item) => computed.columnFor(finalValue(item), outputsOf(base), item.name);
    const fields = targets.map((item) => ({
      name: item.name,
      folded: item.folded,
      heading: item.heading,
      column: columnOf(item),
    }));
    const keys = order.map((item, i) => this.#sortKey(columnOf(item), sorts[i]));
    const partition = distinctOn.map(columnOf);
    let relation = computed.addTo(base);

    if (partition.length > 0)
      relation = { kind: "limit", input: relation, partition, order: keys, offset: 0, count: 1 };
    else if (distinct) {
      relation = grouping(
        relation,
        fields.map(({ column }) => column),
      );
      const hidden = order.find((_, i) => !outputsOf(relation).has(keys[i].column));
      if (hidden) this.#scope.text.fail(hidden.location, "with distinct, what is sorted by must be in the select list");
    }
    return { relation: this.#limited(relation, keys), fields };
  }

  #binder(clause: Clause, scope = this.#scope): ExpressionBinder {
    return new ExpressionBinder(scope, clause, this.bindQuery);
  }

  #item(node: Node, clause: string, isCondition = false, name = "Value"): Item {
    const alias = (wanted: string) => {
      const value = this.#outputNamed(wanted, locationOf(node))?.value;
      if (value) this.#scope.budget.spend(sizeOf(value));
      return value;
    };
    const binder = this.#binder({
      name: clause,
      aggregation: this.#aggregation,
      sets: clause === "group by" ? undefined : this.#sets,
      alias,
      elementOf: this.#elementOf(clause),
      windowing: clause === "having" || clause === "group by" ? undefined : this.#windowing,
    });
    const location = locationOf(node);
    const value = isCondition ? binder.condition(node) : binder.bind(node);
    if (clause === "having" && this.#windowing.computes(value))
      this.#scope.text.fail(location, "a window function is not allowed in having");
    if (value.type === CALENDAR_INTERVAL)
      this.#scope.text.at(location, () => dataTypeOf(value.type, this.#scope.context));
    return { value, name, location, subqueries: binder.subqueries, places: binder.places };
  }

  /** The select list may have one call that gives rows, which is then joined like a subquery. */
  #elementOf(clause: string): Clause["elementOf"] {
    return (call, subqueries) => {
      if (this.#spread?.key === keyOf(call)) return this.#spread.column;
      const { relation, columns } = rowsOf(call, "Element");
      const what =
        (clause !== "select" && `in ${clause}`) ||
        (this.#spread && "beside another one in the select list") ||
        (columns.length > 1 && "of several columns in the select list");
      if (what) throw new UserError(`a function that gives rows ${what} is not supported`, { hint: "call it in from" });
      subqueries.push({ kind: "join", type: "inner", right: relation, predicates: [] });
      this.#spread = { key: keyOf(call), column: columns[0] };
      return columns[0];
    };
  }

  #target({ val, name, location }: ResTarget): Item[] {
    const { text } = this.#scope;
    const node = val as Node;
    if ("ColumnRef" in node && node.ColumnRef.fields?.some((field) => "A_Star" in field)) {
      const [, table, schema] = namesIn(node.ColumnRef.fields).toReversed();
      if (schema) text.refuse(location, "a schema name");
      const fields = visibleFields(this.from.fields, table);
      if (fields.length === 0 && table)
        failOnColumn({ ...this.#scope, levels: [this.from.fields] }, table, "*", location);
      if (fields.length === 0) text.fail(location, "* needs a from");
      return fields.map((field) => ({
        value: field.column,
        name: field.name,
        folded: field.folded,
        heading: field.heading,
        location,
        subqueries: [],
      }));
    }
    const item = this.#item(node, "select");
    return [
      {
        ...item,
        ...(name === undefined
          ? { ...this.#impliedName(node), heading: impliedHeading(node) }
          : { name: text.spelling(name, location, "alias"), folded: name }),
      },
    ];
  }

  #impliedName(node: Node | undefined): Pick<Item, "name" | "folded"> {
    if (node && "ColumnRef" in node) {
      const [name, table] = namesIn(node.ColumnRef.fields).toReversed();
      const field = findField(this.#scope, table, name, node.ColumnRef.location);
      return { name: field?.name ?? name, folded: field?.folded };
    }
    if (node && "FuncCall" in node) return { name: namesIn(node.FuncCall.funcname).at(-1) as string };
    if (node && "GroupingFunc" in node) return { name: "grouping" };
    if (node && "TypeCast" in node) return this.#impliedName(node.TypeCast.arg);
    const [first] = (node && "SubLink" in node && selectIn(node.SubLink.subselect)?.targetList) || [];
    return { name: (first && "ResTarget" in first && first.ResTarget.name) || "Column" };
  }

  #outputNamed(name: string, location: number | undefined): Item | undefined {
    const { text } = this.#scope;
    const found = named(
      this.#targets,
      (item) => item.name,
      name,
      () => text.spelling(name, location),
    );
    if (new Set(found.map(({ value }) => keyOf(value))).size > 1)
      text.fail(location, `the column ${name} is ambiguous`);
    return found[0];
  }

  /** The item of the select list that a number or a bare name stands for, or else the expression itself. */
  #outputOrItem(node: Node, clause: string, preferInput = false): Item {
    const location = locationOf(node);
    if ("A_Const" in node && node.A_Const.ival) {
      const position = node.A_Const.ival.ival ?? 0;
      return (
        this.#targets[position - 1] ?? this.#scope.text.fail(location, `the select list has no column ${position}`)
      );
    }
    const [name, ...more] = "ColumnRef" in node ? namesIn(node.ColumnRef.fields) : [];
    const isBare = name !== undefined && more.length === 0;
    const isInput = () => findField({ ...this.#scope, levels: [this.from.fields] }, undefined, name, location);
    const output = isBare && !(preferInput && isInput()) && this.#outputNamed(name, location);
    return output && (isMeantBy(name, output) || !isInput()) ? output : this.#item(node, clause);
  }

  /** DuckDB's `group by all` names each item of the select list that has a column and no aggregate. */
  #keys(): Node[] {
    const { groupClause: nodes = [] } = this.select;
    const [first] = nodes;
    if (!first || !("GroupingSet" in first) || !this.#scope.text.hasWordAt(locationOf(first), "all")) return nodes;
    const isKey = (value: Expression) =>
      columnsOf(value).length > 0 && !this.#aggregation.computes(value) && !this.#windowing.computes(value);
    return this.#targets.flatMap(({ value }, i) => (isKey(value) ? { A_Const: { ival: { ival: i + 1 } } } : []));
  }

  readonly #groupBy = (node: Node): Expression => {
    const { value, subqueries, location } = this.#outputOrItem(node, "group by", true);
    if (this.#aggregation.computes(value)) this.#scope.text.fail(location, "an aggregate is not allowed in group by");
    if (this.#windowing.computes(value))
      this.#scope.text.fail(location, "a window function is not allowed in group by");
    this.#aggregation.subqueries.push(...subqueries.splice(0));
    this.#aggregation.addKey(value);
    return value;
  };

  /** The rows or groups that pass `having`, with the columns of the items' subqueries and window functions. */
  #rows(selected: readonly Item[], having: readonly Expression[], isGrouped: boolean): Relation {
    const windowing = this.#windowing;
    const operands = windowing.operands.map((operand, i) => ({
      ...operand,
      name: "Value",
      subqueries: i === 0 ? windowing.subqueries : [],
    }));
    const items = [...selected, ...operands];
    const { relation, subqueries } = isGrouped
      ? this.#groups(items)
      : { relation: this.#input, subqueries: items.flatMap((item) => item.subqueries) };
    const [after, before] = windowing.splitSubqueries(subqueries, having);
    const overInput = (value: Expression) => (isGrouped ? this.#aggregation.overGroups(value) : value);
    return attach(windowing.addTo(filter(attach(relation, before), having), overInput), after);
  }

  /** The grouping, and the subqueries that are evaluated per group. */
  #groups(items: readonly Item[]): { relation: Relation; subqueries: Subquery[] } {
    const subqueries: Subquery[] = [];
    const aggregation = this.#aggregation;
    const relation = this.#scope.text.at(locationOf(this.select.groupClause), () =>
      this.#sets.applyTo(aggregation.build() as Grouping, (key) => aggregation.overGroups(key)),
    );
    for (const item of items) {
      const used = [...columnsOf(aggregation.overGroups(item.value))];
      for (const subquery of item.subqueries) {
        const comparison = subquery.comparison && aggregation.overGroups(subquery.comparison);
        const right = mapAllExpressions(subquery.right, (expression) => aggregation.overGroups(expression));
        used.push(...outerColumnsOf(right), ...(comparison ? columnsOf(comparison) : []));
        subqueries.push({ ...subquery, right, comparison });
      }
      const stray = aggregation.ungrouped(used);
      const message = `the column ${stray?.name} must be in group by or inside an aggregate`;
      if (stray) this.#scope.text.fail(item.places?.get(stray) ?? item.location, message);
    }
    return { relation, subqueries };
  }

  #sortKey(column: Column, { sortby_dir, sortby_nulls, location }: SortBy): SortKey {
    if (sortby_dir === "SORTBY_USING") this.#scope.text.refuse(location, "order by with using");
    return { column, descending: sortby_dir === "SORTBY_DESC", nullsFirst: sortby_nulls === "SORTBY_NULLS_FIRST" };
  }

  #limited(input: Relation, order: readonly SortKey[]): Relation {
    const { limitOffset, limitCount, limitOption } = this.select;
    if (limitOption === "LIMIT_OPTION_WITH_TIES") this.#scope.text.refuse(locationOf(limitCount), "fetch with ties");
    const [offset, count] = [this.#amount(limitOffset, "offset") ?? 0, this.#amount(limitCount, "limit") ?? Infinity];
    const isNeeded = order.length > 0 || offset > 0 || count < Infinity;
    return isNeeded ? { kind: "limit", input, partition: [], order, offset, count } : input;
  }

  #amount(node: Node | undefined, name: string): number | undefined {
    if (!node) return undefined;
    const { context, text } = this.outer;
    const given = this.#binder({ name }, this.outer).bind(node);
    if (given.kind === "constant" && given.type === "longint" && (given.value as bigint) > 0n)
      return Number.MAX_SAFE_INTEGER;
    const isCount = isNumber(given) || isStringLiteral(given) || given.type === UNTYPED;
    const amount = isCount && simplify(withValues(cast(given, "int", context), context), context);
    const value = amount && amount.kind === "constant" ? amount.value : -1;
    if (value === undefined || (Number.isSafeInteger(value) && (value as number) >= 0))
      return value as number | undefined;
    return text.fail(locationOf(node), `${name} needs a constant whole number that is not negative`);
  }
}
