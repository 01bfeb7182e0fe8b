import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { UserError, userFile } from "../../../core/index.ts";

/** Runs a system call, and reports its failure as the user's to mend. */
function attempt<T>(verb: "read" | "write", path: string, systemCall: () => T): T {
  try {
    return systemCall();
  } catch (cause) {
    if (cause instanceof UserError) throw cause;
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    throw new UserError(`cannot ${verb} ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
  }
}

export const changedMeanwhile = (path: string) => new UserError(`${path} has changed while it was read`);

export class InputFile {
  /** 0 for a pipe. */
  readonly size: number;
  /** Tells it from a file that takes its name later. */
  readonly identity: string;
  readonly #descriptor: number;

  /** With an `identity`, it must be the file that had that one. */
  constructor(
    readonly path: string,
    identity?: string,
  ) {
    this.#descriptor = attempt("read", path, () => openSync(userFile(path), "r"));
    const { size, dev, ino } = fstatSync(this.#descriptor);
    [this.size, this.identity] = [size, `${dev},${ino}`];
    if (identity === undefined || identity === this.identity) return;
    this.close();
    throw changedMeanwhile(path);
  }

  /** Reads at the position, or else on from the last read. Gives fewer bytes than fit only at the file's end. */
  read(into: Buffer, position?: number): Buffer {
    let filled = 0;
    for (let count = -1; count !== 0 && filled < into.length; filled += count) {
      const from = position === undefined ? null : position + filled;
      count = attempt("read", this.path, () => readSync(this.#descriptor, into, filled, into.length - filled, from));
    }
    return into.subarray(0, filled);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** A regular file is replaced only by `commit`, so a failing query, or one that reads it too, loses nothing. */
export class OutputFile {
  readonly #replacement: { readonly draft: string; readonly target: string } | undefined;
  readonly #descriptor: number;

  constructor(
    readonly path: string,
    append = false,
  ) {
    const found = userFile(path, "write");
    const old = attempt("write", path, () => statSync(found, { throwIfNoEntry: false }));
    // /dev/stdout may lead to a regular file, which others have open.
    if (!append && (!old || old.isFile()) && !/^\/(dev\/(std|fd)|proc\/)/.test(found)) {
      if (old) attempt("write", path, () => accessSync(found, constants.W_OK));
      const target = old ? realpathSync(found) : found;
      this.#replacement = { draft: join(dirname(target), `.terzo-${crypto.randomUUID()}.part`), target };
    }
    const mode = old ? old.mode & 0o777 : 0o666;
    this.#descriptor = attempt("write", path, () => openSync(this.#replacement?.draft ?? found, "a", mode));
  }

  write(content: string | Uint8Array): void {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    for (let done = 0; done < bytes.length; ) {
      done += attempt("write", this.path, () => writeSync(this.#descriptor, bytes, done));
    }
  }

  commit(): void {
    attempt("write", this.path, () => {
      closeSync(this.#descriptor);
      if (this.#replacement) renameSync(this.#replacement.draft, this.#replacement.target);
    });
  }

  discard(): void {
    closeSync(this.#descriptor);
    if (this.#replacement) rmSync(this.#replacement.draft, { force: true });
  }
}

/** The value of an argument that must not be undefined. */
export function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new UserError(`${what} is undefined`);
  return value;
}

/** An error at a place in a file, such as `line 3`. */
export function errorIn(path: string, place: string, problem: string, hint?: string): UserError {
  return new UserError(`${path}, ${place}: ${problem}`, { hint });
}

/** A piece of a file, short enough for a message. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}...` : text);
}

/** Changes whenever the file does. Refuses what cannot be read twice. */
export function fileVersion(path: string): string {
  const status = attempt("read", path, () => statSync(userFile(path), { bigint: true }));
  if (!status.isFile())
    throw new UserError(`cannot read ${path}: it is ${status.isDirectory() ? "a folder" : "no regular file"}`);
  return [status.dev, status.ino, status.size, status.ctimeNs].join();
}
