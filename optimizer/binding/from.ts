import type { Alias, JoinExpr, Node, RangeFunction, RangeTableSample, RangeVar, SelectStmt } from "libpg-query";
import { suggestion } from "../../core/host.ts";
import type { Type } from "../../core/index.ts";
import {
  type Column,
  coalesce,
  columnsOf,
  type Expression,
  integer,
  isFixed,
  newColumn,
  test,
} from "../logical/expressions.ts";
import {
  correlationOf,
  extend,
  filter,
  join,
  mapInputs,
  ONE_ROW,
  outerColumnsOf,
  outputsOf,
  type Relation,
} from "../logical/relations.ts";
import { catalogTable, isCatalogTable } from "../pg-catalog/tables.ts";
import { describeNode, itemsIn, locationOf, namesIn, selectIn, unqualified } from "../syntax.ts";
import { definitionOf } from "../tables/definition.ts";
import { informationView } from "../tables/information-schema.ts";
import { objectsNamed, sqlNames, writtenName } from "../tables/naming.ts";
import { bindView, scanOf } from "../tables/scanning.ts";
import { ANY_OBJECT } from "./calls.ts";
import { comparable } from "./coercion.ts";
import { ExpressionBinder, type QueryBinder } from "./expressions.ts";
import { sqlFunctionCall } from "./functions.ts";
import { binaryOperation } from "./operators.ts";
import {
  type Bound,
  type Field,
  failOnColumn,
  findField,
  isMeantBy,
  named,
  type Scope,
  sameName,
  visibleFields,
  within,
} from "./scope.ts";
import { attach, type Subquery } from "./subqueries.ts";
import { fileCall, rowsOf, tableNameOf } from "./table-functions.ts";

/** The fields under a table's name, the first ones with the given names. */
export function renameFields(
  bound: Bound,
  table: string | undefined,
  names: Node[] | undefined,
  scope: Scope,
  at?: number,
): Bound {
  const given = namesIn(names);
  const fields = visibleFields(bound.fields, undefined);
  if (given.length > fields.length) {
    scope.text.fail(at, `${table} has ${fields.length} columns, but ${given.length} names are given`);
  }
  const naming = ({ name, folded, heading }: Field, i: number) =>
    i < given.length ? { name: scope.text.spelling(given[i], at), folded: given[i] } : { name, folded, heading };
  return { ...bound, fields: fields.map((field, i) => ({ table, ...naming(field, i), column: field.column })) };
}

export class FromBinder {
  constructor(
    private readonly scope: Scope,
    private readonly bindQuery: QueryBinder,
  ) {}

  bind(items: readonly Node[] = []): Bound {
    let all: Bound | undefined;
    for (const item of items) {
      const next = this.#item(item, all?.fields ?? []);
      all = all
        ? { relation: join("inner", all.relation, next.relation), fields: this.#beside(all, next, item) }
        : next;
    }
    return all ?? { relation: ONE_ROW, fields: [] };
  }

  #beside(left: Bound, right: Bound, node: unknown): Field[] {
    const twice = right.fields.find(({ table }) => table && left.fields.some((field) => field.table === table));
    if (twice)
      this.scope.text.fail(locationOf(node), `the table ${twice.table} occurs twice in from`, "give one an alias");
    return [...left.fields, ...right.fields];
  }

  /** A lateral subquery sees the `preceding` fields. */
  #item(node: Node, preceding: readonly Field[]): Bound {
    const aliased = (bound: Bound, alias: Alias | undefined, name?: string) =>
      renameFields(bound, alias?.aliasname ?? name, alias?.colnames, this.scope, locationOf(node));
    if ("RangeVar" in node) {
      const { alias, relname, location } = node.RangeVar;
      const path = this.scope.text.stringAt(location);
      return path === undefined
        ? aliased(this.#table(node.RangeVar), alias, relname)
        : aliased(this.#file(path, location), alias, tableNameOf(path));
    }
    if ("RangeFunction" in node) {
      const { name, ...rows } = this.#function(node.RangeFunction, preceding);
      return aliased(rows, node.RangeFunction.alias, name);
    }
    if ("RangeSubselect" in node) {
      const { subquery, alias, lateral } = node.RangeSubselect;
      const scope = lateral ? within(this.scope, preceding) : this.scope;
      return aliased(this.bindQuery(selectIn(subquery) as SelectStmt, scope), alias);
    }
    if ("RangeTableSample" in node) return this.#sample(node.RangeTableSample, preceding);
    if (!("JoinExpr" in node)) return this.scope.text.refuse(locationOf(node), describeNode(node));
    const joined = this.#join(node.JoinExpr, preceding);
    return node.JoinExpr.alias ? aliased(joined, node.JoinExpr.alias) : joined;
  }

  /** Each row is drawn by itself, whatever the method. */
  #sample({ relation, method, args = [], repeatable, location }: RangeTableSample, preceding: readonly Field[]): Bound {
    const { text, context } = this.scope;
    if (repeatable || args.length !== 1 || !/^(bernoulli|system)$/.test(namesIn(method).join()))
      text.refuse(location, "tablesample other than bernoulli (percent) or system (percent)");
    const rows = this.#item(relation as Node, preceding);
    const percent = new ExpressionBinder(this.scope, { name: "tablesample" }, this.bindQuery).bind(args[0]);
    if (!isFixed(percent)) text.fail(location, "the percentage of a sample must be a constant");
    const drawn = binaryOperation("*", sqlFunctionCall("random", [], context) as Expression, integer(100), context);
    return {
      ...rows,
      relation: filter(rows.relation, [text.at(location, () => binaryOperation("<", drawn, percent, context))]),
    };
  }

  #file(path: string, location: number | undefined): Bound {
    const { text, context } = this.scope;
    const { relation, columns } = text.at(location, () => rowsOf(fileCall(path, context), "Value"));
    return { relation, fields: columns.map((column) => ({ name: column.name, column })) };
  }

  /** It sees the preceding fields, with or without `lateral`. An argument may name any object, such as an index. */
  #function({ functions = [], ordinality, alias, coldeflist }: RangeFunction, preceding: readonly Field[]) {
    const { text, context } = this.scope;
    const [call] = itemsIn(functions[0]);
    if (functions.length > 1) text.refuse(locationOf(call), "rows from with several functions");
    if (coldeflist) text.refuse(locationOf(coldeflist), "a list of column types after a function");
    const object = (name: string): Expression | undefined => {
      const [found] = named([...context.objects.names()], String, name, () => text.spelling(name, locationOf(call)));
      const isOther = found && !context.registry.dataType(context.objects.typeOf(found) as Type);
      return isOther ? { kind: "object", name: found, type: ANY_OBJECT } : undefined;
    };
    const clause = { name: "a function in from", alias: object };
    const binder = new ExpressionBinder(within(this.scope, preceding), clause, this.bindQuery);
    const name = alias?.aliasname ?? ("FuncCall" in call ? unqualified(call.FuncCall.funcname).name : "value");
    const { relation, columns } = rowsOf(binder.tableFunction(call), name, ordinality);
    return {
      name,
      relation: mapInputs(relation, (input) => attach(input, binder.subqueries)),
      fields: columns.map((column) => ({ name: column.name, column })),
    };
  }

  #table(table: RangeVar): Bound {
    const { scope } = this;
    const { text, catalog, withTables, context } = scope;
    const { relname = "", schemaname, location } = table;
    if (schemaname === "information_schema") return informationView(relname, scope, location);
    if (schemaname === "pg_catalog") return catalogTable(relname, scope, location);
    const written = writtenName(table, scope);
    const isStored = objectsNamed(written, context).length > 0;
    const inOtherCase = isStored ? undefined : [...withTables].findLast(([name]) => sameName(name, relname))?.[1];
    const common = schemaname ? undefined : (withTables.get(relname) ?? inOtherCase);
    if (common) return common();
    return text.at(location, () => {
      const object = catalog.objectNamed(written);
      if (object === undefined && !schemaname && isCatalogTable(relname)) return catalogTable(relname, scope, location);
      if (object === undefined) {
        const hint = suggestion(relname, [...withTables.keys(), ...sqlNames(context)]);
        return text.fail(location, `there is no relation ${written}`, hint, "42P01");
      }
      const definition = definitionOf(object, context);
      return definition?.kind === "view"
        ? bindView(object, definition, scope, this.bindQuery)
        : scanOf(catalog.source(object), scope);
    });
  }

  #join(node: JoinExpr, preceding: readonly Field[]): Bound {
    const { scope } = this;
    const { jointype, quals } = node;
    const at = locationOf(node.rarg);
    if (node.join_using_alias) scope.text.refuse(at, "an alias after using");
    const first = this.#item(node.larg as Node, preceding);
    const second = this.#item(node.rarg as Node, [...preceding, ...first.fields]);
    const type = jointype === "JOIN_INNER" ? "inner" : jointype === "JOIN_FULL" ? "full" : "left";
    if (
      jointype !== "JOIN_LEFT" &&
      type !== "inner" &&
      correlationOf(join(type, first.relation, second.relation)).length > 0
    ) {
      scope.text.fail(at, "a lateral subquery that uses the other input needs an inner or left join");
    }
    const fields = this.#beside(first, second, node.rarg);
    const [left, right] = (jointype === "JOIN_RIGHT" ? [second, first] : [first, second]).map(
      ({ relation }) => relation,
    );
    if (!quals) {
      const { predicates, ...merged } = this.#using(node, first, second, fields);
      return { relation: extend(join(type, left, right, predicates), merged.definitions), fields: merged.fields };
    }
    const binder = new ExpressionBinder(within(scope, fields), { name: "a join condition" }, this.bindQuery);
    const predicates = [binder.condition(quals)];
    if (type === "inner")
      return { relation: filter(attach(join(type, left, right), binder.subqueries), predicates), fields };
    const joined = join(type, ...withSubqueries(left, right, binder.subqueries), predicates);
    if (type === "full" && correlationOf(joined).length > 0) {
      scope.text.refuse(locationOf(quals), "a subquery that uses both inputs of a full join");
    }
    return { relation: joined, fields };
  }

  /** The condition of `using` or `natural`, and the fields with each pair merged into one that comes first. */
  #using({ isNatural, usingClause, jointype, rarg }: JoinExpr, first: Bound, second: Bound, all: readonly Field[]) {
    const { scope } = this;
    const at = locationOf(rarg);
    const pairsWith = (a: Field) => (b: Field) =>
      sameName(a.name, b.name) && (a.folded === undefined || isMeantBy(a.folded, b));
    const names = isNatural
      ? visibleFields(first.fields, undefined)
          .filter((field) => visibleFields(second.fields, undefined).some(pairsWith(field)))
          .map(({ name, folded }) => folded ?? name)
      : namesIn(usingClause);
    const predicates: Expression[] = [];
    const definitions = new Map<Column, Expression>();
    const paired = new Set<Field>();
    const merged = names.map((name): Field => {
      const [a, b] = [first, second].map(({ fields }) => {
        const side = { ...scope, levels: [fields] };
        return findField(side, undefined, name, at) ?? failOnColumn(side, undefined, name, at);
      });
      if (paired.has(a)) scope.text.fail(at, `the column ${name} occurs twice in using`);
      paired.add(a).add(b);
      const operands = comparable([a.column, b.column], scope.context);
      predicates.push(test("=", ...operands));
      if (jointype !== "JOIN_FULL")
        return { name: a.name, folded: a.folded, column: (jointype === "JOIN_RIGHT" ? b : a).column };
      const column = newColumn(a.name, operands[0].type);
      definitions.set(column, coalesce(...operands));
      return { name: a.name, folded: a.folded, column };
    });
    const fields = [...merged, ...all.map((field) => (paired.has(field) ? { ...field, merged: true } : field))];
    return { predicates, definitions, fields };
  }
}

/** The inputs of an outer join with the subqueries of its condition, each on the left unless it needs the right. */
function withSubqueries(left: Relation, right: Relation, subqueries: readonly Subquery[]): [Relation, Relation] {
  const inputs: [Relation, Relation] = [left, right];
  for (const subquery of subqueries) {
    const used = [...outerColumnsOf(subquery.right), ...(subquery.comparison ? columnsOf(subquery.comparison) : [])];
    const side = Number(used.some((column) => outputsOf(inputs[1]).has(column)));
    inputs[side] = attach(inputs[side], [subquery]);
  }
  return inputs;
}
