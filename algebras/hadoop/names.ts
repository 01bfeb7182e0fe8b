// A name that a script gives to an flist makes its pieces visible as PSFS files.

import { cluster } from "../../cluster/master/cluster.ts";
import {
  type Argument,
  type Context,
  describeType,
  isStream,
  sameType,
  type Type,
  tupleWithin,
} from "../../core/index.ts";
import { fileNameOf } from "../../psfs/folder.ts";
import { copyOn, type FileOnNode, readTypeFile, suffixed, typeFileOf, writeTypePiece } from "../../psfs/named-files.ts";
import { psfsNode } from "../../psfs/node.ts";
import type { NamedFile } from "../../psfs/piece.ts";
import { string } from "../standard/index.ts";
import { type Flist, storedFlists } from "./flist.ts";

/** An object's file does not say what type it holds, so the type is its path. */
export const fileOfPiece = (name: string, content: Type, row: number, column: number, path: string): NamedFile =>
  isStream(content) ? { path, name: suffixed(name, row, column) } : { path: `object ${describeType(content)}`, name };

/** The type that the name stands for on this node: that of a stored flist, or what a type file says. */
export function typeOfName(context: Context, name: string, path = ""): Type | undefined {
  const self = context.use(psfsNode);
  const inFile = readTypeFile(self, { node: self.number, file: typeFileOf(name, path) });
  return inFile ?? [...storedFlists(context)].find(({ flist }) => flist.name === name)?.content;
}

/** Reads a name and checks that it is free for the type. An empty one counts as not given. */
export function givenName(argument: Argument | undefined, content: Type, context: Context, anySpelling = false) {
  const name = argument?.constant(string);
  if (!argument || !name) return undefined;
  if (!anySpelling && !/^[A-Z]/.test(name)) argument.fail(`the name "${name}" must start with a capital letter`);
  fileNameOf(typeFileOf(name, ""));
  const taken = typeOfName(context, name);
  if (taken !== undefined && !sameType(tupleWithin(taken) ?? taken, tupleWithin(content) ?? content)) {
    argument.fail(`the name "${name}" is in use for ${describeType(taken)}`, "choose another, or delete that flist");
  }
  return name;
}

/** Makes the pieces and the type known by the flist's name, under the default path and the given one. */
export function publish(context: Context, flist: Flist, content: Type, path: string): Flist {
  const master = context.use(cluster);
  const typeFile = master.distribute(writeTypePiece(master.node, content));
  const aliases = [...new Set(["", path])].flatMap((folder): (FileOnNode & { id: string })[] => [
    ...typeFile.nodes.map((node) => ({ node, id: typeFile.id, file: typeFileOf(flist.name, folder) })),
    ...flist.rows.flatMap(({ row, home, cells }) =>
      cells.flatMap(({ column, piece }) => {
        const { id, nodes } = master.settled(piece);
        return nodes.map((node) => ({
          id,
          ...copyOn(node, fileOfPiece(flist.name, content, row, column, folder), home),
        }));
      }),
    ),
  ]);
  master.alias(aliases);
  return { ...flist, typeFile };
}
