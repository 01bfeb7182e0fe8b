import { extname } from "node:path";
import { uniqueId } from "../../core/front.ts";
import { Cancelled, type Session } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import { checkDefinitions } from "./definitions.ts";
import { runExamplesFile } from "./examples-file.ts";
import { runTestFile } from "./test-file.ts";
import { TestedSession } from "./tested-session.ts";
import { judge, type Verdict } from "./verdict.ts";

const RUNNERS: Record<string, typeof runTestFile | undefined> = { ".test": runTestFile, ".examples": runExamplesFile };

/** Runs the files, or without any, the self-tests of the plug-ins. Says whether nothing failed. */
export async function runTests(files: readonly string[], session: Session, fill = false): Promise<boolean> {
  const tested = new TestedSession(session);
  const { print } = session.context.console;
  const runs = files.map((named) => {
    const [, file = named, line] = /^(.*\.test):(\d+)$/s.exec(named) ?? [];
    const run = RUNNERS[extname(file)];
    if (!run) throw new UserError(`${file} is neither a .test file nor an .examples file`);
    tested.readText(file);
    return { name: file, verdicts: run(file, tested, { line: line ? Number(line) : undefined, fill }) };
  });
  if (runs.length === 0) runs.push({ name: "self-test", verdicts: selfTest(tested) });

  const counts = { passed: 0, failed: 0, skipped: 0 };
  const report = ({ status, name, reason }: Verdict): void => {
    counts[status]++;
    if (status === "failed") print(`FAILED ${name}\n${reason?.replace(/^/gm, "  ")}`);
    else if (status === "skipped") print(`skipped ${name}: ${reason}`);
  };
  try {
    for (const { name, verdicts } of runs) {
      const whole = await judge(name, async () => {
        for await (const verdict of verdicts) report(verdict);
        return undefined;
      });
      if (whole.status === "failed") report(whole);
      await tested.closeDatabase();
    }
  } catch (error) {
    if (error instanceof Cancelled) return false;
    throw error;
  }
  print(`${counts.passed} passed, ${counts.failed} failed${counts.skipped ? `, ${counts.skipped} skipped` : ""}`);
  return counts.failed === 0;
}

async function* selfTest(session: TestedSession): AsyncGenerator<Verdict> {
  const { registry } = session.context;
  // A database name has at most 15 characters.
  const database = `test${uniqueId().slice(0, 11)}`;
  await session.run(`create database ${database}`);
  await session.run(`open database ${database}`);
  for (const algebra of registry.plugIns) yield* checkDefinitions(algebra, session);
  await session.closeDatabase();
  await session.run(`delete database ${database}`);
}
