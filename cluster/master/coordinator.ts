// The master's side of a cluster, on the thread that owns the sockets. The session calls it over a bridge.

import { setTimeout as sleep } from "node:timers/promises";
import type { Router } from "zeromq";
import { Cancelled } from "../../core/front.ts";
import type { Folder } from "../../psfs/folder.ts";
import { LinkPool, peerHandlers } from "../../psfs/peers.ts";
import { type CopyFault, MASTER, type Owner, type Piece, type Scope } from "../../psfs/piece.ts";
import { psfsHandlers, psfsProtocol } from "../../psfs/protocol.ts";
import { serve } from "../../psfs/rpc.ts";
import type { Network } from "../../psfs/sockets.ts";
import type { Finish } from "../protocol.ts";
import { CommandRun } from "./command-run.ts";
import type { Fleet } from "./fleet.ts";
import { History, type JobRecord } from "./history.ts";
import type { Job, JobResult } from "./job.ts";
import type { Member } from "./member.ts";
import { Membership } from "./membership.ts";
import type { JobRunner } from "./runner.ts";
import { MAX_ATTEMPTS, type ServerState } from "./scheduler.ts";

const PROGRESS_INTERVAL_MS = 100;
/** One message frees the pieces of all the commands that end within this time. */
const TIDY_DELAY_MS = 50;
/** What a server has not freed by then, it frees later. */
const LONGEST_TIDY_MS = 2000;

export interface CoordinatorOptions {
  readonly fleet: Fleet;
  readonly network: Network;
  readonly runner: JobRunner;
  /** The master's own PSFS folder. */
  readonly folder: Folder;
}

export interface ServerStatus {
  /** Unknown while it has never answered. */
  readonly id: string | undefined;
  readonly address: string;
  readonly state: ServerState;
  readonly problem: string | undefined;
  readonly pid: number | undefined;
  readonly slots: number | undefined;
  readonly outages: number;
}

export interface Overview {
  /** Empty until a command has needed them. */
  readonly servers: readonly ServerStatus[];
  readonly jobs: readonly JobRecord[];
}

export class Coordinator {
  readonly #history = new History();
  readonly #links: LinkPool;
  #membership: Membership | undefined;
  #socket: Promise<Router> | undefined;
  #command: CommandRun | undefined;
  /** The end of the latest command, which a server that was away hears of when it returns. */
  #finished: Finish | undefined;
  #tidyTimer: NodeJS.Timeout | undefined;
  #tidying: Promise<unknown> | undefined;
  /** Those of the command, by the numbers that it gave them. */
  readonly #jobs = new Map<number, { record: JobRecord; result: Promise<JobResult> }>();

  constructor(private readonly options: CoordinatorOptions) {
    this.#links = new LinkPool(options.network);
  }

  /** All but `start` and `jobs` need a command to have been started. */
  handlers() {
    const membership = () => this.#membership as Membership;
    const command = () => this.#command as CommandRun;
    return {
      ...peerHandlers(this.#links, {
        addressOf: (node) => membership().addressOnceUp(node),
        tries: MAX_ATTEMPTS,
        signal: () => this.#command?.signal,
      }),
      start: (owner: Owner, scope: Scope, algebras: readonly string[]) => this.#start(owner, scope, algebras),
      /** Like `start`, once every server is known. */
      resume: (owner: Owner, scope: Scope) => this.#begin(owner, scope, membership()),
      status: () => membership().members.map(statusOf),
      runJob: (number: number, job: Job) => this.#runJob(command(), number, job),
      awaitJob: (number: number) => this.#awaitJob(number),
      locateCarried: (pieces: readonly Piece[]) => command().locateCarried(pieces),
      locate: (piece: Piece) => command().locate(piece),
      complain: (piece: Piece, faults: readonly CopyFault[], isUnused: boolean) =>
        command().complain(piece, faults, isUnused),
      finish: (spared: string[]) => this.#finish(spared),
      finishNow: (spared: string[]) => this.#finishNow(spared),
      leaveDatabase: () => this.#leaveDatabase(),
      jobs: () => this.#history.jobs,
    };
  }

  /** For whoever watches from this thread, also while a command runs. */
  overview(): Overview {
    return { servers: this.#membership?.members.map(statusOf) ?? [], jobs: this.#history.jobs };
  }

  async close(): Promise<void> {
    await this.#leaveDatabase();
    await this.options.runner.close();
    this.#membership?.close();
    this.#links.close();
    (await this.#socket?.catch(() => undefined))?.close();
    await this.options.fleet.close();
  }

  /** The servers are started by the first command that needs them. */
  async #start(owner: Owner, scope: Scope, algebras: readonly string[]): Promise<ServerStatus[]> {
    const { fleet, network } = this.options;
    const onChange = ({ number }: Member) => this.#finished && this.#membership?.tell(number, "finish", this.#finished);
    this.#membership ??= new Membership({ fleet, network, session: scope.session, algebras, onChange });
    this.#begin(owner, scope, this.#membership);
    const [address] = this.#membership.addresses;
    if (address) this.#socket ??= this.#listen(address, this.#membership);
    await Promise.all([this.#membership.introduced(), this.#socket]);
    return this.#membership.members.map(statusOf);
  }

  #begin(owner: Owner, scope: Scope, membership: Membership): void {
    if (this.#tidyTimer && this.#finished?.owner.database !== owner.database) this.#tidy();
    this.#command = new CommandRun(owner, scope, membership);
  }

  #runJob(command: CommandRun, number: number, job: Job): Promise<JobResult | number> {
    const record = this.#history.begin(job.label);
    this.#jobs.set(number, { record, result: command.runJob(job, this.options.runner, record) });
    return this.#awaitJob(number);
  }

  /** The result of the job or, if that takes more than a moment, how many of its tasks are over. */
  #awaitJob(number: number): Promise<JobResult | number> {
    return new Promise((resolve, reject) => {
      const job = this.#jobs.get(number);
      if (!job) throw new Cancelled();
      const tell = () =>
        resolve(job.record.tasks.filter(({ state }) => state === "done" || state === "skipped").length);
      const timer = setTimeout(tell, PROGRESS_INTERVAL_MS);
      void job.result.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  async #listen(address: string, { addresses }: Membership): Promise<Router> {
    const { network, fleet } = this.options;
    const socket = await network
      .bind(address)
      .catch((error) =>
        fleet.spareAddress && error.cause?.code === "EADDRINUSE"
          ? network.bind(fleet.spareAddress)
          : Promise.reject(error),
      );
    addresses[MASTER] = socket.lastEndpoint ?? address;
    void serve(socket, psfsProtocol, psfsHandlers(this.options.folder));
    return socket;
  }

  #finish(spared: string[]): void {
    const command = this.#command;
    if (!command) return;
    command.abort();
    this.#command = undefined;
    this.#jobs.clear();
    this.#finished = { owner: command.owner, scope: command.scope, spared };
    this.#tidyTimer ??= setTimeout(() => this.#tidy(), TIDY_DELAY_MS);
  }

  async #finishNow(spared: string[]): Promise<void> {
    this.#finish(spared);
    if (this.#tidyTimer) this.#tidy();
    await Promise.race([this.#tidying, sleep(LONGEST_TIDY_MS, undefined, { ref: false })]);
  }

  /** Another master may open the database next, and must not lose its pieces to a late word of this one. */
  async #leaveDatabase(): Promise<void> {
    if (!this.#command && this.#finished?.spared?.length) {
      this.#finished = { ...this.#finished, spared: [] };
      this.#tidy();
    }
    await this.#finishNow([]);
    this.#finished = undefined;
  }

  #tidy(): void {
    const [finished, membership] = [this.#finished, this.#membership];
    clearTimeout(this.#tidyTimer);
    this.#tidyTimer = undefined;
    if (!finished || !membership) return;
    this.#tidying = Promise.all(membership.members.map(({ number }) => membership.tell(number, "finish", finished)));
  }
}

export type CoordinatorHandlers = ReturnType<Coordinator["handlers"]>;

function statusOf({ identity, link, state, problem, outages }: Member): ServerStatus {
  return {
    id: identity?.id,
    address: link.address,
    state,
    problem,
    pid: identity?.pid,
    slots: identity?.slots,
    outages,
  };
}
