// The files that scripts write and read by name.

import { readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { attempt } from "../core/front.ts";
import { readList, type Type, UserError, writeList } from "../core/index.ts";
import { type PsfsNode, reached, waitForAll } from "./node.ts";
import { describeNode, type NamedFile, type Piece } from "./piece.ts";

export interface FileOnNode {
  readonly node: number;
  readonly file: NamedFile;
}

/** NAME, NAME_i or NAME_i_j. A negative suffix is left out. */
export const suffixed = (name: string, ...suffixes: number[]): string =>
  [name, ...suffixes.filter((suffix) => suffix >= 0)].join("_");

export const typeFileOf = (name: string, path: string): NamedFile => ({ path, name: `${name}_type` });

/** On another node than its writer, a file carries the writer's number. */
export const copyOn = (node: number, file: NamedFile, writer: number): FileOnNode => ({
  node,
  file: node === writer ? file : { ...file, writer },
});

/** Turns a new piece of this node into the given files. */
export function installFile(self: PsfsNode, id: string, places: readonly FileOnNode[]): void {
  try {
    const remote = places.filter(({ node }) => node !== self.number);
    waitForAll(remote.map(({ node }) => self.upload(node, id))).map(reached);
    waitForAll(remote.map(({ node, file }) => self.ask(node, "install", { id, file }))).map(reached);
    const local = places.find(({ node }) => node === self.number);
    if (local) self.folder.install(self.owner, id, local.file);
  } finally {
    self.discard(id);
  }
}

/** The file's present content as a piece of this command, or why there is none. Its rows are not counted. */
export function pinFile(self: PsfsNode, { node, file }: FileOnNode): Piece | string {
  const id = self.newId();
  const found =
    node === self.number
      ? { value: self.folder.pin(self.owner, file, id) }
      : self.ask(node, "pin", { id, file }).wait();
  if ("unreachable" in found) return found.unreachable;
  if (found.value === undefined) return `${describeNode(node)} has no file ${file.name}`;
  return { id, nodes: [node], rows: 0, bytes: found.value };
}

/** A line after the type: the format's version and a checksum. The files of version 1 have none. */
const sealOf = (type: string): string => `TZTY 2 ${crc32(type)}\n`;

/** Writes a type file as a new piece of this node. */
export function writeTypePiece(self: PsfsNode, type: Type): Piece {
  const id = self.newId();
  const line = `${writeList(type)}\n`;
  const text = Buffer.from(line + sealOf(line));
  const path = self.pathOf(id);
  attempt(`write ${path}`, () => writeFileSync(path, text));
  return { id, nodes: [self.number], rows: 0, bytes: text.length };
}

export function readTypeFile(self: PsfsNode, { node, file }: FileOnNode): Type | undefined {
  const text = node === self.number ? readLocalFile(self, file) : readRemoteFile(self, { node, file });
  if (text === undefined) return undefined;
  const line = text.slice(0, text.indexOf("\n") + 1);
  try {
    if (text !== line && text !== line + sealOf(line)) throw new UserError("its checksum does not match");
    return readList(line, { files: false }) as Type;
  } catch (error) {
    throw new UserError(`the file ${file.name} on ${describeNode(node)} is damaged`, { cause: error });
  }
}

function readLocalFile(self: PsfsNode, file: NamedFile): string | undefined {
  const path = self.folder.findFile(file);
  return path === undefined ? undefined : readFileSync(path, "utf8");
}

function readRemoteFile(self: PsfsNode, { node, file }: FileOnNode): string | undefined {
  const id = self.newId();
  const length = reached(self.ask(node, "pin", { id, file }).wait());
  if (length === undefined) return undefined;
  const content = self.peers.start("download", node, self.owner, id, [{ offset: 0, length }]).wait();
  if (typeof content === "string") throw new UserError(`${describeNode(node)} did not deliver the file ${file.name}`);
  return Buffer.from(content).toString();
}
