import { ABSENT, type Column } from "./column.ts";
import { gather } from "./gather.ts";

/**
 * One attribute of a batch: row i is `source` at `rows[i]`, or at i where there are no `rows`.
 * Filters and joins only make new `rows`, and a stored column is loaded when first read,
 * so no value is copied or fetched before something needs it.
 */
export class Vector {
  #source: Column | (() => Column);
  #dense: Column | undefined;

  constructor(
    source: Column | (() => Column),
    readonly rows: Int32Array | undefined = undefined,
  ) {
    this.#source = source;
  }

  get source(): Column {
    if (typeof this.#source === "function") this.#source = this.#source();
    return this.#source;
  }

  get isLoaded(): boolean {
    return typeof this.#source !== "function";
  }

  get isAbsent(): boolean {
    return this.#source === ABSENT;
  }

  /** The values as a column in row order, gathered once. */
  get column(): Column {
    if (this.rows === undefined) return this.source;
    this.#dense ??= gather(this.source, this.rows);
    return this.#dense;
  }

  get(row: number): unknown {
    return this.source.get(this.rows === undefined ? row : this.rows[row]);
  }

  /** The same source seen through other rows of it. */
  through(rows: Int32Array): Vector {
    return new Vector(typeof this.#source === "function" ? () => this.source : this.#source, rows);
  }
}

export const ABSENT_VECTOR = new Vector(ABSENT);
