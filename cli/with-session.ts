import { messageOf, UserError } from "../core/front.ts";
import { describeDiagnostic } from "./diagnostics.ts";
import type { ExecutorThread } from "./executor-thread.ts";
import { EXIT, type Options } from "./options.ts";

/** The main thread's half of a session; `openSession` in wiring.ts is the executor's half. Gives what ends it. */
export async function startSession(
  executor: ExecutorThread,
  options: Options,
  interactive: boolean,
): Promise<() => Promise<void>> {
  const cluster =
    options.servers || options.cluster !== undefined
      ? (await import("./start-cluster.ts")).startCluster(options, executor.cancel)
      : undefined;
  const access = cluster?.access;
  const setup = {
    options: { ...options, memory: cluster?.memory ?? options.memory },
    interactive,
    terminal: terminal(),
    cluster: access,
  };
  await executor.call("open", [setup], access ? [access.coordinator.port] : []);
  return () => executor.call("close", []).finally(() => cluster?.close());
}

/** Gives the exit status that `use` gives, or explains why there is none. */
export async function withSession(
  executor: ExecutorThread,
  options: Options,
  interactive: boolean,
  use: () => Promise<number>,
): Promise<number> {
  try {
    const close = await startSession(executor, options, interactive);
    try {
      if (options.servers) (await import("./v8-tuning.ts")).spareCompiler(options.servers);
      return await use();
    } finally {
      await close();
    }
  } catch (error) {
    return reportFailure(error);
  }
}

/** Explains why a call of `terzo` came to nothing, and gives its exit status. */
export function reportFailure(error: unknown): number {
  const known = error instanceof UserError;
  const diagnostic = { message: messageOf(error), hint: known ? error.hint : undefined };
  process.stderr.write(`terzo: ${describeDiagnostic(known ? "error" : "internal error", diagnostic)}\n`);
  return known ? EXIT.wrongCall : EXIT.failed;
}

/** The widths of the standard streams that are terminals. */
export function terminal(): { output: number | undefined; errors: number | undefined } {
  return { output: process.stdout.columns || undefined, errors: process.stderr.columns || undefined };
}
