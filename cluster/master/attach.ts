import { Bridge, type BridgeEnd, Cancelled, messageOf, type Session } from "../../core/host.ts";
import type { Context } from "../../core/index.ts";
import { masterFolder } from "../../psfs/folder.ts";
import { psfsNode } from "../../psfs/node.ts";
import { Cluster, cluster } from "./cluster.ts";
import { Reclaimer } from "./reclaimer.ts";

/** The way from a session to its coordinator. */
export interface ClusterAccess {
  readonly size: number;
  readonly coordinator: BridgeEnd;
}

/** Gives a session its PSFS folder and, with `access`, its data servers. */
export function attachCluster(
  session: Session,
  home: string,
  livePieces: (context: Context) => Set<string>,
  access?: ClusterAccess,
): void {
  const { context } = session;
  const master = new Cluster(context, {
    folder: masterFolder(home),
    size: access?.size ?? 0,
    bridge: access && new Bridge(access.coordinator),
    databaseName: () => session.databaseName,
  });
  session.provide(cluster, () => master);
  session.provide(psfsNode, () => master.node);
  const reclaimer = access && new Reclaimer(master, session, livePieces);
  session.listen({
    databaseOpened: () => reclaimer?.databaseOpened(),
    databaseClosing: () => master.leaveDatabase(),
    databaseDeleted: () => reclaimer?.databaseDeleted(),
    commandEnded() {
      try {
        reclaimer?.reclaim();
      } catch (error) {
        if (!(error instanceof Cancelled))
          context.console.warn(`unused pieces are left for later: ${messageOf(error)}`);
      }
      master.endCommand();
    },
  });
}
