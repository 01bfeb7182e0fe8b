import { availableParallelism } from "node:os";
import { EngineThread } from "../../api/engine-thread.ts";
import type { EngineOptions } from "../../api/options.ts";
import { defaultMemory, messageOf, serveBridge } from "../../core/front.ts";
import type { ServerFacts } from "../../optimizer/pg-catalog/facts.ts";
import type { Users } from "../access/users.ts";
import { ClientSession, type Commons } from "../clients/session.ts";
import { type Limits, Settings } from "../clients/settings.ts";
import type { HubKeeper } from "../lane/hub-keeper.ts";
import type { MainCalls } from "../lane/protocol.ts";
import { DataServers } from "./data-servers.ts";
import type { LaneThread } from "./lane-thread.ts";
import { Lanes } from "./lanes.ts";
import { makeSpool } from "./spool.ts";
import { Turns } from "./turns.ts";

/** Made when a server starts, so that there is always one to connect to. */
export const DEFAULT_DATABASE = "TERZO";

const MS_BEFORE_SWEEP = 1000;

const mostLanesFor = (threads: number): number => Math.min(Math.max(threads + 4, 8), 64);

export interface EnginesSetup {
  readonly options: EngineOptions;
  readonly address: string;
  readonly files: string | undefined;
  readonly limits: Limits;
  readonly users: Pick<Users, "all">;
  warn(message: string): void;
}

/** All that runs the commands of a server's sessions: the hub, the lanes, and the way to the data servers. */
export class Engines implements Commons {
  readonly sessions = new Map<number, ClientSession>();
  readonly turns = new Turns<ClientSession>();
  readonly claims = new Map<string, ClientSession>();
  readonly lanes: Lanes;
  readonly limits: Limits;
  readonly files: string | undefined;
  readonly warn: (message: string) => void;
  /** Rejects if the hub ends, without which nothing works. */
  readonly failure: Promise<never>;
  readonly #hub: EngineThread<HubKeeper>;
  readonly #threads: number;
  readonly #servers: DataServers;
  readonly #sweeps = new Map<string, NodeJS.Timeout>();
  #sweeping: Promise<unknown> = Promise.resolve();
  #spool: ReturnType<typeof makeSpool> | undefined;
  #isClosing = false;

  constructor(private readonly setup: EnginesSetup) {
    const { options, limits, files, warn } = setup;
    [this.limits, this.files, this.warn] = [limits, files, warn];
    this.#threads = options.threads ?? availableParallelism();
    this.#servers = new DataServers();
    this.#hub = new EngineThread<HubKeeper>(new URL("hub.js", import.meta.url), options.memory, []);
    this.failure = this.#hub.call("outlive", []);
    this.failure.catch(() => {});
    this.lanes = new Lanes(
      mostLanesFor(this.#threads),
      Math.max(this.#threads, 2),
      (lane, ended) => this.#startLane(lane, ended),
      (error) => warn(`no more threads are started for commands: ${messageOf(error)}`),
    );
  }

  get spool(): string {
    return this.#spool?.path as string;
  }

  async open(): Promise<void> {
    const { options, address } = this.setup;
    this.#spool = makeSpool(options.home);
    const memory = (await this.#servers.prepare(options)) ?? options.memory ?? defaultMemory();
    const threads = this.#threads;
    const setup = { options: { ...options, memory, threads }, address, mostLanes: mostLanesFor(threads) };
    for (const problem of await this.#hub.call("open", [setup, DEFAULT_DATABASE])) this.warn(problem);
    await this.lanes.open();
  }

  /** The first of them that exists. It fails if another process holds that. */
  findDatabase(names: readonly string[]): Promise<string | undefined> {
    return this.#hub.call("find", [names]);
  }

  userFacts(): ServerFacts["users"] {
    return this.setup.users.all().map(({ name, readOnly }) => ({ name, readOnly }));
  }

  wrote(database: string): void {
    if (!this.#servers.wereUsed || this.#sweeps.has(database) || this.#isClosing) return;
    const sweep = () => {
      this.#sweeps.delete(database);
      this.#sweeping = this.#sweeping.then(() => this.#sweep(database));
    };
    this.#sweeps.set(database, setTimeout(sweep, MS_BEFORE_SWEEP));
  }

  /** All sessions must have ended. */
  async close(): Promise<void> {
    this.#isClosing = true;
    for (const timer of this.#sweeps.values()) clearTimeout(timer);
    await this.#sweeping;
    await this.lanes.close();
    await this.#hub.call("close", []).catch(() => {});
    this.#hub.end();
    await this.#servers.close();
    this.#spool?.remove();
  }

  /** Only while nobody writes, and no command that may read older pieces runs or waits for the data servers. */
  async #sweep(database: string): Promise<void> {
    const { limits } = this;
    const sweeper = new ClientSession(
      0,
      { name: "", readOnly: false },
      database,
      new Settings(limits, "", ""),
      this,
      () => {},
    );
    const now = performance.now();
    const isReading = ({ task, since }: LaneThread) => task?.request.database === database && since <= now;
    const readers = this.lanes.all.filter(isReading);
    try {
      if (this.#isClosing || !sweeper.tryTurn(database)) return this.wrote(database);
      if (readers.length > 0) await new Promise((resolve) => setTimeout(resolve, 10));
      if (readers.some(isReading) || this.#servers.areInUse) return this.wrote(database);
      sweeper.database = await this.findDatabase([database]);
      await sweeper.run({ kind: "sweep" });
    } catch (error) {
      this.warn(`unused pieces of ${database} are left for later: ${messageOf(error)}`);
    } finally {
      sweeper.forget();
    }
  }

  async #startLane(lane: LaneThread, ended: () => void): Promise<void> {
    const link = await this.#hub.call("admit", [lane.number]).catch((error) => {
      ended();
      throw error;
    });
    const calls = () => lane.task?.calls as MainCalls;
    const handlers: MainCalls = {
      awaitTurn: (database, mayLeave) => calls().awaitTurn(database, mayLeave),
      claim: (database) => calls().claim(database),
      facts: () => calls().facts(),
    };
    const { options } = this.setup;
    const [main, cluster] = [serveBridge(handlers, lane.cancel), this.#servers.accessFor(lane)];
    await lane.start({ options, link, main, cluster, spool: this.spool, taken: lane.taken }, () => {
      for (const session of this.sessions.values()) session.loseLane(lane);
      this.#servers.leave(lane);
      void this.#hub.call("dismiss", [lane.number]).then(ended, ended);
    });
  }
}
