/** Passes items from one producer to one consumer. The producer waits until its item is taken. */
export class Handover<T> {
  #offered: { readonly item: T; taken(wanted: boolean): void } | undefined;
  #wake: (() => void) | undefined;
  #ended = false;

  /** False once the consumer wants no more. */
  async offer(item: T): Promise<boolean> {
    if (this.#ended) return false;
    return new Promise((taken) => {
      this.#offered = { item, taken };
      this.#wake?.();
    });
  }

  /** Undefined after the end. */
  async take(): Promise<T | undefined> {
    if (!this.#offered && !this.#ended) {
      await new Promise<void>((wake) => {
        this.#wake = wake;
      });
    }
    return this.#release(true);
  }

  end(): void {
    this.#ended = true;
    this.#release(false);
    this.#wake?.();
  }

  #release(wanted: boolean): T | undefined {
    const offered = this.#offered;
    this.#offered = undefined;
    offered?.taken(wanted);
    return offered?.item;
  }
}
