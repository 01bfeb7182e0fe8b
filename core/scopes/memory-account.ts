import type { MemoryBudget, Reservation } from "../storage/memory.ts";

/** The engine's memory budget as one scope sees it. It knows what the scope holds, so that none is left behind. */
export class MemoryAccount {
  readonly limit: number;
  readonly cache: MemoryBudget["cache"];
  readonly #holding = new Set<Reservation>();

  constructor(/** @internal */ readonly budget: MemoryBudget) {
    this.limit = budget.limit;
    this.cache = budget.cache;
  }

  /** The bytes that the operators of all queries hold. */
  get reserved(): number {
    return this.budget.reserved;
  }

  /** A share of the budget for one operator, which should release it as soon as it is done. */
  reserve(): Reservation {
    const share = this.budget.reserve();
    return {
      grow: (bytes) => {
        this.#holding.add(share);
        return share.grow(bytes);
      },
      release: () => {
        this.#holding.delete(share);
        share.release();
      },
    };
  }

  /** @internal */
  releaseAll(): void {
    for (const share of this.#holding) share.release();
    this.#holding.clear();
  }
}
