import type { Bridge } from "../../core/host.ts";
import { service, UserError } from "../../core/index.ts";
import { type Folder, randomId } from "../../psfs/folder.ts";
import type { Scope } from "../../psfs/piece.ts";
import { Broadcasts } from "./broadcasts.ts";
import type { CoordinatorHandlers, ServerStatus } from "./coordinator.ts";

/** For the engines of one process that are one master to the data servers, by taking turns. */
export interface SharedMaster {
  readonly id: string;
  /** Its words count the commands, the jobs and the names. */
  readonly counters: Int32Array;
  /** Waits for the turn. Gives whether this engine had it last. */
  enter(): boolean;
  leave(): void;
}

const [COMMAND, JOBS, NAMES] = [0, 1, 2];

/** An engine's way to its data servers. They see one master, which runs one command at a time. */
export class ClusterLink {
  /** Empty until a command has started the servers. */
  roster: readonly ServerStatus[] = [];
  readonly broadcasts = new Broadcasts();
  readonly #counters: Int32Array;
  #master: string | undefined;
  #turn: "asked for" | "had" | undefined;
  #user: { endCommand(): void } | undefined;

  constructor(
    readonly folder: Folder,
    /** The number of data servers. Without any, there is no bridge. */
    readonly size: number,
    readonly bridge: Bridge<CoordinatorHandlers> | undefined,
    readonly shared?: SharedMaster,
  ) {
    [this.#master, this.#counters] = [shared?.id, shared?.counters ?? new Int32Array(3)];
  }

  get scope(): Scope {
    this.#enter();
    this.#master ??= randomId();
    return { session: this.#master, command: 1 + this.#counters[COMMAND] };
  }

  newJobNumber(): number {
    return ++this.#counters[JOBS];
  }

  newName(): string {
    return `Flist_${this.scope.session}_${++this.#counters[NAMES]}`;
  }

  /** A plan runs without a pause, so another session's command has either not begun its work or has done it. */
  passTo(user: { endCommand(): void }): void {
    this.#enter();
    if (this.#user !== user) this.#user?.endCommand();
    this.#user = user;
  }

  nextCommand(): void {
    this.#counters[COMMAND]++;
    this.#user = undefined;
  }

  /** After each command. */
  leave(): void {
    if (this.#turn) this.shared?.leave();
    this.#turn = undefined;
  }

  #enter(): void {
    if (!this.shared || this.#turn === "had") return;
    this.#turn = "asked for";
    // Another's command has freed what this engine had left on the servers.
    if (!this.shared.enter()) this.broadcasts.clear();
    this.#turn = "had";
  }
}

export const noServers = () =>
  new UserError("there are no data servers", { hint: "start Terzo with --servers N or --cluster FILE" });

export const clusterLink = service<ClusterLink>(
  "cluster link",
  () => {
    throw noServers();
  },
  { scope: "engine" },
);
