/** Rights that one holder at a time has, by name. Those who wait get them in the order in which they came. */
export class Turns<Holder> {
  readonly #queues = new Map<string, Map<Holder, (() => void) | undefined>>();

  holderOf(name: string): Holder | undefined {
    return this.#queues.get(name)?.keys().next().value;
  }

  /** Gives whether `who` has it now. If not and there is a `granted`, it waits in line until that is called. */
  take(name: string, who: Holder, granted?: () => void): boolean {
    const queue = this.#queues.get(name) ?? new Map();
    this.#queues.set(name, queue);
    if (queue.size === 0 || granted) queue.set(who, granted);
    return this.holderOf(name) === who;
  }

  /** Gives it up, or stops waiting. */
  leave(name: string, who: Holder): void {
    const queue = this.#queues.get(name);
    const hadIt = this.holderOf(name) === who;
    queue?.delete(who);
    if (queue?.size === 0) this.#queues.delete(name);
    else if (hadIt) queue?.values().next().value?.();
  }
}
