import { dataToText, Store } from "../../../core/host.ts";
import { type Batch, type Context, Schema, type Stream, sortStream, type Table } from "../../../core/index.ts";
import { type Order, PAGE_ROWS, type Page } from "../protocol.ts";
import { cellsOf, cutTo, plotted } from "./cells.ts";

const MOST_CELL_LENGTH = 100_000;
const FETCHED_ROWS = 4096;

export function* firstRows(rows: Stream, count: number, context: Context): Stream {
  let left = count;
  for (const batch of rows) {
    context.checkCancelled();
    yield batch.slice(0, left);
    left -= batch.length;
    if (left <= 0) return;
  }
}

/** A copy of a result's rows that outlasts its command and its database. A large one lies in temporary files. */
export class KeptResult {
  readonly table: Table;
  readonly #store: Store;
  /** The rows' numbers in the order that was last asked for. */
  #sorted: (Order & { readonly rows: Int32Array }) | undefined;

  constructor(schema: Schema, rows: Stream, context: Context, folder: string) {
    this.#store = new Store(context.store.memory, folder);
    try {
      this.table = this.#store.table(schema, rows);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The rows' numbers in that order. */
  sorted(order: Order, context: Context): Int32Array {
    const { column, descending } = order;
    if (this.#sorted?.column === column && this.#sorted.descending === descending) return this.#sorted.rows;
    const { table } = this;
    const keys = (function* () {
      for (const batch of table.scan()) yield batch.pick([column]);
    })();
    const schema = new Schema([table.schema.attributes[column]]);
    const rows = new Int32Array(table.rowCount);
    let at = 0;
    for (const { ids, length } of sortStream(context, schema, keys, [{ index: 0, descending }]))
      for (let row = 0; row < length; row++) rows[at++] = (ids.get(row) as number) - 1;
    this.#sorted = { ...order, rows };
    return rows;
  }

  page(start: number, sorted: Int32Array | undefined): Page {
    const rows = this.#rowsFrom(start, 1, PAGE_ROWS, sorted);
    return { rows, cells: rows.length > 0 ? cellsOf(this.table.schema, this.#fetch(rows)) : [] };
  }

  cell(row: number, column: number): string | null {
    const batch = this.#fetch([row]);
    const value = batch.length > 0 ? batch.vectors[column].get(0) : undefined;
    const { dataType } = this.table.schema.attributes[column];
    return value === undefined ? null : cutTo(dataToText(dataType, value), MOST_CELL_LENGTH);
  }

  values(column: number, step: number, count: number, sorted: Int32Array | undefined) {
    const { dataType } = this.table.schema.attributes[column];
    const rows = this.#rowsFrom(0, step, count, sorted);
    const values: ReturnType<typeof plotted>[] = [];
    for (let at = 0; at < rows.length; at += FETCHED_ROWS) {
      const { vectors, length } = this.#fetch(rows.slice(at, at + FETCHED_ROWS));
      for (let row = 0; row < length; row++) values.push(plotted(dataType, vectors[column].get(row)));
    }
    return values;
  }

  close(): void {
    this.#store.close();
  }

  #rowsFrom(start: number, step: number, most: number, sorted: Int32Array | undefined): number[] {
    const length = Math.min(most, Math.ceil((this.table.rowCount - start) / step));
    return Array.from({ length }, (_, i) => sorted?.[start + i * step] ?? start + i * step);
  }

  #fetch(rows: readonly number[]): Batch {
    return this.table.fetch(rows.map((row) => row + 1)).batch;
  }
}
