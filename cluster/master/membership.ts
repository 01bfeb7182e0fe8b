import { UserError } from "../../core/front.ts";
import { describeNode } from "../../psfs/piece.ts";
import { type RequestOf, Unreachable } from "../../psfs/rpc.ts";
import type { ServerProtocol } from "../protocol.ts";
import { Member, type MemberOptions } from "./member.ts";

/** All data servers of a session. */
export class Membership {
  readonly members: readonly Member[];
  /** Of every node, by number. */
  readonly addresses: (string | undefined)[];
  #waiters: (() => void)[] = [];

  constructor(options: MemberOptions) {
    const [master, ...servers] = options.fleet.open();
    const onChange = (member: Member) => {
      options.onChange(member);
      this.wake();
    };
    this.addresses = [master, ...servers];
    this.members = servers.map((address, i) => new Member(i + 1, address, { ...options, onChange }));
  }

  /** Resolves when a server changes its state, or on `wake`. */
  changed(): Promise<void> {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  wake(): void {
    for (const resolve of this.#waiters.splice(0)) resolve();
  }

  /** Waits until every server has answered once or been given up, and refuses to work with a misfit. */
  async introduced(): Promise<void> {
    while (this.members.some(({ state, identity }) => state === "down" && !identity)) await this.changed();
    const misfit = this.members.find(({ mismatched }) => mismatched);
    if (misfit) throw new UserError(describeProblem(misfit));
    for (const { number, identity } of this.members) {
      const twin =
        identity && this.members.find((other) => other.number < number && other.identity?.id === identity.id);
      if (twin) throw new UserError(`data servers ${twin.number} and ${number} use one directory, or copies of one`);
    }
  }

  async addressOnceUp(server: number): Promise<string> {
    const member = this.members[server - 1];
    while (member.state === "down") await this.changed();
    if (member.state === "gone") throw new Unreachable(member.problem ?? "is gone");
    return member.link.address;
  }

  /** Sends a request that only saves the server work or space, so that it may be lost. */
  async tell<N extends "cancel" | "finish">(server: number, name: N, request: RequestOf<ServerProtocol, N>) {
    const { state, link } = this.members[server - 1];
    if (state === "up") await link.request(name, request).catch(() => {});
  }

  /** Adds to a job's error what is known about the servers that are gone. */
  explain(error: Error): Error {
    const gone = this.members.filter(({ state }) => state === "gone");
    if (error instanceof UserError && gone.length > 0) error.hint ??= gone.map(describeProblem).join("; ");
    return error;
  }

  close(): void {
    for (const member of this.members) member.close();
  }
}

const describeProblem = ({ number, link, problem }: Member): string =>
  `${describeNode(number)} at ${link.address} ${problem}`;
