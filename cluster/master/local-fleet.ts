import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Fleet } from "./fleet.ts";
import { makeSocketFolder } from "./socket-folder.ts";

const LEAST_START_PATIENCE_MS = 10_000;

/** The first and only message from a master to a server that it started. */
export interface LocalServerSetup<Settings> {
  readonly folder: string;
  readonly address: string;
  /** The folder of all sockets, which the servers remove if the master dies. */
  readonly sockets: string;
  /** How many servers share the machine. */
  readonly size: number;
  readonly settings: Settings;
}

export interface LocalFleetOptions {
  readonly size: number;
  /** The module that runs a server. */
  readonly entry: URL;
  /** Server n keeps its data in the subfolder n. */
  readonly folder: string;
  readonly settings: unknown;
  readonly patienceMs: number;
}

/** Data servers as children of this process. Only their user can enter the folder that holds their sockets. */
export class LocalFleet implements Fleet {
  readonly #children = new Map<number, ChildProcess>();
  #sockets: string | undefined;

  constructor(private readonly options: LocalFleetOptions) {}

  open(): [string, ...string[]] {
    this.#sockets = makeSocketFolder();
    return [this.#address(0), ...Array.from({ length: this.options.size }, (_, i) => this.#address(i + 1))];
  }

  async restart(server: number): Promise<void> {
    await this.#kill(server);
    const sockets = this.#sockets;
    if (sockets === undefined) throw new Error("was shut down");
    const { entry, size, settings, patienceMs } = this.options;
    const folder = join(this.options.folder, String(server));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Detached, so that Ctrl-C reaches only the master. What a server prints must not mix with results.
    // It inherits none of the master's options for Node.js, which may name a script or a debugger's port.
    const child = fork(entry, [], { detached: true, execArgv: [], stdio: ["ignore", 2, 2, "ipc"] });
    this.#children.set(server, child);
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve, reject) => {
      timer = setTimeout(reject, Math.max(patienceMs, LEAST_START_PATIENCE_MS), new Error("did not start in time"));
      child.on("error", reject);
      child.once("exit", (code, signal) => reject(new Error(`ended while starting (${signal ?? `status ${code}`})`)));
      child.once("message", (problem) => (problem ? reject(new Error(`did not start: ${problem}`)) : resolve()));
      child.send({
        folder,
        address: this.#address(server),
        sockets,
        size,
        settings,
      } satisfies LocalServerSetup<unknown>);
    }).finally(() => clearTimeout(timer));
  }

  async close(): Promise<void> {
    const sockets = this.#sockets;
    this.#sockets = undefined;
    await Promise.all([...this.#children.keys()].map((server) => this.#kill(server)));
    if (sockets) rmSync(sockets, { recursive: true, force: true });
  }

  #address(node: number): string {
    return `ipc://${this.#sockets}/${node}`;
  }

  // A server holds nothing that a kill could lose, and no other signal reaches a frozen one.
  async #kill(server: number): Promise<void> {
    const child = this.#children.get(server);
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }
}
