// What a client of a server may do. Every file that a user names is found through `userFile`.

import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { UserError } from "../errors.ts";

/** Plain data, since it goes with a command to helpers and data servers. */
export interface Access {
  readonly readOnly: boolean;
  /** The one folder whose files may be named, as an absolute path. Missing for none. */
  readonly files?: string | undefined;
  /** A file that holds what the client has sent for this command. */
  readonly upload?: string | undefined;
}

/** A thread works on one command at a time, and operators on plain values have no context to ask. */
let current: Access | undefined;

/** Undefined where nothing is restricted, as outside a server. */
export const currentAccess = (): Access | undefined => current;

/** Holds for all that this thread does from now on. */
export function restrictTo(access: Access | undefined): void {
  current = access;
}

export const notPermitted = (message: string, hint?: string): UserError =>
  new UserError(message, { hint, code: "42501" });

/** `action` completes "cannot ...". */
export function requireWriter(action: string): void {
  if (current?.readOnly) throw new UserError(`cannot ${action} with read-only access`, { code: "25006" });
}

interface Called {
  readonly name: string;
  readonly effects?: boolean;
  readonly volatile?: boolean;
  readonly reach?: string;
}

let statefulCalls = 0;

/** Counts the calls that may leave state in their session, which then cannot move to another thread. */
export const statefulCallCount = (): number => statefulCalls;

/** Every call is checked before any of its plan runs, also one in a stored function or a job. */
export function admitCall(operator: Called, isPlugIn: () => boolean): void {
  const { name, effects, volatile, reach } = operator;
  if (!current || !(effects || volatile)) return;
  if (effects && !reach) requireWriter(`call ${name}`);
  if (reach === "session" || isPlugIn()) statefulCalls++;
}

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The path without links, whether or not its last parts exist. Undefined if it has a link that leads nowhere. */
export function withoutLinks(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path) === path || isLink(path) ? undefined : withoutLinks(dirname(path));
    return parent && join(parent, basename(path));
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

const MAX_PATH = 4096;

/**
 * The path by which to open a file that a user has named. In a server it lies in the folder of `--files`, from which a
 * relative name starts; any other is refused. Elsewhere it is the name itself.
 */
export function userFile(name: string, purpose: "read" | "write" = "read"): string {
  if (!current || (purpose === "read" && name === current.upload)) return name;
  if (purpose === "write") requireWriter(`write ${name}`);
  if (current.files === undefined) {
    throw notPermitted(`cannot ${purpose} ${name}: this server allows no files`, "start it with --files FOLDER");
  }
  const folder = withoutLinks(current.files);
  const path = folder && name.length < MAX_PATH ? withoutLinks(resolve(folder, name)) : undefined;
  // A writer makes its draft beside the file.
  if (folder && path && isWithin(purpose === "write" ? dirname(path) : path, folder)) return path;
  throw notPermitted(`cannot ${purpose} ${name}: it is outside the server's folder of files`);
}

/** Where the search for a pattern of file names starts. Refuses one that could leave the folder of `--files`. */
export function searchFor(pattern: string): { cwd?: string; followSymbolicLinks?: boolean } {
  if (!current) return {};
  const fixed = /^(?:[^*?[{(!\\]*\/)?/.exec(pattern)?.[0] ?? "";
  userFile(fixed || ".");
  if (/\.\.|[{,(|]\/|\\/.test(pattern.slice(fixed.length)))
    throw notPermitted(`cannot read ${pattern}: the pattern may lead outside the server's folder of files`);
  return { cwd: userFile("."), followSymbolicLinks: false };
}
