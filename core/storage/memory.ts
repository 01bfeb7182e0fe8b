/** The memory that the sorts, joins, groupings and caches of one process share. */
export class MemoryBudget {
  #used = 0;

  constructor(readonly limit: number) {}

  /** A share of the budget for one operator, which must release it when done. */
  reserve(): Reservation {
    let held = 0;
    return {
      grow: (bytes) => {
        held += bytes;
        this.#used += bytes;
        return this.#used <= this.limit;
      },
      release: () => {
        this.#used -= held;
        held = 0;
      },
    };
  }
}

export interface Reservation {
  /** Counts bytes that the operator now holds. False means that it should spill and release. */
  grow(bytes: number): boolean;
  /** Gives everything back; the reservation can then grow again. */
  release(): void;
}
