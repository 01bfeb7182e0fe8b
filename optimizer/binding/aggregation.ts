import { type Context, UserError } from "../../core/index.ts";
import {
  type Column,
  choice,
  columnsOf,
  type Declared,
  type Expression,
  integer,
  keyOf,
  newColumn,
  nullOf,
  replace,
  strictCall,
  test,
  usesAny,
} from "../logical/expressions.ts";
import { type Aggregate, grouping, outputsOf, type Relation } from "../logical/relations.ts";
import { aggregateCall, callableNamed, type Fold, mayAggregate } from "./calls.ts";
import { asCondition, cast } from "./coercion.ts";
import { Computed } from "./computed.ts";
import { declare, declaredOf, isExact, NUMERIC } from "./declared.ts";
import { attach, type Subquery } from "./subqueries.ts";

const OPERATORS = new Map(
  Object.entries({
    countdefined: "count",
    sqlsum: "sum",
    avg: "avg",
    min: "min bool_and every",
    max: "max bool_or",
    var: "variance var_samp var_pop stddev stddev_samp stddev_pop",
  }).flatMap(([operator, names]) => names.split(" ").map((name) => [name, operator])),
);

/** The operator behind the aggregate of that name, if there is one of that many arguments. */
export function aggregateNamed(name: string, arity: number, context: Context): string | undefined {
  const operator = OPERATORS.get(name) ?? callableNamed(name, context);
  return operator && mayAggregate(operator, arity, context) ? operator : undefined;
}

function declaredResult(operator: string, { args: [argument], type }: Fold): Declared | undefined {
  if (["min", "max", "sqlsum"].includes(operator)) return declaredOf(argument);
  return type === "real" && ["avg", "var"].includes(operator) && isExact(argument) ? NUMERIC : undefined;
}

export interface AggregateUse {
  readonly name: string;
  readonly operator: string;
  /** None in `count(*)`. */
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  readonly condition: Expression | undefined;
}

/** Collects the aggregates of one select, and builds its grouping. */
export class Aggregation {
  /** Those in keys and arguments, which are needed before grouping. */
  readonly subqueries: Subquery[] = [];
  readonly #aggregates = new Map<string, Aggregate>();
  readonly #inputs = new Computed();
  readonly #keys = new Map<string, Column>();

  constructor(
    private readonly input: Relation,
    private readonly context: Context,
  ) {}

  get isUsed(): boolean {
    return this.#aggregates.size + this.#keys.size > 0;
  }

  add({ name, operator, args, distinct, condition }: AggregateUse): Expression {
    if (args.length === 0 && !condition) return this.#column(name, "count", [], "int", false, 0);
    const given = args.length > 0 ? args : [integer(1)];
    const own = outputsOf(attach(this.input, this.subqueries));
    if (given.flatMap(columnsOf).length > 0 && !given.some((argument) => usesAny(argument, own))) {
      throw new UserError("an aggregate of only an enclosing query's columns is not supported");
    }
    const operands = given.map((argument) => {
      if (/^(bool_|every)/.test(name) && OPERATORS.has(name)) asCondition(argument, name, this.context);
      const typed = name === "sum" && argument.type === "bool" ? cast(argument, "int", this.context) : argument;
      return condition ? choice(condition, typed, nullOf(typed.type)) : typed;
    });
    const fold = aggregateCall(operator, operands, this.context);
    const inputs = fold.args.map((argument) => this.#inputs.columnFor(argument, own));
    const ignoresRepeats = operator === "min" || operator === "max";
    let result: Expression = this.#column(
      name,
      operator,
      inputs,
      fold.type,
      distinct && !ignoresRepeats,
      fold.empty,
      declaredResult(operator, fold),
    );
    if (OPERATORS.has(name) && name.endsWith("_pop")) {
      const count = this.#column("count", "countdefined", inputs, "int", distinct, 0);
      const share = strictCall("/", "real", strictCall("-", "int", count, integer(1)), count);
      result = choice(test("=", count, integer(1)), share, strictCall("*", "real", result, share));
    }
    return name.startsWith("stddev") && operator === "var" ? strictCall("sqrt", "real", result) : result;
  }

  addKey(key: Expression): void {
    this.#keys.set(keyOf(key), this.#inputs.columnFor(key, outputsOf(this.input)));
  }

  computes(expression: Expression): boolean {
    return usesAny(expression, new Set([...this.#aggregates.values()].map(({ column }) => column)));
  }

  build(): Relation {
    const input = this.#inputs.addTo(attach(this.input, this.subqueries));
    return grouping(input, [...this.#keys.values()], [...this.#aggregates.values()]);
  }

  /** The expression in terms of the keys. */
  overGroups(expression: Expression): Expression {
    return replace(expression, (part) => (part.kind === "constant" ? part : this.#keys.get(keyOf(part))));
  }

  /** One of these columns that has no single value in a group. */
  ungrouped(columns: readonly Column[]): Column | undefined {
    return columns.find((column) => outputsOf(this.input).has(column) && !this.#keys.has(keyOf(column)));
  }

  #column(
    name: string,
    operator: string,
    [argument, ...more]: readonly Column[],
    type: string,
    distinct: boolean,
    empty: unknown,
    declared?: Declared,
  ) {
    const key = [operator, distinct, argument?.id, ...more.map(({ id }) => id)].join();
    const aggregate = this.#aggregates.get(key) ?? {
      column: declare(newColumn(name, type), declared),
      operator,
      argument,
      moreArguments: more.length > 0 ? more : undefined,
      distinct,
      empty,
    };
    this.#aggregates.set(key, aggregate);
    return aggregate.column;
  }
}
