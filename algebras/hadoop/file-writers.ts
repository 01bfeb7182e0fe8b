import {
  type Argument,
  type Call,
  operator,
  type Schema,
  streamOfRows,
  streamType,
  UserError,
} from "../../core/index.ts";
import { fileNameOf } from "../../psfs/folder.ts";
import { copyOn, installFile, suffixed, typeFileOf, writeTypePiece } from "../../psfs/named-files.ts";
import { psfsNode } from "../../psfs/node.ts";
import { Numbering, type Routed, writeParts } from "../../psfs/partition.ts";
import { writeStream } from "../../psfs/piece-writer.ts";
import { bool, int } from "../standard/index.ts";
import { fileName, filePath, itemsOf, nodesFrom, numbers, typeServers } from "./file-arguments.ts";
import { partsOf, splitKey, withoutKeys } from "./split-key.ts";

const FOR_SCRIPTS = { statistics: true, durable: true };

/** Where the files of one data set go. */
function destination(
  call: Call,
  schema: Schema,
  [first, second]: readonly Argument[],
  forTypes: Argument,
  forData: Argument,
) {
  const [name, path] = [fileName(first), filePath(second)];
  const self = call.context.use(psfsNode);
  const typeNodes = [...new Set([self.number, ...typeServers(call, forTypes, [0, 1, 2])])];
  const target = numbers(itemsOf(forData, [0, 2], "a target server and a number of copies, or neither"), "the target");
  const typeFile = typeFileOf(name, path);
  // A reader later in the same query is checked before anything is written.
  if (!self.fileTypes.has(fileNameOf(typeFile))) self.fileTypes.set(fileNameOf(typeFile), streamType(schema.type));
  return {
    /** Undefined if the target does not exist. */
    nodes(): number[] | undefined {
      const [node = self.number, copies = 1] = target();
      return node >= 0 && node <= self.serverCount ? nodesFrom(node, copies, self.serverCount) : undefined;
    },
    install(files: readonly { id: string; suffixes: number[] }[], nodes: readonly number[]): void {
      for (const { id, suffixes } of files) {
        const file = { path, name: suffixed(name, ...suffixes) };
        installFile(
          self,
          id,
          nodes.map((node) => copyOn(node, file, self.number)),
        );
      }
      const { id } = writeTypePiece(self, streamType(schema.type));
      installFile(
        self,
        id,
        typeNodes.map((node) => ({ node, file: typeFile })),
      );
    },
  };
}

export const fconsume = operator({
  name: "fconsume",
  syntax: "_ op[list; list; list]",
  signature: "stream(tuple) x [name, path, i, j] x [typeServer1, typeServer2] x [target, copies] -> bool",
  help: "Writes the tuples to the PSFS file name, name_i or name_i_j.",
  example: [`intstream(1, 3) namedtransformstream[No] fconsume["numbers", '';;]`, "TRUE"],
  effects: true,
  pulls: "all",
  bind(call) {
    const [source, general, forTypes, forData] = call.arity(4);
    const { schema, open } = source.tuples();
    const items = itemsOf(general, [2, 3, 4], "a name, a path and at most two suffixes");
    const place = destination(call, schema, items, forTypes, forData);
    const suffixes = numbers(items.slice(2), "a suffix");
    return {
      type: bool.name,
      run() {
        const nodes = place.nodes();
        if (!nodes) return false;
        const file = {
          suffixes: suffixes(),
          id: writeStream(call.context.use(psfsNode), schema, open(), FOR_SCRIPTS).piece.id,
        };
        place.install([file], nodes);
        return true;
      },
    };
  },
});

export const fdistribute = operator({
  name: "fdistribute",
  syntax: "_ op[list; list; list; list]",
  signature:
    "stream(tuple) x [name, path, Key, i] x [n, keep] x [typeServer1, typeServer2] x [target, copies] -> stream(tuple([Suffix: int, TupNum: int]))",
  help: "Splits the tuples by the hash of the key into the PSFS files name_0, name_1, ..., and lists those.",
  example: [`intstream(1, 7) namedtransformstream[No] fdistribute["thirds", '', No; 3, TRUE;;] max[TupNum]`, "3"],
  effects: true,
  pulls: "all",
  bind(call) {
    const [source, general, forKey, forTypes, forData] = call.arity(5);
    const input = source.tuples();
    const items = itemsOf(general, [3, 4], "a name, a path, the key and at most one suffix");
    const key = splitKey(items[2], forKey.items(), input.schema);
    const { schema, kept } = withoutKeys(call, input.schema, [key]);
    const place = destination(call, schema, items, forTypes, forData);
    const suffixes = numbers(items.slice(3), "the suffix");
    const listing = call.schema(["Suffix", "TupNum"].map((name) => ({ name, dataType: int })));
    return {
      type: streamType(listing.type),
      run() {
        const nodes = place.nodes();
        if (!nodes) throw new UserError("the target is not a server of this cluster");
        const [count, row] = [key.count(), suffixes()];
        const hashes = new Numbering<number>();
        function* route(): Generator<Routed> {
          for (const batch of input.open())
            yield [batch.pick(kept), partsOf(batch, key, count).map((hash) => hashes.of(hash))];
        }
        const files = [...writeParts(call.context.use(psfsNode), schema, route(), FOR_SCRIPTS)]
          .map(([part, { piece }]) => ({ ...piece, suffix: hashes.keys[part] }))
          .sort((a, b) => a.suffix - b.suffix);
        place.install(
          files.map(({ id, suffix }) => ({ id, suffixes: [...row, suffix] })),
          nodes,
        );
        return streamOfRows(
          listing,
          files.map(({ suffix, rows }) => [suffix, rows]),
        );
      },
    };
  },
});
