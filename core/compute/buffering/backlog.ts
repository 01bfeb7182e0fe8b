import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import type { SpillFile } from "../../storage/store.ts";
import type { Schema } from "../../types/schema.ts";
import { Allowance } from "./allowance.ts";
import { joined, Load } from "./load.ts";

/** Rows that are to be read several times: in memory while the budget allows, else on disk. Must be removed. */
export class Backlog {
  rowCount = 0;
  readonly #load: Load;
  #file: SpillFile | undefined;

  constructor(
    readonly context: Context,
    readonly schema: Schema,
  ) {
    this.#load = new Load(new Allowance(context), 0);
  }

  addAll(stream: Stream): void {
    for (const batch of stream) {
      this.rowCount += batch.length;
      if (this.#file) this.#file.write(batch);
      else if (!this.#load.add(batch)) this.#spill();
    }
    const load = this.#load;
    if (load.batches.length > 1 && load.rowCount <= BATCH_ROWS) load.batches = [joined(load.batches)];
  }

  /** The same batches each time. */
  *read(): Stream {
    for (const batch of this.#file?.read() ?? this.#load.batches) {
      this.context.checkCancelled();
      yield batch;
    }
  }

  /** The rows, if they are one batch in memory. */
  get single(): Batch | undefined {
    return this.#load.batches.length === 1 ? this.#load.batches[0] : undefined;
  }

  remove(): void {
    this.#file?.remove();
    this.#load.allowance.release();
  }

  #spill(): void {
    this.#file = this.context.store.spill(this.schema);
    for (const batch of this.#load.drain()) this.#file.write(batch);
    this.#load.allowance.release();
  }
}
