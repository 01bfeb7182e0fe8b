import { service } from "./context.ts";

/** Warnings about things that may happen any number of times. Each is given once, when the command ends. */
export class CountedWarnings {
  readonly #counts = new Map<string, number>();

  constructor(private readonly warn: (message: string) => void) {}

  /** The user sees `message: total`, so the message says what is counted. */
  add(message: string, count = 1): void {
    if (count > 0) this.#counts.set(message, (this.#counts.get(message) ?? 0) + count);
  }

  /** Removes the counts. Whoever does a part of a command elsewhere sends them home, to be added there. */
  take(): [message: string, count: number][] {
    const counts = [...this.#counts];
    this.#counts.clear();
    return counts;
  }

  /** @internal */
  report(): void {
    for (const [message, count] of this.take()) this.warn(`${message}: ${count}`);
  }
}

export const countedWarnings = service(
  "counted warnings",
  ({ console }) => new CountedWarnings((message) => console.warn(message)),
  { scope: "query", close: (warnings) => warnings.report() },
);
