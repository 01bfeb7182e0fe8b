// SQL's expressions in the executable language, whose comparisons and connectives treat undefined differently.

import { type Context, type DataType, dataToList, type NestedList } from "../../core/index.ts";
import {
  type Column,
  type Comparison,
  type Constant,
  type Expression,
  type Form,
  isComparison,
  MIRRORED,
  storedType,
} from "../logical/expressions.ts";

const THREE_VALUED = { "=": "sqleq", "#": "sqlne", "<": "sqllt", "<=": "sqlle", ">": "sqlgt", ">=": "sqlge" };
/** Their own comparisons give undefined for an undefined operand. */
const STRICTLY_COMPARED = ["instant", "text"];
/** Their own comparisons put undefined before all values. */
const TOTALLY_COMPARED = ["int", "real", "string", "bool", "duration"];
const LITERAL_TYPES = ["int", "real", "string", "text", "bool"];
const COMPONENTS = new Map([
  ["year", "year_of"],
  ["month", "month_of"],
  ["day", "day_of"],
]);

export const valueList = (type: string, value: unknown, { registry }: Context): NestedList =>
  dataToList(registry.dataType(storedType(type)) as DataType, value);

export function constantList({ type, value }: Constant, context: Context): NestedList {
  const list = valueList(type, value, context);
  return value !== undefined && LITERAL_TYPES.includes(type) ? list : [storedType(type), list];
}

/** A binary operator over many operands, in order and nested as little as possible. */
export function balanced(operator: string, operands: readonly NestedList[]): NestedList {
  if (operands.length === 1) return operands[0];
  const half = operands.length >> 1;
  return [operator, balanced(operator, operands.slice(0, half)), balanced(operator, operands.slice(half))];
}

const isKnown = (expression: Expression): boolean => expression.kind === "constant" && expression.value !== undefined;

export class ExpressionWriter {
  constructor(
    private readonly context: Context,
    private readonly columnList: (column: Column) => NestedList,
  ) {}

  /** With undefined for NULL. */
  readonly value = (expression: Expression): NestedList => {
    switch (expression.kind) {
      case "column":
        return this.columnList(expression);
      case "constant":
        return constantList(expression, this.context);
      case "object":
        return expression.name;
      case "form":
        return this.#form(expression);
      case "call": {
        const [moment, part] = expression.args;
        const component =
          expression.name === "sqlextract" && part.kind === "constant" && COMPONENTS.get(String(part.value));
        return component ? [component, this.value(moment)] : [expression.name, ...expression.args.map(this.value)];
      }
    }
  };

  /** TRUE exactly where the predicate is. It need not tell FALSE from NULL, which the plain operators cannot. */
  readonly condition = (predicate: Expression): NestedList => {
    if (predicate.kind !== "form") return this.value(predicate);
    const { name, args } = predicate;
    if (name === "and" || name === "or") return balanced(name, args.map(this.condition));
    if (name === "istrue") return this.condition(args[0]);
    if (!isComparison(predicate) || !TOTALLY_COMPARED.includes(args[0].type)) return this.value(predicate);
    const [a, b] = args;
    const plain = isKnown(a) ? this.#against(MIRRORED[predicate.name], b, a) : this.#against(predicate.name, a, b);
    return plain ?? this.value(predicate);
  };

  /** The engine can skip blocks by a plain comparison with a constant. Undefined passes only the three that look down. */
  #against(comparison: Comparison, subject: Expression, limit: Expression): NestedList | undefined {
    if (!isKnown(limit)) return undefined;
    const plain = [comparison, this.value(subject), this.value(limit)];
    if (comparison === "=" || comparison === ">" || comparison === ">=") return plain;
    const isRange = subject.kind === "column" && comparison !== "#" && subject.type !== "string";
    return isRange ? ["and", plain, ["isdefined", this.value(subject)]] : undefined;
  }

  #form({ name, args }: Form): NestedList {
    const [first] = args;
    switch (name) {
      case "and":
      case "or":
        return balanced(`sql${name}`, args.map(this.value));
      case "not":
        return first.kind === "form" && first.name === "isnull"
          ? ["isdefined", this.value(first.args[0])]
          : ["not", this.value(first)];
      case "isnull":
        return ["not", ["isdefined", this.value(first)]];
      case "istrue":
        return this.#decided(first);
      case "same":
        return ["=", ["compare", ...args.map(this.value)], 0];
      case "coalesce":
      case "in":
        return [`sql${name}`, ...args.map(this.value)];
      case "case":
        return this.#case(args);
      default:
        return [STRICTLY_COMPARED.includes(first.type) ? name : THREE_VALUED[name], ...args.map(this.value)];
    }
  }

  /** Never undefined. */
  #decided(predicate: Expression): NestedList {
    const list = this.condition(predicate);
    const [operator] = Array.isArray(list) ? list : [];
    return ["and", "or", "isdefined"].includes(operator) ? list : ["sqlcoalesce", list, false];
  }

  #case(args: readonly Expression[]): NestedList {
    let list = this.value(args[args.length - 1]);
    for (let i = args.length - 3; i >= 0; i -= 2)
      list = ["ifthenelse", this.#decided(args[i]), this.value(args[i + 1]), list];
    return list;
  }
}
