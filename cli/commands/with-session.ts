import { startSession } from "../../api/start-session.ts";
import { messageOf, UserError } from "../../core/front.ts";
import { EXIT, type Options } from "../arguments/options.ts";
import type { ExecutorThread } from "../executor.ts";
import { describeDiagnostic } from "../output/diagnostics.ts";

/** Gives the exit status that `use` gives, or explains why there is none. */
export async function withSession(
  executor: ExecutorThread,
  options: Options,
  interactive: boolean,
  use: () => Promise<number>,
): Promise<number> {
  try {
    const close = await startSession(executor, options, (setup, ports) =>
      executor.call("open", [{ ...setup, interactive, terminal: terminal() }], ports),
    );
    try {
      if (options.servers) (await import("../../api/v8-tuning.ts")).spareCompiler(options.servers);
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
