import { signal } from "@preact/signals";
import { type Failure, type Order, PAGE_ROWS, type Page, type TableResult } from "../../server/console/protocol.ts";
import { call, failureOf } from "../api.ts";

const MOST_PAGES = 100;

export const pageOf = (position: number): number => Math.floor(position / PAGE_ROWS);

/** A result's rows in one order, fetched as they come into view. */
export class Pages {
  /** Changes when a page arrives. */
  readonly arrivals = signal(0);
  readonly failure = signal<Failure>();
  readonly #pages = new Map<number, Page>();
  #wanted: readonly number[] = [];
  #isFetching = false;

  constructor(
    private readonly result: TableResult,
    private readonly order: Order | undefined,
  ) {
    if (!order) this.#pages.set(0, result.first);
  }

  at(position: number): { row: number; cells: Page["cells"][number] } | undefined {
    const page = this.#pages.get(pageOf(position));
    return page && { row: page.rows[position % PAGE_ROWS], cells: page.cells[position % PAGE_ROWS] };
  }

  /** One request at a time, so that the rows which a scroll bar has only passed are never asked for. */
  async want(first: number, last: number): Promise<void> {
    this.#wanted = Array.from({ length: pageOf(last) - pageOf(first) + 1 }, (_, i) => pageOf(first) + i);
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      for (let number = this.#missing(); number !== undefined; number = this.#missing()) {
        const { result, order } = this;
        this.#pages.set(number, await call("page", { result: result.id, order, start: number * PAGE_ROWS }));
        for (const old of this.#pages.keys()) if (this.#pages.size > MOST_PAGES) this.#pages.delete(old);
        this.failure.value = undefined;
        this.arrivals.value++;
      }
    } catch (error) {
      this.failure.value = failureOf(error);
    } finally {
      this.#isFetching = false;
    }
  }

  #missing(): number | undefined {
    return this.#wanted.find((number) => !this.#pages.has(number));
  }
}
