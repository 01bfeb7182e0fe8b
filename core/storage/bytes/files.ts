import { closeSync, existsSync, fstatSync, fsyncSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { bytesToFill } from "../../columns/allocator.ts";
import { messageOf, UserError } from "../../errors.ts";
import { type ByteSink, type ByteSource, DamagedData, type Place } from "./source.ts";

/** Runs file operations, turning what the system refuses into an error that says what was being done. */
export function attempt<T>(action: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code } = error as { code?: unknown };
    if (code === undefined || error instanceof UserError) throw error;
    throw new UserError(`cannot ${action}: ${messageOf(error)}`, { cause: error });
  }
}

/** For file operations that may as well not happen. Gives undefined if the system refuses. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return attempt("go on", work);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export function writeAt(descriptor: number, bytes: Uint8Array, offset: number): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
  }
}

const MAX_OPEN_FILES = 128;
/** In the order in which they were opened. */
const openFiles = new Set<LazyFile>();

/** A file that is open only while it is among those used last, so that any number of them can be in use. */
class LazyFile {
  #descriptor: number | undefined;

  constructor(
    readonly path: string,
    private readonly flags: string,
  ) {}

  protected get descriptor(): number {
    if (this.#descriptor === undefined) {
      if (openFiles.size >= MAX_OPEN_FILES) openFiles.values().next().value?.close();
      this.#descriptor = openSync(this.path, this.flags);
      openFiles.add(this);
    }
    return this.#descriptor;
  }

  /** A later use opens it again. */
  close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    openFiles.delete(this);
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export class FileSource extends LazyFile implements ByteSource {
  #size: number | undefined;

  constructor(
    path: string,
    readonly name = `the file ${path}`,
  ) {
    super(path, "r");
  }

  get place(): Place {
    return { path: this.path, start: 0 };
  }

  get size(): number {
    this.#size ??= this.#reading(() => fstatSync(this.descriptor).size);
    return this.#size;
  }

  read(offset: number, length: number): Uint8Array {
    const bytes = bytesToFill(length);
    for (let done = 0; done < length; ) {
      const count = this.#reading(() => readSync(this.descriptor, bytes, done, length - done, offset + done));
      if (count === 0) throw new DamagedData(this.name, "it is cut short");
      done += count;
    }
    return bytes;
  }

  #reading(work: () => number): number {
    try {
      return work();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" || code === "EIO") throw new DamagedData(this.name, messageOf(error), code === "ENOENT");
      throw new UserError(`cannot read ${this.name}: ${messageOf(error)}`, { cause: error });
    }
  }
}

export const fileSource = (path: string, name?: string): FileSource => new FileSource(path, name);

/** Creates or empties the file. */
export class FileSink extends LazyFile implements ByteSink {
  size = 0;

  constructor(path: string, mode?: number) {
    super(path, "r+");
    attempt(`write ${path}`, () => closeSync(openSync(path, "w", mode)));
  }

  write(bytes: Uint8Array): void {
    attempt(`write ${this.path}`, () => writeAt(this.descriptor, bytes, this.size));
    this.size += bytes.length;
  }

  sync(): void {
    attempt(`write ${this.path}`, () => fsyncSync(this.descriptor));
  }
}

/** Returns once the file, or the folder's list of names, would survive a power cut. */
export function syncPath(path: string): void {
  attempt(`write ${path}`, () => {
    const descriptor = openSync(path, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Removes a file that nothing refers to. Failing to must not fail a command: the next opening tries again. */
export function discardFile(path: string): void {
  try {
    if (existsSync(path)) unlinkSync(path);
  } catch {}
}
