import { Bridge, type BridgeEnd, Cancelled, type Engine, messageOf, type Session } from "../../core/host.ts";
import type { Context } from "../../core/index.ts";
import { masterFolder } from "../../psfs/folder.ts";
import { psfsNode } from "../../psfs/node.ts";
import { Cluster, cluster } from "./cluster.ts";
import type { CoordinatorHandlers } from "./coordinator.ts";
import { ClusterLink, clusterLink, type SharedMaster } from "./link.ts";
import { Reclaimer } from "./reclaimer.ts";

/** The way from an engine to its coordinator. */
export interface ClusterAccess {
  readonly size: number;
  readonly coordinator: BridgeEnd;
  /** For the lanes of a server. The bridge then also answers `enter` and `leave`, even without data servers. */
  readonly shared?: Pick<SharedMaster, "id" | "counters">;
}

/** Gives an engine its PSFS folder and, with `access`, its data servers. */
export function attachServers(engine: Engine, home: string, access: ClusterAccess | undefined): void {
  engine.provide(clusterLink, () => {
    const bridge =
      access && new Bridge<CoordinatorHandlers & Pick<SharedMaster, "enter" | "leave">>(access.coordinator);
    const shared = bridge &&
      access.shared && { ...access.shared, enter: () => bridge.call("enter"), leave: () => bridge.notify("leave") };
    return new ClusterLink(masterFolder(home), access?.size ?? 0, access?.size ? bridge : undefined, shared);
  });
}

/** Lets a session's commands use those of its engine. */
export function attachCluster(session: Session, livePieces: (context: Context) => Set<string>): void {
  const { context } = session;
  const link = context.use(clusterLink);
  const master = new Cluster(context, link, () => session.databaseName);
  session.provide(cluster, () => master);
  session.provide(psfsNode, () => master.node);
  if (link.shared) {
    const commandEnded = () => {
      master.endCommand();
      link.leave();
    };
    session.listen({ commandEnded });
    return;
  }
  const reclaimer = link.bridge && new Reclaimer(master, session, livePieces);
  const reclaiming = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (!(error instanceof Cancelled)) context.console.warn(`unused pieces are left for later: ${messageOf(error)}`);
    }
  };
  session.listen({
    databaseClosing() {
      reclaiming(() => reclaimer?.databaseClosing());
      master.leaveDatabase();
    },
    databaseDeleted: () => reclaimer?.databaseDeleted(),
    commandEnded() {
      reclaiming(() => reclaimer?.reclaim());
      master.endCommand();
    },
  });
}

/** For a lane of a server, within a query. Nobody may be writing to the database, or reading an older state of it. */
export function sweepPieces(session: Session, livePieces: (context: Context) => Set<string>): void {
  const { context } = session;
  new Reclaimer(context.use(cluster), session, livePieces).sweep();
  context.use(clusterLink).broadcasts.clear();
}
