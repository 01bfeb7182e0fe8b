import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/front.ts";
import { Link, Unreachable } from "../../psfs/rpc.ts";
import type { Network } from "../../psfs/sockets.ts";
import { algebraDifferences } from "../algebra-labels.ts";
import { type Identity, RELEASE, type ServerProtocol, serverProtocol } from "../protocol.ts";
import type { Fleet } from "./fleet.ts";
import type { ServerState } from "./scheduler.ts";

const STARTS_UNTIL_GONE = 3;
const PAUSE_WHILE_GONE_MS = 500;

export interface MemberOptions {
  readonly network: Network;
  readonly fleet: Fleet;
  readonly session: string;
  readonly algebras: readonly string[];
  onChange(member: Member): void;
}

/** The master's view of one data server. Keeps in touch with it, and has it restarted if the fleet can. */
export class Member {
  readonly link: Link<ServerProtocol>;
  state: ServerState = "down";
  /** From the latest handshake. */
  identity: Identity | undefined;
  /** Why it is not up. */
  problem: string | undefined;
  /** It answers, but is of no use to this master. */
  mismatched = false;
  outages = 0;
  readonly #closing = new AbortController();

  constructor(
    readonly number: number,
    address: string,
    private readonly options: MemberOptions,
  ) {
    this.link = new Link(options.network, address, serverProtocol);
    void this.#keepInTouch();
  }

  close(): void {
    this.#closing.abort();
    this.link.reset();
  }

  async #keepInTouch(): Promise<void> {
    const { signal } = this.#closing;
    const tries = this.options.fleet.restart ? STARTS_UNTIL_GONE : 1;
    for (let failures = 0; !signal.aborted; ) {
      try {
        await this.options.fleet.restart?.(this.number);
        signal.throwIfAborted();
        await this.#shakeHands();
        failures = 0;
        await this.#serveUntilLost();
      } catch (error) {
        this.#become(++failures < tries ? "down" : "gone", messageOf(error));
        if (this.state === "gone") await sleep(PAUSE_WHILE_GONE_MS, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #shakeHands(): Promise<void> {
    try {
      const identity = await this.link.request("hello", { session: this.options.session });
      const mismatch = mismatchOf(identity, this.options.algebras);
      if (mismatch) throw new Error(mismatch);
      // Whatever was placed there is on the old server, so the new one cannot stand in for it.
      if (this.identity && this.identity.id !== identity.id) throw new Error("has been replaced by another server");
      this.identity = identity;
      this.mismatched = false;
    } catch (error) {
      this.mismatched = !(error instanceof Unreachable);
      throw error;
    }
  }

  #serveUntilLost(): Promise<void> {
    return new Promise((resolve) => {
      this.link.watch((error) => {
        this.outages++;
        this.#become("down", error.message);
        resolve();
      });
      this.#become("up", undefined);
    });
  }

  #become(state: ServerState, problem: string | undefined): void {
    this.state = state;
    this.problem = problem;
    this.options.onChange(this);
  }
}

/** Why a server is of no use to a master that has these algebras. */
export function mismatchOf({ release, algebras: theirs }: Identity, ours: readonly string[]): string | undefined {
  if (release !== RELEASE) return `runs Terzo ${release}, not ${RELEASE}`;
  return algebraDifferences(theirs, ours);
}
