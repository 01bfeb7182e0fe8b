import { type Column, type Expression, keyOf, newColumn } from "../logical/expressions.ts";
import { extend, type Relation } from "../logical/relations.ts";

/** Expressions that are wanted as columns of a relation. Equal ones share a column. */
export class Computed {
  readonly #definitions = new Map<string, readonly [Column, Expression]>();

  /** `available` are the columns that the relation has already. */
  columnFor(expression: Expression, available: ReadonlySet<Column>, name = "Value"): Column {
    if (expression.kind === "column" && available.has(expression)) return expression;
    const key = keyOf(expression);
    const definition = this.#definitions.get(key) ?? [newColumn(name, expression.type), expression];
    this.#definitions.set(key, definition);
    return definition[0];
  }

  addTo(relation: Relation): Relation {
    return extend(relation, this.#definitions.values());
  }
}
