import type { A_Expr, BooleanTest, CaseExpr, ColumnRef, FuncCall, Node, SelectStmt, SubLink } from "libpg-query";
import { suggestion } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import {
  allOf,
  anyOf,
  type Column,
  type Comparison,
  choice,
  coalesce,
  type Expression,
  form,
  isNull,
  NEGATED,
  not,
  nullOf,
  split,
  test,
  UNTYPED,
} from "../logical/expressions.ts";
import { simplify } from "../logical/simplify.ts";
import { describeNode, itemsIn, locationOf, namesIn, selectIn } from "../syntax.ts";
import { type Aggregation, aggregateNamed } from "./aggregation.ts";
import { callableNamed, operatorCall } from "./calls.ts";
import { bindCast } from "./casts.ts";
import { asCondition, comparable, unify } from "./coercion.ts";
import { extreme, sqlFunctionCall, sqlFunctionNames } from "./functions.ts";
import { bindLiteral } from "./literals.ts";
import { binaryOperation, compare, comparisonNamed, unaryOperation } from "./operators.ts";
import { type Bound, failOnColumn, findField, type Scope } from "./scope.ts";
import { markedBy, type Subquery, scalarSubquery } from "./subqueries.ts";

export type QueryBinder = (select: SelectStmt, scope: Scope) => Bound;

/** The part of a query in which an expression stands. */
export interface Clause {
  readonly name: string;
  /** Missing where aggregates are not allowed. */
  readonly aggregation?: Aggregation;
  /** The value of the select list's item with this name, for a name that is no column. */
  alias?(name: string): Expression | undefined;
}

const CLOCKS: Record<string, string> = {
  SVFOP_CURRENT_DATE: "today",
  SVFOP_CURRENT_TIMESTAMP: "now",
  SVFOP_LOCALTIMESTAMP: "now",
};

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

  condition(node: Node | undefined, what = this.clause.name): Expression {
    return this.#at(node, () => asCondition(this.bind(node), what, this.scope.context));
  }

  #at(node: Node | undefined, bind: () => Expression): Expression {
    try {
      return bind();
    } catch (error) {
      if (error instanceof UserError && !error.span) this.scope.text.fail(locationOf(node), error.message, error.hint);
      throw error;
    }
  }

  #bind(node: Node): Expression {
    const { context } = this.scope;
    if ("ColumnRef" in node) return this.#column(node.ColumnRef);
    if ("A_Const" in node) return bindLiteral(node.A_Const);
    if ("A_Expr" in node) return this.#operation(node.A_Expr);
    if ("FuncCall" in node) return this.#call(node.FuncCall);
    if ("TypeCast" in node) return bindCast(this.bind(node.TypeCast.arg), node.TypeCast.typeName ?? {}, context);
    if ("CaseExpr" in node) return this.#case(node.CaseExpr);
    if ("SubLink" in node) return this.#subquery(node.SubLink);
    if ("BooleanTest" in node) return this.#truthTest(node.BooleanTest);
    if ("BoolExpr" in node) {
      const name = ({ AND_EXPR: "and", OR_EXPR: "or", NOT_EXPR: "not" } as const)[node.BoolExpr.boolop ?? "AND_EXPR"];
      return form(
        name,
        "bool",
        (node.BoolExpr.args ?? []).map((operand) => this.condition(operand, name)),
      );
    }
    if ("NullTest" in node) {
      const missing = isNull(unify([this.bind(node.NullTest.arg)], "is null", context)[0]);
      return node.NullTest.nulltesttype === "IS_NULL" ? missing : not(missing);
    }
    if ("CoalesceExpr" in node) return coalesce(...unify(this.#all(node.CoalesceExpr.args), "coalesce", context));
    if ("MinMaxExpr" in node)
      return extreme(node.MinMaxExpr.op === "IS_GREATEST", this.#all(node.MinMaxExpr.args), context);
    if ("SQLValueFunction" in node) {
      const { op = "" } = node.SQLValueFunction;
      if (CLOCKS[op]) return this.#clock(CLOCKS[op]);
      throw new UserError(`${op.replace(/^SVFOP_|_N$/g, "").toLowerCase()} is not supported`);
    }
    throw new UserError(`${describeNode(node)} is not supported`);
  }

  #all(nodes: readonly Node[] = []): Expression[] {
    return nodes.map(this.bind);
  }

  /** Read once for the whole query. */
  #clock(name: string): Expression {
    const { context } = this.scope;
    return simplify({ kind: "call", name, type: "instant", args: [], strict: true, volatile: false }, context);
  }

  #column({ fields, location }: ColumnRef): Expression {
    const { scope } = this;
    const names = namesIn(fields);
    if (names.length > 2) throw new UserError("a schema name is not supported");
    const [name, table] = names.toReversed();
    if (fields?.some((field) => "A_Star" in field)) throw new UserError("* is not supported inside an expression");
    const column = findField(scope, table, name, location)?.column;
    if (column && !this.places.has(column)) this.places.set(column, location);
    const other = () =>
      this.clause.alias?.(name) ?? scope.catalog.valueNamed(name, () => scope.text.spelling(name, location));
    return column ?? (table === undefined ? other() : undefined) ?? failOnColumn(scope, table, name, location);
  }

  #operation({ kind, name, lexpr, rexpr }: A_Expr): Expression {
    const { context } = this.scope;
    const symbol = namesIn(name).at(-1) as string;
    if (!lexpr) return unaryOperation(symbol, this.bind(rexpr), context);
    const negatedIf = (negate: boolean, predicate: Expression) => (negate ? not(predicate) : predicate);
    const comparison = comparisonNamed(symbol);
    if ("RowExpr" in lexpr && comparison && (kind === "AEXPR_OP" || kind === "AEXPR_IN")) {
      const row = this.#all(fieldsOfRow(lexpr));
      const matches = (how: Comparison, other: Node) => this.#compareRows(how, row, this.#all(fieldsOfRow(other)));
      if (kind === "AEXPR_OP") return matches(comparison, rexpr as Node);
      return negatedIf(comparison === "#", anyOf(itemsIn(rexpr).map((item) => matches("=", item))));
    }
    if (kind === "AEXPR_SIMILAR") throw new UserError("similar to is not supported");
    if (kind === "AEXPR_OP_ANY" || kind === "AEXPR_OP_ALL")
      throw new UserError("any or all of an array is not supported");
    const left = this.bind(lexpr);
    switch (kind) {
      case "AEXPR_OP":
        return binaryOperation(symbol, left, this.bind(rexpr), context);
      case "AEXPR_DISTINCT":
      case "AEXPR_NOT_DISTINCT":
        return negatedIf(kind === "AEXPR_DISTINCT", compare("same", left, this.bind(rexpr), context));
      case "AEXPR_NULLIF":
        return choice(compare("=", left, this.bind(rexpr), context), nullOf(left.type), left);
      case "AEXPR_IN":
        return negatedIf(symbol === "<>", this.#membership(left, this.#all(itemsIn(rexpr))));
      case "AEXPR_LIKE":
      case "AEXPR_ILIKE":
        return negatedIf(symbol.startsWith("!"), this.#like(left, rexpr as Node, kind === "AEXPR_ILIKE"));
      default: {
        const [low, high] = this.#all(itemsIn(rexpr));
        const between = (a: Expression, b: Expression) =>
          allOf([compare(">=", left, a, context), compare("<=", left, b, context)]);
        const inside = symbol.endsWith("SYMMETRIC")
          ? anyOf([between(low, high), between(high, low)])
          : between(low, high);
        return negatedIf(symbol.startsWith("NOT"), inside);
      }
    }
  }

  /** Rows are ordered like words in a dictionary. */
  #compareRows(how: Comparison, left: readonly Expression[], right: readonly Expression[]): Expression {
    if (left.length !== right.length) throw new UserError(`cannot compare ${left.length} values with ${right.length}`);
    const at = (i: number, name: Comparison) => compare(name, left[i], right[i], this.scope.context);
    if (how === "=" || how === "#") return (how === "=" ? allOf : anyOf)(left.map((_, i) => at(i, how)));
    const from = (i: number): Expression =>
      i === left.length - 1 ? at(i, how) : anyOf([at(i, how[0] as Comparison), allOf([at(i, "="), from(i + 1)])]);
    return from(0);
  }

  #membership(given: Expression, list: readonly Expression[]): Expression {
    const { context } = this.scope;
    const [subject, ...members] = comparable([given, ...list], context);
    const [constants, others] = split(
      members.map((member) => simplify(member, context)),
      ({ kind }) => kind === "constant",
    );
    const listed = constants.length > 0 ? [form("in", "bool", [subject, ...constants])] : [];
    return anyOf([...listed, ...others.map((other) => test("=", subject, other))]);
  }

  #like(value: Expression, pattern: Node, ignoreCase: boolean): Expression {
    const { context } = this.scope;
    const escaped = "FuncCall" in pattern && namesIn(pattern.FuncCall.funcname).at(-1) === "like_escape";
    const operands = [value, ...this.#all(escaped ? pattern.FuncCall.args : [pattern])];
    const wrong = operands.find(({ type }) => ![UNTYPED, "string", "text"].includes(type));
    if (wrong) throw new UserError(`like does not apply to ${wrong.type}`);
    const lower = (operand: Expression) => (ignoreCase ? operatorCall("sqllower", [operand], context) : operand);
    return operatorCall("sqllike", operands.map(lower), context);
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
    const branches = args.map((node) => ("CaseWhen" in node ? node.CaseWhen : {}));
    const conditions = branches.map(({ expr }) =>
      subject ? compare("=", subject, this.bind(expr), context) : this.condition(expr, "when"),
    );
    const given = [
      ...branches.map(({ result }) => this.bind(result)),
      defresult ? this.bind(defresult) : nullOf(UNTYPED),
    ];
    const results = unify(given, "case", context);
    const operands = results.flatMap((result, i) => (i < conditions.length ? [conditions[i], result] : [result]));
    return form("case", results[0].type, operands);
  }

  #call(call: FuncCall): Expression {
    const { context, text } = this.scope;
    const name = namesIn(call.funcname).at(-1) as string;
    if (call.over) throw new UserError("a window function is not supported");
    if (call.agg_order) throw new UserError("an ordered aggregate is not supported");
    const aggregate = aggregateNamed(name, call.args?.length ?? 1, context);
    if (aggregate) return this.#aggregate(call, name, aggregate);
    if (name === "count") throw new UserError("count takes one argument");
    if (call.agg_star || call.agg_distinct || call.agg_filter) throw new UserError(`there is no aggregate ${name}`);
    const args = this.#all(call.args);
    if (name === "now" && args.length === 0) return this.#clock(name);
    const known = sqlFunctionCall(name, args, context);
    if (known) return known;
    const operator = callableNamed(name, context);
    if (operator) return operatorCall(operator, args, context);
    const hint = suggestion(name, [...sqlFunctionNames(), ...context.registry.operatorNames()]);
    throw new UserError(`there is no function ${text.spelling(name, call.location)}`, { hint });
  }

  #aggregate({ args, agg_star, agg_distinct, agg_filter }: FuncCall, name: string, operator: string): Expression {
    const { aggregation } = this.clause;
    if (!aggregation) throw new UserError(`an aggregate is not allowed in ${this.clause.name}`);
    if (!args && !(agg_star && name === "count")) throw new UserError(`${name} takes one argument`);
    const inner = new ExpressionBinder(this.scope, { name: "an aggregate" }, this.bindQuery, aggregation.subqueries);
    const operands = args?.map((argument) => inner.bind(argument)) ?? [];
    const condition = agg_filter && inner.condition(agg_filter, "filter");
    return aggregation.add({ name, operator, args: operands, condition, distinct: agg_distinct ?? false });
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

    const symbol = namesIn(operName).at(-1) ?? "=";
    const comparison = comparisonNamed(symbol);
    if (!comparison) throw new UserError(`${symbol} with any or all is not supported`);
    const isAll = subLinkType === "ALL_SUBLINK";
    const columns = query.fields.map(({ column }) => column);
    const holds = this.#compareRows(
      isAll ? NEGATED[comparison] : comparison,
      this.#all(fieldsOfRow(testexpr)),
      columns,
    );
    const mark = joined(markedBy(query.relation, holds));
    return isAll ? not(mark) : mark;
  }
}
