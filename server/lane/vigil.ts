import { availableParallelism } from "node:os";

const VIGIL_MS = 0.5;
/** A lone client's commands may be this far apart while the lane still sleeps between them. */
const BRISK_MS = 2;

/**
 * Keeps a lane awake for a moment while one client sends command after command. Waking a sleeping core costs more than a
 * lookup by key does. With several clients, the core is needed for other work.
 */
export class Vigil {
  readonly #hasSpareCore = availableParallelism() > 1;
  #client: number | undefined;
  #briskCommands = 0;
  #answeredAt = 0;
  #turn: NodeJS.Immediate | undefined;

  heardFrom(client: number): void {
    clearImmediate(this.#turn);
    const isBrisk = client === this.#client && performance.now() - this.#answeredAt < BRISK_MS;
    [this.#client, this.#briskCommands] = [client, isBrisk ? this.#briskCommands + 1 : 0];
  }

  answered(): void {
    this.#answeredAt = performance.now();
    if (this.#hasSpareCore && this.#briskCommands > 3) this.#watch();
  }

  /** The event loop does not sleep while an immediate waits. */
  readonly #watch = (): void => {
    if (performance.now() - this.#answeredAt < VIGIL_MS) this.#turn = setImmediate(this.#watch);
  };
}
