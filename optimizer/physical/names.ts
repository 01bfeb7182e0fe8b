import type { Context } from "../../core/index.ts";
import type { Column } from "../logical/expressions.ts";

/** Leaves room for a number within the 48 characters of an identifier. */
const MAX_STEM = 40;
const MAX_NAME = 48;

/** Gives out attribute names that are legal and differ from each other. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #next = new Map<string, number>();
  readonly #ofColumns = new Map<Column, string>();
  readonly #columns = new Map<string, Column>();

  constructor(private readonly context: Context) {}

  readonly of = (column: Column): string => {
    const name = this.#ofColumns.get(column) ?? this.attribute(column.name);
    this.#ofColumns.set(column, name);
    this.#columns.set(name, column);
    return name;
  };

  /** The column that was given this name. */
  readonly column = (name: string): Column => {
    const column = this.#columns.get(name);
    if (!column) throw new Error(`the attribute ${name} belongs to no column`);
    return column;
  };

  /** The wanted name with a capital first, and `_` for what an attribute's name cannot hold. */
  attribute(wanted: string): string {
    const plain = wanted.normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+/g, "_");
    const legal = /^[a-z]/i.test(plain) ? plain[0].toUpperCase() + plain.slice(1) : `C${plain}`;
    const stem = legal.slice(0, MAX_STEM);
    let name = legal.slice(0, MAX_NAME);
    while (this.#taken.has(name) || this.context.registry.isReserved(name)) {
      const number = this.#next.get(stem) ?? 2;
      this.#next.set(stem, number + 1);
      name = `${stem}_${number}`;
    }
    this.#taken.add(name);
    return name;
  }
}
