// Puts the layers together. Runs in the engine's thread; start-session.ts is the main thread's half.

import { availableParallelism } from "node:os";
import { livePieces } from "../algebras/hadoop/index.ts";
import { assignment } from "../algebras/sql/index.ts";
import { attachCluster, attachServers, type ClusterAccess } from "../cluster/master/attach.ts";
import {
  type CancelFlag,
  databaseHome,
  Engine,
  Home,
  Registry,
  Session,
  type SessionOptions,
  sessionEditor,
} from "../core/host.ts";
import type { Algebra, Context } from "../core/index.ts";
import { guardTables, translateSql } from "../optimizer/command.ts";
import { builtInAlgebras } from "./built-in-algebras.ts";
import { attachThreads, type Threads } from "./helpers.ts";
import { loadPlugIns } from "./load-algebras.ts";
import type { EngineSetup } from "./start-session.ts";

export interface EngineParts {
  readonly builtIn?: readonly Algebra[];
  readonly plugIns?: readonly Algebra[];
  /** In bytes; missing for the default. */
  readonly memory?: number | undefined;
  /** Missing for one thread. */
  readonly threads?: Threads | undefined;
  /** Missing for an engine that only runs tasks, and has no databases. */
  readonly home?: string;
  readonly cluster?: ClusterAccess | undefined;
}

export function createEngine({
  builtIn = builtInAlgebras,
  plugIns = [],
  memory,
  threads,
  home,
  cluster,
}: EngineParts): Engine {
  const engine = new Engine(new Registry(builtIn, plugIns), memory);
  if (threads) attachThreads(engine, threads);
  if (home === undefined) return engine;
  engine.provide(databaseHome, () => new Home(engine, home));
  attachServers(engine, home, cluster);
  return engine;
}

export function createSession(engine: Engine, options: SessionOptions): Session {
  const session = new Session(engine, { translate: translateSql, guard: guardTables, ...options });
  session.provide(assignment, (context) => (name, value) => context.use(sessionEditor).assign(name, value));
  attachCluster(session, livePieces);
  return session;
}

/** A session with an engine of its own. */
export async function openSession(
  { options, cluster }: EngineSetup,
  console: Context["console"],
  cancel: CancelFlag,
): Promise<Session> {
  const { home, memory, encoding } = options;
  const threads = { count: options.threads ?? availableParallelism(), modules: options.algebras };
  const engine = createEngine({ plugIns: await loadPlugIns(options.algebras), memory, threads, home, cluster });
  const session = createSession(engine, { encoding, console, cancel });
  session.listen({ sessionClosed: () => engine.end() });
  return session;
}
