import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { UserError } from "../../errors.ts";
import { tryLock } from "../bytes/file-lock.ts";
import { attempt, discardFile, ifPossible } from "../bytes/files.ts";

export interface DatabaseLock {
  release(): void;
  /** Set if the home cannot be written. Other readers may then hold the database too, so nothing may change it. */
  readonly refusal?: UserError;
}

const READ_ONLY = ["EROFS", "EACCES", "EPERM"];

const heldInThisThread = new Set<string>();

/** Takes a database for one engine. The note that says who has it serves only the message to the next one. */
export function lockDatabase(path: string, name: string, address?: string): DatabaseLock {
  const [file, note] = [`${path}-lock`, `${path}-holder`];
  const take = (mode: "exclusive" | "shared"): (() => void) => {
    const unlock = attempt(`lock ${file}`, () => tryLock(file, mode));
    if (unlock) return unlock;
    const [holder, server] = holderIn(note);
    if (server) {
      throw new UserError(`database ${name} is held by a server, ${holder}`, {
        hint: `connect to it, as with: psql ${server}/${name.toLowerCase()} -U NAME`,
      });
    }
    const who = heldInThisThread.has(path) ? `another session of this process (${process.pid})` : holder;
    throw new UserError(`database ${name} is held by ${who}`, {
      hint: "one process at a time can have a database open",
    });
  };

  let unlock: () => void;
  try {
    attempt(`make the folder ${dirname(path)}`, () => mkdirSync(dirname(path), { recursive: true }));
    unlock = take("exclusive");
  } catch (error) {
    const code = ((error as UserError).cause as NodeJS.ErrnoException | undefined)?.code;
    if (!code || !READ_ONLY.includes(code)) throw error;
    // A copy of a home may lack its locks.
    return { release: existsSync(file) ? take("shared") : () => {}, refusal: error as UserError };
  }
  heldInThisThread.add(path);
  ifPossible(() => writeFileSync(note, `process ${process.pid} on ${hostname()}${address ? `\n${address}` : ""}`));
  return {
    release() {
      heldInThisThread.delete(path);
      discardFile(note);
      unlock();
    },
  };
}

function holderIn(note: string): [holder: string, server?: string] {
  const text = ifPossible(() => readFileSync(note, "utf8")) ?? "";
  const [, holder = "another process", server] =
    /^(process \d+ on [\w.-]+)(?:\n(postgres:[\w./:[\]-]+))?$/.exec(text) ?? [];
  return [holder, server];
}
