import { type Context, UserError } from "../../core/index.ts";
import {
  type Column,
  choice,
  columnsOf,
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
import { aggregateCall, callableNamed, mayAggregate } from "./calls.ts";
import { cast } from "./coercion.ts";
import { Computed } from "./computed.ts";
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

/** The operator behind the aggregate of that name, if it is one. */
export function aggregateNamed(name: string, context: Context): string | undefined {
  const operator = OPERATORS.get(name) ?? callableNamed(name, context);
  return operator && mayAggregate(operator, context) ? operator : undefined;
}

export interface AggregateUse {
  readonly name: string;
  readonly operator: string;
  /** Missing in `count(*)`. */
  readonly argument: Expression | undefined;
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

  add({ name, operator, argument, distinct, condition }: AggregateUse): Expression {
    if (!argument && !condition) return this.#column(name, "count", undefined, "int", false, 0);
    const given = argument ?? integer(1);
    const own = outputsOf(attach(this.input, this.subqueries));
    if (columnsOf(given).length > 0 && !usesAny(given, own)) {
      throw new UserError("an aggregate of only an enclosing query's columns is not supported");
    }
    const typed = name === "sum" && given.type === "bool" ? cast(given, "int", this.context) : given;
    const fold = aggregateCall(
      operator,
      condition ? choice(condition, typed, nullOf(typed.type)) : typed,
      this.context,
    );
    const input = this.#inputs.columnFor(fold.argument, own);
    const ignoresRepeats = operator === "min" || operator === "max";
    let result: Expression = this.#column(name, operator, input, fold.type, distinct && !ignoresRepeats, fold.empty);
    if (name.endsWith("_pop")) {
      const count = this.#column("count", "countdefined", input, "int", distinct, 0);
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
    argument: Column | undefined,
    type: string,
    distinct: boolean,
    empty: unknown,
  ) {
    const key = [operator, argument?.id, distinct].join();
    const aggregate = this.#aggregates.get(key) ?? {
      column: newColumn(name, type),
      operator,
      argument,
      distinct,
      empty,
    };
    this.#aggregates.set(key, aggregate);
    return aggregate.column;
  }
}
