import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Options } from "../arguments/options.ts";
import type { ExecutorThread } from "../executor.ts";
import { runToEnd } from "./run.ts";

/** `terzo test`. Tests delete and restore databases, so they get a home of their own unless one is named. */
export async function test(
  executor: ExecutorThread,
  options: Options,
  files: readonly string[],
  { homeIsNamed, fill }: { homeIsNamed: boolean; fill: boolean },
): Promise<number> {
  const home = homeIsNamed ? options.home : mkdtempSync(join(tmpdir(), "terzo-test-"));
  try {
    return await runToEnd(executor, { ...options, home }, () => executor.call("runTests", [files, fill]));
  } finally {
    if (!homeIsNamed) rmSync(home, { recursive: true, force: true });
  }
}
