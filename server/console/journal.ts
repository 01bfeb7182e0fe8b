import { EventEmitter, once } from "node:events";
import { UserError } from "../../core/front.ts";
import type { Catalog, EngineEvent, Message, News, ResultHead, Running } from "./protocol.ts";

const MOST_MESSAGES = 2000;
const LONGEST_WAIT_MS = 20_000;

interface Dated<T> {
  readonly cursor: number;
  readonly value: T;
}

/** What the engine has told, kept on the main thread: a page that is reloaded catches up even while a query runs. */
export class Journal {
  running: Running | undefined;
  #cursor = 1;
  #runs = 0;
  #catalog: Dated<Catalog> | undefined;
  readonly #messages: Dated<Message>[] = [];
  readonly #results = new Map<number, Dated<ResultHead>>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  /** Gives the number of the run. */
  begin(): number {
    if (this.running) throw new UserError("a command is still running", { hint: "wait for it, or cancel it" });
    this.running = { run: ++this.#runs, since: Date.now(), label: "Starting" };
    this.#changed();
    return this.#runs;
  }

  note(event: EngineEvent): void {
    const cursor = this.#cursor + 1;
    if ("message" in event) {
      if (this.#messages.push({ cursor, value: event.message }) > MOST_MESSAGES) this.#messages.shift();
    } else if ("result" in event) this.#results.set(event.result.id, { cursor, value: event.result });
    else if ("dropped" in event) this.#results.delete(event.dropped);
    else if ("catalog" in event) this.#catalog = { cursor, value: event.catalog };
    else if ("ended" in event) this.running = undefined;
    else this.running &&= { ...this.running, fraction: undefined, ...event.progress };
    this.#changed();
  }

  /** Waits for a while if there is none. */
  async news(after: number): Promise<News> {
    if (after === this.#cursor)
      await once(this.#changes, "change", { signal: AbortSignal.timeout(LONGEST_WAIT_MS) }).catch(() => {});
    const newer = <T>(all: Dated<T>[]) => all.filter(({ cursor }) => cursor > after).map(({ value }) => value);
    return {
      cursor: this.#cursor,
      running: this.running,
      runsEnded: this.#runs - (this.running ? 1 : 0),
      messages: newer(this.#messages),
      results: newer([...this.#results.values()]),
      kept: [...this.#results.keys()],
      catalog: newer(this.#catalog ? [this.#catalog] : [])[0],
    };
  }

  #changed(): void {
    this.#cursor++;
    this.#changes.emit("change");
  }
}
