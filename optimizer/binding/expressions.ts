import type {
  A_Expr,
  BoolExpr,
  BooleanTest,
  CaseExpr,
  ColumnRef,
  FuncCall,
  Node,
  SelectStmt,
  SubLink,
} from "libpg-query";
import { attributeNames } from "../../algebras/imex/index.ts";
import { Cancelled, suggestion } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import {
  allOf,
  type Column,
  coalesce,
  type Expression,
  form,
  isNull,
  NEGATED,
  not,
  nullOf,
  test,
  UNTYPED,
} from "../logical/expressions.ts";
import { catalogCast, catalogFunction } from "../pg-catalog/functions.ts";
import { argumentsIn, describeNode, itemsIn, locationOf, namesIn, selectIn, unqualified } from "../syntax.ts";
import { type AggregateUse, aggregateNamed } from "./aggregate-calls.ts";
import type { Aggregation } from "./aggregation.ts";
import { castToArray, elementOf, forItems } from "./arrays.ts";
import { callableNamed, mostArguments, operatorCall } from "./calls.ts";
import { bindCast, castOrNull } from "./casts.ts";
import { asCondition, unify } from "./coercion.ts";
import {
  between,
  caseOf,
  compare,
  compareRows,
  comparisonNamed,
  membership,
  movingLogic,
  nullif,
  rowMembership,
} from "./comparisons.ts";
import { clockNamed } from "./date-functions.ts";
import { extreme, sqlFunctionCall, sqlFunctionNames, takesNames } from "./functions.ts";
import type { GroupingSets } from "./grouping-sets.ts";
import { bindLiteral } from "./literals.ts";
import { binaryOperation, matching, unaryOperation } from "./operators.ts";
import { bindOrder, bindWithinGroup } from "./orderings.ts";
import { isStoredFunction, isUsersOwn } from "./own-functions.ts";
import { bindParameter } from "./parameters.ts";
import { isPostgisName, postgisCall } from "./postgis.ts";
import { type Bound, failOnColumn, findField, type Scope } from "./scope.ts";
import { guarded, markedBy, type Subquery, scalarSubquery } from "./subqueries.ts";
import { givesRows } from "./table-functions.ts";
import { vectorOf } from "./vectors.ts";
import { isWindowFunction, type Windowing } from "./windowing.ts";

export type QueryBinder = (select: SelectStmt, scope: Scope) => Bound;

/** The part of a query in which an expression stands. */
export interface Clause {
  readonly name: string;
  /** Missing where aggregates are not allowed. */
  readonly aggregation?: Aggregation;
  /** Missing where window functions are not allowed. */
  readonly windowing?: Windowing | undefined;
  readonly sets?: GroupingSets | undefined;
  /** The value of the select list's item with this name, for a name that is no column. */
  alias?(name: string): Expression | undefined;
  /** Gives the column for a call that gives rows; missing where none is allowed. */
  elementOf?(call: Expression, subqueries: Subquery[]): Expression;
}

const fieldsOfRow = (node: Node): Node[] => ("RowExpr" in node ? (node.RowExpr.args ?? []) : [node]);

export class ExpressionBinder {
  /** Where columns were first named, for errors that are found later. */
  readonly places = new Map<Column, number | undefined>();

  constructor(
    private readonly scope: Scope,
    private readonly clause: Clause,
    private readonly bindQuery: QueryBinder,
    /** The joins that the bound expressions need. */
    readonly subqueries: Subquery[] = [],
  ) {}

  readonly bind = (node: Node | undefined): Expression => this.#at(node, () => this.#bind(node as Node));

  /** A function in `from`, which may give rows. */
  tableFunction(node: Node): Expression {
    return this.#at(node, () => ("FuncCall" in node ? this.#call(node.FuncCall) : this.#bind(node)));
  }

  #single(value: Expression): Expression {
    if (!givesRows(value)) return value;
    const element = this.clause.elementOf?.(value, this.subqueries);
    if (element) return element;
    throw new UserError(`a function that gives rows is not allowed in ${this.clause.name}`, {
      hint: value.name === "sqlregexmatches" ? "regexp_like tests for a match" : "call it in from",
    });
  }

  condition(node: Node | undefined, what = this.clause.name): Expression {
    return this.#at(node, () => asCondition(this.bind(node), what, this.scope.context));
  }

  /** For a part that is evaluated only where the guard is true, though its subqueries are joined to all rows. */
  #under(guard: () => Expression, bind: () => Expression): Expression {
    const first = this.subqueries.length;
    const value = bind();
    if (this.subqueries.slice(first).some(({ right, type }) => type === "inner" && right.kind === "unnest"))
      throw new UserError("a function that gives rows is not allowed in case, coalesce, and or or");
    for (let i = first; i < this.subqueries.length; i++) this.subqueries[i] = guarded(this.subqueries[i], guard);
    return value;
  }

  #at(node: Node | undefined, bind: () => Expression): Expression {
    this.scope.context.checkCancelled();
    try {
      return bind();
    } catch (error) {
      if (error instanceof UserError && !error.span && !(error instanceof Cancelled))
        this.scope.text.fail(locationOf(node), error.message, error.hint, error.code);
      throw error;
    }
  }

  #bind(node: Node): Expression {
    const { context, text } = this.scope;
    if ("ColumnRef" in node) return this.#column(node.ColumnRef);
    if ("A_Const" in node) return bindLiteral(node.A_Const);
    if ("ParamRef" in node) return bindParameter(node.ParamRef.number ?? 0, context);
    if ("A_Expr" in node) return this.#operation(node.A_Expr);
    if ("FuncCall" in node) return this.#single(this.#call(node.FuncCall));
    if ("TypeCast" in node) {
      if (node.TypeCast.typeName?.arrayBounds) return castToArray(node.TypeCast, this.bind, context);
      const [operand, { typeName = {}, location }] = [this.bind(node.TypeCast.arg), node.TypeCast];
      if (text.hasWordAt(location, "try_cast")) return castOrNull(operand, typeName, context);
      return catalogCast(operand, typeName, this.scope) ?? bindCast(operand, typeName, context);
    }
    // Strings are always compared by their characters' codes.
    if ("CollateClause" in node && /^(default|C|POSIX)$/.test(unqualified(node.CollateClause.collname).name))
      return this.bind(node.CollateClause.arg);
    if ("CaseExpr" in node) return this.#case(node.CaseExpr);
    if ("SubLink" in node) return this.#subquery(node.SubLink);
    if ("BooleanTest" in node) return this.#truthTest(node.BooleanTest);
    if ("BoolExpr" in node) return this.#connective(node.BoolExpr);
    if ("NullTest" in node) {
      const missing = isNull(unify([this.bind(node.NullTest.arg)], "is null", context)[0]);
      return node.NullTest.nulltesttype === "IS_NULL" ? missing : not(missing);
    }
    if ("GroupingFunc" in node) {
      if (!this.clause.sets) throw new UserError(`grouping is not allowed in ${this.clause.name}`);
      return this.clause.sets.call(this.#all(node.GroupingFunc.args));
    }
    if ("A_Indirection" in node) return elementOf(node.A_Indirection, this.bind, context);
    if ("A_ArrayExpr" in node) return vectorOf(this.#all(node.A_ArrayExpr.elements), context);
    if ("CoalesceExpr" in node) return this.#coalesce(node.CoalesceExpr.args);
    if ("MinMaxExpr" in node)
      return extreme(node.MinMaxExpr.op === "IS_GREATEST", this.#all(node.MinMaxExpr.args), context);
    if ("SQLValueFunction" in node) {
      const word = (node.SQLValueFunction.op ?? "").replace(/^SVFOP_|_N$/g, "").toLowerCase();
      return clockNamed(word, context) ?? catalogFunction(word, [], this.scope) ?? text.refuse(locationOf(node), word);
    }
    throw new UserError(`${describeNode(node)} is not supported`);
  }

  #all(nodes: readonly Node[] = []): Expression[] {
    return nodes.map(this.bind);
  }

  #connective({ boolop = "AND_EXPR", args = [] }: BoolExpr): Expression {
    const { context } = this.scope;
    const name = ({ AND_EXPR: "and", OR_EXPR: "or", NOT_EXPR: "not" } as const)[boolop];
    const operands: Expression[] = [];
    const leavesOpen = (operand: Expression) => not(test("istrue", name === "or" ? operand : not(operand)));
    const isOpen = () => allOf(operands.filter(({ type }) => type === "bool").map(leavesOpen));
    for (const node of args) {
      const operand = this.#under(isOpen, () => this.bind(node));
      operands.push(operand.type === "mbool" ? operand : this.#at(node, () => asCondition(operand, name, context)));
    }
    return operands.some(({ type }) => type === "mbool")
      ? movingLogic(name, operands, context)
      : form(name, "bool", operands);
  }

  #coalesce(nodes: readonly Node[] = []): Expression {
    const operands: Expression[] = [];
    for (const node of nodes)
      operands.push(
        this.#under(
          () => allOf(operands.map(isNull)),
          () => this.bind(node),
        ),
      );
    return coalesce(...unify(operands, "coalesce", this.scope.context));
  }

  #column({ fields, location }: ColumnRef): Expression {
    const { scope } = this;
    const names = namesIn(fields);
    if (names.length > 2 && !/^(public|pg_catalog|information_schema)$/.test(names.slice(0, -2).join()))
      throw new UserError("a schema name is not supported");
    const [name, table] = names.toReversed();
    if (fields?.some((field) => "A_Star" in field)) throw new UserError("* is not supported inside an expression");
    const column = findField(scope, table, name, location)?.column;
    if (column && !this.places.has(column)) this.places.set(column, location);
    const other = () =>
      this.clause.alias?.(name) ?? scope.catalog.valueNamed(name, () => scope.text.spelling(name, location));
    const byHeading = () => findField(scope, table, attributeNames([name], scope.context)[0], location)?.column;
    return (
      column ?? (table === undefined ? other() : undefined) ?? byHeading() ?? failOnColumn(scope, table, name, location)
    );
  }

  #operation({ kind, name, lexpr, rexpr }: A_Expr): Expression {
    const { context } = this.scope;
    const symbol = unqualified(name).name;
    if (!lexpr) return unaryOperation(symbol, this.bind(rexpr), context);
    const negatedIf = (negate: boolean, predicate: Expression) =>
      !negate ? predicate : predicate.type === "bool" ? not(predicate) : movingLogic("not", [predicate], context);
    const comparison = comparisonNamed(symbol);
    if ("RowExpr" in lexpr && comparison && (kind === "AEXPR_OP" || kind === "AEXPR_IN")) {
      const rowOf = (node: Node) => this.#all(fieldsOfRow(node));
      if (kind === "AEXPR_OP") return compareRows(comparison, rowOf(lexpr), rowOf(rexpr as Node), context);
      return negatedIf(comparison === "#", rowMembership(rowOf(lexpr), itemsIn(rexpr).map(rowOf), context));
    }
    const left = this.bind(lexpr);
    switch (kind) {
      case "AEXPR_OP":
      case "AEXPR_SIMILAR":
        return binaryOperation(symbol, left, this.bind(rexpr), context);
      case "AEXPR_OP_ANY":
      case "AEXPR_OP_ALL":
        return forItems(left, symbol, kind === "AEXPR_OP_ALL", rexpr as Node, this.bind, context);
      case "AEXPR_DISTINCT":
      case "AEXPR_NOT_DISTINCT":
        return negatedIf(kind === "AEXPR_DISTINCT", compare("same", left, this.bind(rexpr), context));
      case "AEXPR_NULLIF":
        return nullif(left, this.bind(rexpr), context);
      case "AEXPR_IN":
        return negatedIf(symbol === "<>", membership(left, this.#all(itemsIn(rexpr)), context));
      case "AEXPR_LIKE":
      case "AEXPR_ILIKE": {
        const call = rexpr && "FuncCall" in rexpr ? rexpr.FuncCall : undefined;
        const pattern = call && unqualified(call.funcname).name === "like_escape" ? call.args : [rexpr as Node];
        return matching(symbol, [left, ...this.#all(pattern)], context);
      }
      default: {
        const inside = between([left, ...this.#all(itemsIn(rexpr))], symbol.endsWith("SYMMETRIC"), context);
        return negatedIf(symbol.startsWith("NOT"), inside);
      }
    }
  }

  #truthTest({ arg, booltesttype = "IS_TRUE" }: BooleanTest): Expression {
    const operand = this.condition(arg, "is true, false or unknown");
    const holds = booltesttype.endsWith("UNKNOWN")
      ? isNull(operand)
      : test("istrue", booltesttype.endsWith("TRUE") ? operand : not(operand));
    return booltesttype.includes("NOT") ? not(holds) : holds;
  }

  #case({ arg, args = [], defresult }: CaseExpr): Expression {
    const { context } = this.scope;
    const subject = arg && this.bind(arg);
    const tests: Expression[] = [];
    const results: Expression[] = [];
    const holds = (each: Expression) => test("istrue", subject ? compare("=", subject, each, context) : each);
    const noneHolds = (count: number) => tests.slice(0, count).map((each) => not(holds(each)));
    for (const [i, node] of args.entries()) {
      const { expr, result } = "CaseWhen" in node ? node.CaseWhen : {};
      tests.push(
        this.#under(
          () => allOf(noneHolds(i)),
          () => (subject ? this.bind(expr) : this.condition(expr, "when")),
        ),
      );
      results.push(
        this.#under(
          () => allOf([...noneHolds(i), holds(tests[i])]),
          () => this.bind(result),
        ),
      );
    }
    const otherwise = () => (defresult ? this.bind(defresult) : nullOf(UNTYPED));
    return caseOf(subject, tests, [...results, this.#under(() => allOf(noneHolds(args.length)), otherwise)], context);
  }

  #call(call: FuncCall): Expression {
    const { context, text } = this.scope;
    const given = unqualified(call.funcname).name;
    const name = given.toLowerCase();
    if (call.func_variadic) throw new UserError("variadic is not supported");
    if (call.over) return this.#window(call, name);
    if (call.agg_within_group) return this.#aggregate(call, name, name);
    const callable = callableNamed(given, context, () => text.spelling(given, call.location));
    const own = callable !== undefined && isUsersOwn(callable, context) ? callable : undefined;
    if (!own && isWindowFunction(name))
      throw new UserError(`${name} needs a window`, { hint: `write ${name}(...) over (order by ...)` });
    if (!callable && /^(array_agg|list)$/.test(name))
      throw new UserError(`${name} is not supported`, { hint: "there is string_agg" });
    const isStored = own !== undefined && isStoredFunction(own, context);
    const aggregate = isStored ? undefined : aggregateNamed(name, call.args?.length ?? 1, context);
    if (aggregate) return this.#aggregate(call, name, aggregate);
    if (call.agg_star || call.agg_distinct || call.agg_filter || call.agg_order)
      throw new UserError(`there is no aggregate ${name}`);
    const { positional, named } = argumentsIn(call, takesNames(name));
    const args = this.#all(positional);
    if (own && (isStored || !context.registry.operators(own)[0].pulls)) return operatorCall(own, args, context, true);
    const known = sqlFunctionCall(name, args, context, new Map(named.map(([key, node]) => [key, this.bind(node)])));
    if (known) return known;
    const ofPostgis = isPostgisName(name) && postgisCall(name, args, context);
    if (ofPostgis) return ofPostgis;
    const arity = mostArguments(aggregateNamed(name, 1, context) ?? "", context);
    if (arity && !context.registry.operators(name).some(({ madeBy }) => madeBy === "overloaded")) {
      throw new UserError(`${name} takes ${arity === 1 ? "one argument" : `${arity} arguments`}`);
    }
    if (callable) return operatorCall(callable, args, context, isStoredFunction(callable, context));
    const aboutCatalog = catalogFunction(name, args, this.scope);
    if (aboutCatalog) return aboutCatalog;
    const hint = suggestion(name, [...sqlFunctionNames(), ...context.registry.operatorNames()]);
    throw new UserError(`there is no function ${text.spelling(given, call.location)}`, { hint });
  }

  #aggregate(call: FuncCall, name: string, operator: string): Expression {
    const { aggregation } = this.clause;
    if (!aggregation) throw new UserError(`an aggregate is not allowed in ${this.clause.name}`);
    const inner = new ExpressionBinder(this.scope, { name: "an aggregate" }, this.bindQuery, aggregation.subqueries);
    const use = inner.#aggregateUse(call, name, operator);
    const order = bindOrder(call.agg_order, inner.bind);
    return call.agg_within_group
      ? bindWithinGroup({ ...use, order }, this.scope.context, (each) => aggregation.add(each))
      : aggregation.add(use, order);
  }

  #window(call: FuncCall, name: string): Expression {
    const { windowing, elementOf: _, ...clause } = this.clause;
    if (!windowing) throw new UserError(`a window function is not allowed in ${clause.name}`);
    const inner = new ExpressionBinder(
      this.scope,
      { ...clause, name: "a window function" },
      this.bindQuery,
      windowing.subqueries,
    );
    if (isWindowFunction(name)) return windowing.add(call, name, undefined, inner.bind);
    const operator = aggregateNamed(name, call.args?.length ?? 1, this.scope.context);
    if (!operator) throw new UserError(`there is no window function or aggregate ${name} with these arguments`);
    return windowing.add(call, name, inner.#aggregateUse(call, name, operator), inner.bind);
  }

  #aggregateUse(call: FuncCall, name: string, operator: string): AggregateUse {
    const { args, agg_star, agg_distinct = false, agg_filter, agg_within_group } = call;
    if (!args && !agg_within_group && !(agg_star && name === "count"))
      throw new UserError(`${name} takes one argument`);
    const condition = agg_filter && this.condition(agg_filter, "filter");
    return { name, operator, args: this.#all(args), condition, distinct: agg_distinct };
  }

  #subquery({ subLinkType, subselect, testexpr, operName }: SubLink): Expression {
    const joined = ({ subquery, value }: { subquery: Subquery; value: Expression }): Expression => {
      this.subqueries.push(subquery);
      return value;
    };
    if (subLinkType === "ARRAY_SUBLINK") throw new UserError("an array is not supported");
    const query = this.bindQuery(selectIn(subselect) as SelectStmt, this.scope);
    if (subLinkType === "EXISTS_SUBLINK") return joined(markedBy(query.relation));
    if (!testexpr) return joined(scalarSubquery(query));

    const symbol = operName ? unqualified(operName).name : "=";
    const comparison = comparisonNamed(symbol);
    if (!comparison) throw new UserError(`${symbol} with any or all is not supported`);
    const isAll = subLinkType === "ALL_SUBLINK";
    const columns = query.fields.map(({ column }) => column);
    const holds = compareRows(
      isAll ? NEGATED[comparison] : comparison,
      this.#all(fieldsOfRow(testexpr)),
      columns,
      this.scope.context,
    );
    const mark = joined(markedBy(query.relation, holds));
    return isAll ? not(mark) : mark;
  }
}
