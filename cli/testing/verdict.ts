import { toPlainError } from "../../core/host.ts";

/** The outcome of one check. */
export interface Verdict {
  readonly status: "passed" | "failed" | "skipped";
  readonly name: string;
  /** Why it failed or was skipped. */
  readonly reason?: string;
}

export const verdict = (name: string, problem: string | undefined): Verdict =>
  problem === undefined ? { status: "passed", name } : { status: "failed", name, reason: problem };

export const skipped = (name: string, reason: string): Verdict => ({ status: "skipped", name, reason });

/** `check` says what is wrong, if anything; so does an exception, unless the user has cancelled. */
export async function judge(
  name: string,
  check: () => string | undefined | Promise<string | undefined>,
): Promise<Verdict> {
  try {
    return verdict(name, await check());
  } catch (error) {
    const { kind, message, hint } = toPlainError(error);
    if (kind === "cancelled") throw error;
    return verdict(name, `${kind === "internal" ? "internal error" : "error"}: ${message}${hint ? `\n${hint}` : ""}`);
  }
}
