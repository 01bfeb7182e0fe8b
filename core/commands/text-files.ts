import { closeSync, fsyncSync, openSync, readSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { messageOf, UserError } from "../errors.ts";
import type { TextSource } from "../language/list-reader.ts";
import { currentAccess, notPermitted, userFile } from "../scopes/access.ts";
import { uniqueId } from "../storage/unique-id.ts";
import { strictDecoder } from "./decoding.ts";

const PIECE_BYTES = 1 << 16;

/** Replaces each `$(NAME)` from the environment. */
export function expandPath(path: string): string {
  return path.replace(/\$\((\w+)\)/g, (_, name: string) => {
    if (currentAccess()) throw notPermitted(`a client of a server cannot read the environment variable ${name}`);
    const value = process.env[name];
    if (value === undefined) throw new UserError(`the environment variable ${name} in ${path} is not set`);
    return value;
  });
}

/** Turns a failure of the file system into a message about the user's file. */
export function onFile<T>(verb: string, path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const reason = /^\w+: ([^,]+),/.exec(messageOf(error))?.[1] ?? messageOf(error);
    throw new UserError(`cannot ${verb} ${path}: ${reason}`, { cause: error });
  }
}

/** Lends the file as text in pieces. `onProgress` gets the number of bytes read so far. */
export function withTextFile<T>(
  path: string,
  encoding: string,
  onProgress: ((bytes: number) => void) | undefined,
  use: (source: TextSource) => T,
): T {
  const found = userFile(path);
  const file = onFile("read", path, () => openSync(found, "r"));
  const decode = strictDecoder(path, encoding);
  const buffer = Buffer.allocUnsafe(PIECE_BYTES);
  let total = 0;
  let ended = false;
  const next = (): string | undefined => {
    if (ended) return undefined;
    const length = onFile("read", path, () => readSync(file, buffer));
    ended = length === 0;
    total += length;
    onProgress?.(total);
    return decode(ended ? undefined : buffer.subarray(0, length));
  };
  try {
    return use({ name: path, next });
  } finally {
    closeSync(file);
  }
}

export function readTextFile(path: string, encoding: string): string {
  return withTextFile(path, encoding, undefined, (source) => {
    let text = "";
    for (let piece = source.next(); piece !== undefined; piece = source.next()) text += piece;
    return text;
  });
}

/** Writes UTF-8. A file that exists is replaced only once the new one is complete. */
export function writeTextFile(path: string, pieces: Iterable<string>): void {
  const target = userFile(path, "write");
  const partial = `${target}.${uniqueId()}.partial`;
  const file = onFile("write", path, () => openSync(partial, "w"));
  let pending = "";
  const flush = () => {
    onFile("write", path, () => writeFileSync(file, pending));
    pending = "";
  };
  try {
    for (const piece of pieces) {
      pending += piece;
      if (pending.length >= PIECE_BYTES) flush();
    }
    flush();
    onFile("write", path, () => {
      fsyncSync(file);
      renameSync(partial, target);
    });
  } finally {
    closeSync(file);
    rmSync(partial, { force: true });
  }
}
