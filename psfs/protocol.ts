// What one node may ask of another's PSFS folder.

import { closeSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import * as v from "valibot";
import { attempt, UserError } from "../core/front.ts";
import { type ByteRange, lengthOf } from "./byte-range.ts";
import { type Folder, sync } from "./folder.ts";
import { bytes, count, type Handlers, nothing } from "./rpc.ts";

/** The most that one message carries of a piece. */
export const CHUNK_BYTES = 1 << 20;

/** Safe as one component of a path. */
export const token = v.pipe(v.string(), v.regex(/^[\w-]{1,128}$/));
export const owner = v.object({ home: token, database: token });
export const scope = v.object({ session: token, command: count });
const file = v.object({ path: v.string(), name: v.string(), writer: v.optional(count) });
const ranges = v.pipe(
  v.array(v.object({ offset: count, length: count })),
  v.check((all) => lengthOf(all) <= CHUNK_BYTES),
);
const ids = v.array(token);

export const psfsProtocol = {
  /** Gives the ranges end to end: nothing if the piece is missing, and fewer bytes if it is shorter. */
  read: { request: v.object({ owner, id: token, ranges }), reply: v.optional(bytes) },
  write: { request: v.object({ owner, id: token, offset: count }), reply: nothing },
  pin: { request: v.object({ owner, id: token, file }), reply: v.optional(count) },
  install: { request: v.object({ owner, id: token, file }), reply: nothing },
  installInWork: { request: v.object({ owner, id: token, name: v.string() }), reply: nothing },
  alias: { request: v.object({ owner, aliases: v.array(v.object({ id: token, file })) }), reply: nothing },
  keep: { request: v.object({ owner, ids }), reply: ids },
  list: { request: v.object({ owner }), reply: v.object({ kept: ids, databases: ids }) },
  remove: { request: v.object({ owner, kept: ids, databases: ids }), reply: nothing },
};

export type PsfsProtocol = typeof psfsProtocol;

export function readRanges(path: string, ranges: readonly ByteRange[]): Uint8Array {
  const descriptor = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafeSlow(lengthOf(ranges));
    let filled = 0;
    for (const { offset, length } of ranges) filled += readSync(descriptor, buffer, filled, length, offset);
    return buffer.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}

export function psfsHandlers(folder: Folder): Handlers<PsfsProtocol> {
  return {
    read({ owner, id, ranges }) {
      const path = folder.findPiece(owner, id);
      return path === undefined ? undefined : readRanges(path, ranges);
    },
    write({ owner, id, offset }, chunk) {
      const path = folder.newPiece(owner, id);
      if (offset > 0 && statSync(path, { throwIfNoEntry: false })?.size !== offset) {
        throw new UserError(`a chunk of piece ${id} does not continue it`);
      }
      attempt(`write ${path}`, () => writeFileSync(path, chunk, { flag: offset > 0 ? "a" : "w" }));
    },
    pin: ({ owner, id, file }) => folder.pin(owner, file, id),
    async install({ owner, id, file }) {
      await sync(folder.newPiece(owner, id));
      folder.install(owner, id, file);
    },
    installInWork: ({ owner, id, name }) => folder.installInWork(owner, id, name),
    alias({ owner, aliases }) {
      for (const { id, file } of aliases) folder.alias(owner, id, file);
    },
    keep: ({ owner, ids }) => folder.keep(owner, ids),
    list: ({ owner }) => ({ kept: folder.listKept(owner), databases: folder.listDatabases(owner.home) }),
    async remove({ owner, kept, databases }) {
      await folder.removeKept(owner, kept);
      for (const database of databases) await folder.removeDatabase({ home: owner.home, database });
    },
  };
}
