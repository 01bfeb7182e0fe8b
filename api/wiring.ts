import { livePieces } from "../algebras/hadoop/index.ts";
import { attachCluster } from "../cluster/master/attach.ts";
import { type CancelFlag, Session } from "../core/host.ts";
import type { Context } from "../core/index.ts";
import { translateSql } from "../optimizer/command.ts";
import { builtInAlgebras } from "./built-in-algebras.ts";
import { loadPlugIns } from "./load-algebras.ts";
import type { EngineSetup } from "./start-session.ts";

/** Puts a session together from the layers. Runs in the executor's thread; start-session.ts is the main thread's half. */
export async function openSession(
  { options, cluster }: EngineSetup,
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
