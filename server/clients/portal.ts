import type { Delivery, Parameters, Work } from "../lane/protocol.ts";
import type { Channel } from "../wire/channel.ts";
import { tagOf } from "../wire/replies.ts";
import { Output } from "./output.ts";
import type { ClientSession } from "./session.ts";

/** A command that has been started, with the rows that its client has not fetched yet. Must be closed. */
export class Running {
  readonly #output: Output;
  /** Never rejects. */
  readonly #outcome: Promise<{ command: string; rows?: number | undefined } | { error: unknown }>;
  #hasBeenFetched = false;

  constructor(
    private readonly session: ClientSession,
    private readonly channel: Channel,
    work: Work,
    { isCursor = false, upload }: { isCursor?: boolean; upload?: string } = {},
  ) {
    const output = new Output(isCursor);
    this.#output = output;
    this.#outcome = session.run(work, { receive: output.add, upload }).then(
      ({ command = "", rows }) => {
        output.end();
        return { command, rows };
      },
      (error) => {
        output.end();
        return { error };
      },
    );
  }

  static of(session: ClientSession, channel: Channel, text: string, delivery: Delivery, parameters?: Parameters) {
    return new Running(session, channel, { kind: "run", text, parameters, delivery });
  }

  /** Known once it has been fetched from. */
  get description(): Buffer | undefined {
    return this.#output.description;
  }

  /** Sends up to `most` rows, and gives their number. Returns only when the command has ended in its lane. */
  async fetch(most: number, skips = false): Promise<number> {
    this.#hasBeenFetched = true;
    const [rows] = await this.#settled(this.#output.sendRows(this.channel, most, this.session.progress, skips));
    return rows;
  }

  /** Sends up to `most` rows. Gives the command's tag, or undefined if rows are left. */
  async execute(most = Infinity): Promise<string | undefined> {
    if (most === Infinity && !this.#hasBeenFetched) {
      const [, { command, rows }] = await this.#settled(this.#output.sendAll(this.channel, this.session.progress));
      this.#hasBeenFetched = true;
      this.#output.discard();
      return tagOf(command, rows);
    }
    const sent = await this.fetch(most);
    const [, { command, rows }] = await this.#settled(undefined);
    return this.#output.isSpent ? tagOf(command, command === "SELECT" ? sent : rows) : undefined;
  }

  close(): void {
    this.#output.discard();
  }

  async #settled<T>(sending: Promise<T> | T) {
    try {
      const sent = await sending;
      const outcome = await this.#outcome;
      if ("error" in outcome) throw outcome.error;
      return [sent, outcome] as const;
    } catch (error) {
      this.session.cancel(error as Error);
      await this.#outcome;
      this.close();
      throw error;
    }
  }
}
