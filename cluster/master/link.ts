import type { Bridge } from "../../core/host.ts";
import { service, UserError } from "../../core/index.ts";
import { type Folder, randomId } from "../../psfs/folder.ts";
import type { Scope } from "../../psfs/piece.ts";
import { Broadcasts } from "./broadcasts.ts";
import type { CoordinatorHandlers, ServerStatus } from "./coordinator.ts";

/** An engine's way to its data servers. They see one master, which runs one command at a time. */
export class ClusterLink {
  /** Empty until a command has started the servers. */
  roster: readonly ServerStatus[] = [];
  readonly broadcasts = new Broadcasts();
  #jobs = 0;
  #master: string | undefined;
  #command = 1;
  #names = 0;
  #user: { endCommand(): void } | undefined;

  constructor(
    readonly folder: Folder,
    /** The number of data servers. Without any, there is no bridge. */
    readonly size: number,
    readonly bridge: Bridge<CoordinatorHandlers> | undefined,
  ) {}

  get scope(): Scope {
    this.#master ??= randomId();
    return { session: this.#master, command: this.#command };
  }

  newJobNumber(): number {
    return ++this.#jobs;
  }

  newName(): string {
    return `Flist_${this.scope.session}_${++this.#names}`;
  }

  /** A plan runs without a pause, so another session's command has either not begun its work or has done it. */
  passTo(user: { endCommand(): void }): void {
    if (this.#user !== user) this.#user?.endCommand();
    this.#user = user;
  }

  nextCommand(): void {
    this.#command++;
    this.#user = undefined;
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
