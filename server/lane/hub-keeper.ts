// The hub's thread, as the main thread calls it.

import { Worker } from "node:worker_threads";
import { limitsUnder } from "../../api/engine-thread.ts";
import { type HelperData, plugInsOf } from "../../api/helpers.ts";
import { loadPlugIns } from "../../api/load-algebras.ts";
import type { EngineOptions } from "../../api/options.ts";
import { createEngine } from "../../api/wiring.ts";
import { Home, Hub, type LaneLink, Moved, messageOf } from "../../core/host.ts";

export interface KeeperSetup {
  readonly options: EngineOptions & { readonly memory: number; readonly threads: number };
  readonly address: string;
  readonly mostLanes: number;
}

export class HubKeeper {
  #hub: Hub | undefined;
  #home!: Home;

  /** Takes all databases of the home, one of which is made if it is missing. Gives why some could not be taken. */
  async open({ options, address, mostLanes }: KeeperSetup, always: string): Promise<string[]> {
    const engine = createEngine({ plugIns: await loadPlugIns(options.algebras), memory: options.memory });
    const home = new Home(engine, options.home, address);
    const shared = { plugIns: plugInsOf(engine, options.algebras), loaded: new Int32Array(new SharedArrayBuffer(4)) };
    const hub = new Hub(engine, home, {
      helpers: options.threads - 1,
      mostLanes,
      startHelper(setup, transferList, ended) {
        const workerData: HelperData = { setup, ...shared };
        const settings = { workerData, transferList, resourceLimits: limitsUnder(options.memory), execArgv: [] };
        new Worker(new URL("helper.js", import.meta.url), settings)
          .on("error", () => {})
          .on("exit", ended)
          .unref();
      },
    });
    [this.#hub, this.#home] = [hub, home];
    if (!home.databaseNames().includes(always)) home.createDatabase(always);
    return home.databaseNames().flatMap((name) => {
      try {
        return hub.hold(name) && [];
      } catch (error) {
        return [`${name} is not served for now: ${messageOf(error)}`];
      }
    });
  }

  find(names: readonly string[]): string | undefined {
    const existing = this.#home.databaseNames();
    const name = names.find((each) => existing.includes(each));
    if (name) this.#hub?.hold(name);
    return name;
  }

  admit(lane: number): Moved<LaneLink> {
    const link = (this.#hub as Hub).admit(lane);
    return new Moved(link, [link.port, link.hub.port]);
  }

  dismiss(lane: number): void {
    this.#hub?.dismiss(lane);
  }

  /** Is never answered, so its caller hears when this thread ends. */
  outlive(): Promise<never> {
    return new Promise(() => {});
  }

  close(): void {
    this.#hub?.close();
  }
}
