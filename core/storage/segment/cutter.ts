import { BATCH_ROWS, type Batch } from "../../columns/batch.ts";
import { compact, concatBatches } from "../../columns/concat.ts";
import { rowRange } from "../../columns/gather.ts";

/** A block is loaded whole, so one of large values has fewer rows. */
const BLOCK_BYTES = 3 << 20;
/** Below this a block is worth filling up, even though that copies it. */
const FULL_ENOUGH = 0.75;

/** Turns batches of any size into compact blocks of about BATCH_ROWS rows. */
export class BlockCutter {
  #pending: Batch[] = [];
  #rows = 0;
  #bytes = 0;

  constructor(private readonly emit: (block: Batch, bytes: number) => void) {}

  get pendingBytes(): number {
    return this.#bytes;
  }

  add(rows: Batch): void {
    for (let start = 0; start < rows.length; ) {
      // The last part of a batch is not cut off if it is small: blocks may be a little longer than BATCH_ROWS.
      const room = BATCH_ROWS - this.#rows;
      const end = rows.length - start <= room + BATCH_ROWS / 4 ? rows.length : start + room;
      this.#addPart(compact(rows.slice(start, end)));
      start = end;
    }
  }

  flush(): void {
    const pending = this.#pending;
    const bytes = this.#bytes;
    this.#pending = [];
    this.#rows = 0;
    this.#bytes = 0;
    if (pending.length > 0) this.emit(pending.length === 1 ? pending[0] : concatBatches(pending), bytes);
  }

  #addPart(part: Batch): void {
    const bytes = part.byteLength;
    if (bytes > BLOCK_BYTES * 1.5 && part.length > 1) {
      const half = part.length >> 1;
      const first = concatBatches([part.select(rowRange(0, half))]);
      const second = concatBatches([part.select(rowRange(half, part.length))]);
      // Rows that share one large value would only repeat it in every block.
      if (first.byteLength + second.byteLength < bytes * 1.5) {
        this.#addPart(first);
        this.#addPart(second);
        return;
      }
    }
    this.#pending.push(part);
    this.#rows += part.length;
    this.#bytes += bytes;
    if (this.#rows >= BATCH_ROWS * FULL_ENOUGH || this.#bytes >= BLOCK_BYTES * FULL_ENOUGH) this.flush();
  }
}
