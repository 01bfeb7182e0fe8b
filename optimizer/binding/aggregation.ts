import { type Context, UserError } from "../../core/index.ts";
import { type Column, columnsOf, type Expression, keyOf, newColumn, replace, usesAny } from "../logical/expressions.ts";
import { type Aggregate, grouping, outputsOf, type Relation, type SortKey } from "../logical/relations.ts";
import { type AggregateUse, bindAggregate, type Folding } from "./aggregate-calls.ts";
import { Computed } from "./computed.ts";
import { declare } from "./declared.ts";
import type { Ordering } from "./orderings.ts";
import { attach, type Subquery } from "./subqueries.ts";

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

  add(use: AggregateUse, order: readonly Ordering[] = []): Expression {
    const { args, distinct } = use;
    const own = outputsOf(attach(this.input, this.subqueries));
    if (args.flatMap(columnsOf).length > 0 && !args.some((argument) => usesAny(argument, own))) {
      throw new UserError("an aggregate of only an enclosing query's columns is not supported");
    }
    const positions = order.map(({ value }) => args.findIndex((argument) => keyOf(argument) === keyOf(value)));
    if (distinct && positions.includes(-1))
      throw new UserError("with distinct, what an aggregate is ordered by must be among its arguments");
    return bindAggregate(use, this.context, (fold) => {
      const inputs = fold.args.map((argument) => this.#inputs.columnFor(argument, own));
      const keys = (fold.anyOrder ? [] : order).flatMap(({ value, ...direction }, i) => {
        const column = distinct ? inputs[positions[i]] : this.#inputs.columnFor(value, own);
        return column ? { ...direction, column } : [];
      });
      return this.#column(fold, inputs, keys);
    });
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

  #column(fold: Folding, inputs: readonly Column[], order: readonly SortKey[]): Column {
    const { name, operator, constants, distinct, empty } = fold;
    const [argument, ...more] = inputs;
    const directions = order.map(({ column, descending, nullsFirst }) => [column.id, descending, nullsFirst]);
    const key = [operator, distinct, ...[...inputs, ...constants].map(keyOf), ...directions].join();
    const aggregate = this.#aggregates.get(key) ?? {
      column: declare(newColumn(name, fold.type), fold.declared),
      operator,
      argument,
      moreArguments: more.length > 0 ? more : undefined,
      constants: constants.length > 0 ? constants : undefined,
      order: order.length > 0 ? order : undefined,
      distinct,
      empty,
    };
    this.#aggregates.set(key, aggregate);
    return aggregate.column;
  }
}
