import type { Context } from "../../algebra/context.ts";
import type { Reservation } from "../../storage/memory.ts";

/** Rows count twice, so this keeps the strings of a concatenated column below their limit of 2 GiB. */
const MOST_BYTES = 3 * 2 ** 30;

/** The memory that one sort or join holds. */
export class Allowance {
  held = 0;
  readonly #reservation: Reservation;

  constructor({ memory }: Context) {
    this.#reservation = memory.reserve();
  }

  /** False means that it is time to spill. */
  take(bytes: number): boolean {
    this.held += bytes;
    return this.#reservation.grow(bytes) && this.held <= MOST_BYTES;
  }

  release(): void {
    this.held = 0;
    this.#reservation.release();
  }
}
