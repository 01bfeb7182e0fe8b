// Scalar expressions with SQL's meaning. They hold no subqueries: the binder turns those into joins.

import type { Interval } from "../../algebras/sql/index.ts";
import type { Proximity } from "../../core/index.ts";

export type Expression = Column | Constant | DatabaseObject | Parameter | Form | Call;

/**
 * Which of SQL's types a real, a string or an instant stands for. `local time` is that of `now()`, and `instant` is
 * computed from a stored one.
 */
export interface Declared {
  readonly name: "numeric" | "char" | "date" | "timestamp" | "timestamptz" | "instant" | "local time";
  /** The digits after the point. */
  readonly scale?: number | undefined;
}

interface Typed {
  readonly type: string;
  readonly declared?: Declared | undefined;
}

/** Told apart by identity, so that moving a part of a plan never captures a name. */
export interface Column extends Typed {
  readonly kind: "column";
  readonly id: number;
  /** Only a suggestion for the attribute's name. */
  readonly name: string;
}

export interface Constant extends Typed {
  readonly kind: "constant";
  readonly value: unknown;
  /** Of a decimal literal, or a sum or product of some: the value is `digits / 10^scale`. */
  readonly exact?: Decimal | undefined;
  /** Of an interval literal. */
  readonly interval?: Interval;
}

export interface Decimal {
  readonly digits: bigint;
  readonly scale: number;
}

/** An object of an attribute type. */
export interface DatabaseObject extends Typed {
  readonly kind: "object";
  readonly name: string;
}

/** `$1` and so on, in a plan that is for any values. */
export interface Parameter extends Typed {
  readonly kind: "parameter";
  readonly position: number;
  /** It counts as a string literal until its place gives it a type. */
  readonly isOpen: boolean;
}

export type Comparison = "=" | "#" | "<" | "<=" | ">" | ">=";

/**
 * `same` is `is not distinct from`. `case` has pairs of condition and result, and then the default.
 * `in` has the subject, and then constants or parameters. `and` and `or` have any number of operands.
 */
export type FormName = Comparison | "and" | "or" | "not" | "same" | "isnull" | "istrue" | "case" | "coalesce" | "in";

/** An operation whose meaning the rules know. */
export interface Form extends Typed {
  readonly kind: "form";
  readonly name: FormName;
  readonly args: readonly Expression[];
}

/** A call of an algebra's operator or a stored function. */
export interface Call extends Typed {
  readonly kind: "call";
  readonly name: string;
  readonly args: readonly Expression[];
  /** NULL whenever an argument is. */
  readonly strict: boolean;
  readonly volatile: boolean;
  /** A stored function or a plug-in's operator, of which nothing says for which values it fails. */
  readonly foreign?: boolean;
  /** The arguments from this position on are one list, as in `p translate[1.0, 2.0]`. */
  readonly listFrom?: number | undefined;
  /** It calls a stored function or a plug-in's operator, also if a built-in one has that name. */
  readonly own?: boolean;
  /** As its operator declares it, for operands that can be searched for. */
  readonly proximity?: Proximity | undefined;
  /** Set if it gives a stream or a relation. Only an `unnest` holds such a call. */
  readonly stream?: StreamShape;
}

export interface StreamShape {
  /** Else it is of values, which count as one attribute. */
  readonly ofTuples: boolean;
  readonly attributes: readonly { readonly name: string; readonly type: string }[];
  readonly rows: number | undefined;
}

/** The type of a NULL that nothing has given a type. It is stored as an int. */
export const UNTYPED = "#null";
export const storedType = (type: string): string => (type === UNTYPED ? "int" : type);

let columnCount = 0;

export const newColumn = (name: string, type: string): Column => ({ kind: "column", id: columnCount++, name, type });
export const copyColumn = (column: Column): Column => ({ ...column, id: columnCount++ });
export const constant = (type: string, value: unknown): Constant => ({ kind: "constant", type, value });
export const nullOf = (type: string): Constant => constant(type, undefined);
export const integer = (value: number): Constant => constant("int", value);
export const stringOf = (value: string): Constant => constant("string", value);

export const TRUE = constant("bool", true);
export const FALSE = constant("bool", false);

export const form = (name: FormName, type: string, args: readonly Expression[]): Form => ({
  kind: "form",
  name,
  type,
  args,
});
export const test = (name: FormName, ...args: Expression[]): Form => form(name, "bool", args);
export const not = (operand: Expression): Form => test("not", operand);
export const isNull = (operand: Expression): Form => test("isnull", operand);
export const coalesce = (...args: Expression[]): Form => form("coalesce", args[0].type, args);
export const choice = (condition: Expression, then: Expression, otherwise: Expression): Form =>
  form("case", then.type, [condition, then, otherwise]);
export const strictCall = (name: string, type: string, ...args: Expression[]): Call => ({
  kind: "call",
  name,
  type,
  args,
  strict: true,
  volatile: false,
});

/** A call that may have a value though an argument is NULL. */
export const lenientCall = (name: string, type: string, args: readonly Expression[]): Call => ({
  ...strictCall(name, type),
  args,
  strict: false,
});

const connective = (name: "and" | "or", neutral: Constant) => (operands: readonly Expression[]) =>
  operands.length > 1 ? form(name, "bool", operands) : (operands[0] ?? neutral);
export const allOf = connective("and", TRUE);
export const anyOf = connective("or", FALSE);

export function isForm<N extends FormName>(expression: Expression, ...names: N[]): expression is Form & { name: N } {
  return expression.kind === "form" && names.includes(expression.name as N);
}

/** For each comparison, the one that holds with the operands exchanged. */
export const MIRRORED = { "=": "=", "#": "#", "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
export const NEGATED = { "=": "#", "#": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;

export const isComparison = (expression: Expression): expression is Form & { name: Comparison } =>
  expression.kind === "form" && expression.name in MIRRORED;

const operands = (name: "and" | "or") =>
  function flatten(expression: Expression): Expression[] {
    return isForm(expression, name) ? expression.args.flatMap(flatten) : [expression];
  };
export const conjunctsOf = operands("and");
export const disjunctsOf = operands("or");

export const argumentsOf = (expression: Expression): readonly Expression[] =>
  "args" in expression ? expression.args : [];

export function remembered<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

/** The list itself if no item changes. */
export function mapShared<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  const changed = items.map((item) => change(item));
  return changed.every((item, i) => item === items[i]) ? items : changed;
}

export function mapArguments(expression: Expression, change: (argument: Expression) => Expression): Expression {
  if (!("args" in expression)) return expression;
  const args = mapShared(expression.args, change);
  return args === expression.args ? expression : { ...expression, args };
}

/** Replaces, from the top, each part for which `replacement` gives one. */
export function replace(expression: Expression, replacement: (part: Expression) => Expression | undefined): Expression {
  return replacement(expression) ?? mapArguments(expression, (argument) => replace(argument, replacement));
}

export const substitute = (expression: Expression, values: ReadonlyMap<Column, Expression>): Expression =>
  replace(expression, (part) => (part.kind === "column" ? values.get(part) : undefined));

export const columnsOf: (expression: Expression) => readonly Column[] = remembered((expression) =>
  expression.kind === "column" ? [expression] : [...new Set(argumentsOf(expression).flatMap(columnsOf))],
);

export const usesOnly = (expression: Expression, columns: ReadonlySet<Column>): boolean =>
  columnsOf(expression).every((column) => columns.has(column));
export const usesAny = (expression: Expression, columns: ReadonlySet<Column>): boolean =>
  columnsOf(expression).some((column) => columns.has(column));

export const isVolatile: (expression: Expression) => boolean = remembered(
  (expression) => (expression.kind === "call" && expression.volatile) || argumentsOf(expression).some(isVolatile),
);

/** The same for every row. */
export const isFixed = (expression: Expression): boolean =>
  columnsOf(expression).length === 0 && !isVolatile(expression);

/** The number of nodes, counting a shared part as often as it occurs. */
export const sizeOf: (expression: Expression) => number = remembered((expression) =>
  argumentsOf(expression).reduce((size, argument) => size + sizeOf(argument), 1),
);

/** Equal for expressions that are sure to have the same value. */
export const keyOf: (expression: Expression) => string = remembered((expression) => {
  const unique = () => `#${columnCount++}`;
  switch (expression.kind) {
    case "column":
      return `#${expression.id}`;
    case "object":
      return `@${expression.name}`;
    case "parameter":
      return `$${expression.position}:${expression.type}:${expression.declared?.name}`;
    case "constant": {
      const { type, value } = expression;
      return typeof value === "object"
        ? unique()
        : `${type}:${value === undefined ? "" : JSON.stringify(Object.is(value, -0) ? "-0" : String(value))}`;
    }
    default:
      if (expression.kind === "call" && expression.volatile) return unique();
      return `${expression.kind} ${expression.name}(${expression.args.map(keyOf).join()})`;
  }
});

export const withoutRepeats = (expressions: readonly Expression[]): Expression[] => [
  ...new Map(expressions.map((expression) => [keyOf(expression), expression])).values(),
];

/** The items that pass the test, and the others. */
export function split<T>(items: readonly T[], passes: (item: T) => boolean): [T[], T[]] {
  const parts: [T[], T[]] = [[], []];
  for (const item of items) parts[passes(item) ? 0 : 1].push(item);
  return parts;
}
