import { UserError } from "../../errors.ts";
import { openEnvironment } from "./environment.ts";

const ATTEMPTS = 5;

/** The process ids in LMDB's table of readers, whose lines are: pid, thread, transaction or `-`. */
const activeReaders = (table: string): number[] =>
  [...table.matchAll(/^\s*(\d+)\s+\S+\s+\d+\s*$/gm)].map((match) => Number(match[1]));

/** LMDB gives all users of a file in one thread the same read transaction. */
const heldInThisThread = new Set<string>();

/**
 * Takes a database for one session, and gives the function that lets go of it. The lock is a read transaction on an
 * empty LMDB file: LMDB ties readers to file locks, which the system drops however a process ends, and lists their pids.
 */
export function lockDatabase(path: string, name: string): () => void {
  let holder = process.pid;
  // Two that come at the same moment see each other; both step back, for different times.
  for (let attempt = 0; attempt < ATTEMPTS && !heldInThisThread.has(path); attempt++) {
    if (attempt > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 40);
    const environment = openEnvironment(path);
    const transaction = environment.useReadTransaction();
    const release = (): void => {
      heldInThisThread.delete(path);
      transaction.done();
      void environment.close();
    };
    environment.readerCheck();
    const readers = activeReaders(environment.readerList());
    if (readers.length === 1) {
      heldInThisThread.add(path);
      return release;
    }
    holder = readers.find((pid) => pid !== process.pid) ?? process.pid;
    release();
  }
  const who = holder === process.pid ? `another session of this process (${holder})` : `process ${holder}`;
  throw new UserError(`database ${name} is held by ${who}`, { hint: "one session at a time can have a database open" });
}
