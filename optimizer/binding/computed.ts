import { type Column, type Expression, keyOf, newColumn } from "../logical/expressions.ts";
import { extend, type Relation } from "../logical/relations.ts";
import { declare, declaredOf } from "./declared.ts";

/** Expressions that are wanted as columns of a relation. Equal ones share a column. */
export class Computed {
  readonly #definitions = new Map<string, readonly [Column, Expression]>();

  /** `available` are the columns that the relation has already. */
  columnFor(expression: Expression, available: ReadonlySet<Column>, name = "Value"): Column {
    if (expression.kind === "column" && available.has(expression)) return expression;
    const declared = declaredOf(expression);
    const key = `${keyOf(expression)} ${declared?.name} ${declared?.scale}`;
    const definition = this.#definitions.get(key) ?? [declare(newColumn(name, expression.type), declared), expression];
    this.#definitions.set(key, definition);
    return definition[0];
  }

  addTo(relation: Relation): Relation {
    return extend(relation, this.#definitions.values());
  }
}
