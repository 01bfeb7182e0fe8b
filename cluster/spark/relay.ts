import { Link } from "../../psfs/rpc.ts";
import type { Network } from "../../psfs/sockets.ts";
import { reportOfFailure } from "../master/runner.ts";
import { type ServerProtocol, serverProtocol } from "../protocol.ts";
import { type DispatchProtocol, dispatchProtocol } from "./protocol.ts";

/** Does the tasks of a Spark executor: fetches an order from the master, has a server run it, and reports back. */
export class Relay {
  readonly #master: Link<DispatchProtocol>;
  readonly #servers = new Map<string, Link<ServerProtocol>>();

  constructor(
    private readonly network: Network,
    master: string,
  ) {
    this.#master = new Link(network, master, dispatchProtocol);
  }

  /** Gives a reason if Spark should try again. */
  async attempt(job: number, task: number): Promise<string | undefined> {
    const assignment = await this.#master.request("assign", { job, task });
    if (!assignment) return undefined;
    const { address, order } = assignment;
    const server = this.#servers.get(address) ?? new Link(this.network, address, serverProtocol);
    this.#servers.set(address, server);
    const report = await server.request("run", order).catch(reportOfFailure);
    return this.#master.request("settle", { job, id: order.id, report });
  }
}
