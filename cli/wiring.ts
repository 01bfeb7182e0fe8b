import { livePieces } from "../algebras/hadoop/index.ts";
import { attachCluster } from "../cluster/attach.ts";
import { type CancelFlag, Session } from "../core/host.ts";
import type { Context } from "../core/index.ts";
import { translateSql } from "../optimizer/command.ts";
import { builtInAlgebras } from "./built-in-algebras.ts";
import { loadPlugIns } from "./load-algebras.ts";
import type { Setup } from "./reporter.ts";

/** Puts a session together from the layers. Runs in the executor's thread; with-session.ts is the main thread's half. */
export async function openSession(
  { options, cluster }: Setup,
  console: Context["console"],
  cancel: CancelFlag,
): Promise<Session> {
  const { home, memory, encoding } = options;
  const plugIns = await loadPlugIns(options.algebras);
  const session = new Session({
    home,
    memory,
    encoding,
    algebras: builtInAlgebras,
    plugIns,
    translate: translateSql,
    console,
    checkCancelled: () => cancel.check(),
  });
  attachCluster(session, home, livePieces, cluster);
  return session;
}
