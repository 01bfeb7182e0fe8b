import type { Context } from "../../core/index.ts";
import type { Column } from "../logical/expressions.ts";

/** Leaves room for a number within the 48 characters of an identifier. */
const MAX_STEM = 40;
const MAX_NAME = 48;

/** Gives out names that are legal, differ from each other, and are not hidden by an object of the database. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #next = new Map<string, number>();
  readonly #ofColumns = new Map<Column, string>();

  constructor(private readonly context: Context) {}

  readonly of = (column: Column): string => {
    const name = this.#ofColumns.get(column) ?? this.attribute(column.name);
    this.#ofColumns.set(column, name);
    return name;
  };

  /** The wanted name with a capital first, and `_` for what an attribute's name cannot hold. */
  attribute(wanted: string): string {
    const plain = wanted.normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+/g, "_");
    return this.#unique(/^[a-z]/i.test(plain) ? plain[0].toUpperCase() + plain.slice(1) : `C${plain}`);
  }

  parameter(stem: string): string {
    return this.#unique(stem);
  }

  isHidden(name: string): boolean {
    return this.context.objects.typeOf(name) !== undefined;
  }

  #unique(wanted: string): string {
    const stem = wanted.slice(0, MAX_STEM);
    let name = wanted.slice(0, MAX_NAME);
    while (this.#taken.has(name) || this.isHidden(name) || this.context.registry.isReserved(name)) {
      const number = this.#next.get(stem) ?? 2;
      this.#next.set(stem, number + 1);
      name = `${stem}_${number}`;
    }
    this.#taken.add(name);
    return name;
  }
}
