import {
  type Argument,
  type Call,
  operator,
  type Schema,
  type Stream,
  streamType,
  tuplesOf,
  tupleWithin,
  UserError,
} from "../../core/index.ts";
import { fileNameOf } from "../../psfs/folder.ts";
import { copyOn, type FileOnNode, pinFile, readTypeFile, suffixed, typeFileOf } from "../../psfs/named-files.ts";
import { psfsNode } from "../../psfs/node.ts";
import { describeFaults, describeNode } from "../../psfs/piece.ts";
import { scanPieces } from "../../psfs/piece-reader.ts";
import { Unreadable } from "../../psfs/remote-source.ts";
import { int } from "../standard/index.ts";
import { fileName, filePath, itemsOf, nodesFrom, numbers, typeServers } from "./file-arguments.ts";
import { homeOf } from "./flist.ts";
import { neededAttributes, optionsByKind } from "./job-options.ts";
import { typeOfName } from "./names.ts";

/** From the first of the nodes that has the type file; from this one if none is given. */
function schemaOfFiles(call: Call, named: Argument, path: string, typeNodes: readonly number[]): Schema {
  const name = fileName(named);
  const self = call.context.use(psfsNode);
  const nodes = [...new Set([...typeNodes, self.number])];
  const file = typeFileOf(name, path);
  let type = self.fileTypes.get(fileNameOf(file));
  for (const node of nodes)
    type ??= node === self.number ? typeOfName(call.context, name, path) : readTypeFile(self, { node, file });
  if (type === undefined) named.fail(`there is no type file ${file.name} on ${nodes.map(describeNode).join(" or ")}`);
  self.fileTypes.set(fileNameOf(file), type);
  return call.context.registry.schemaOf(tupleWithin(type) ?? named.fail(`"${name}" holds no tuples`));
}

/** The tuples of the first of the files that can be read. */
function* readFirst(call: Call, schema: Schema, candidates: readonly FileOnNode[]): Stream {
  const self = call.context.use(psfsNode);
  const problems = new Set<string>();
  for (const candidate of candidates) {
    const piece = pinFile(self, candidate);
    if (typeof piece === "string") {
      problems.add(piece);
      continue;
    }
    let hasBegun = false;
    try {
      for (const batch of scanPieces(self, [piece], schema, neededAttributes(call, schema.type))) {
        hasBegun = true;
        yield batch;
      }
      return;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      problems.add(describeFaults(`the file ${candidate.file.name}`, error.faults));
      // Another node's file of that name need not hold the same rows.
      if (hasBegun) break;
    } finally {
      if (candidate.node === self.number) self.discard(piece.id);
    }
  }
  throw new UserError([...problems].join("; "));
}

export const ffeed = operator({
  name: "ffeed",
  touches: { session: true },
  syntax: "_ op[list; list; list]",
  signature: "string x [path, i, j] x [typeServer] x [producer, target, attempts] -> stream(tuple)",
  help: "Reads the PSFS file name, name_i or name_i_j, here or on another server.",
  example: [
    `ifthenelse(intstream(1, 3) namedtransformstream[No] fconsume["three", '';;], "three" ffeed['';;] sum[No], 0)`,
    "6",
  ],
  reads: "named",
  bind(call) {
    const [named, general, forType, forData] = call.arity(4);
    const name = fileName(named);
    const [first, ...rest] = itemsOf(general, [1, 2, 3], "a path and at most two suffixes");
    const path = filePath(first);
    const suffixes = numbers(rest, "a suffix");
    const remote = numbers(
      itemsOf(forData, [0, 3], "a producer, a target and a number of attempts, or none"),
      "a server",
    );
    const schema = schemaOfFiles(call, named, path, typeServers(call, forType, [0, 1]));
    const self = call.context.use(psfsNode);
    return {
      type: streamType(schema.type),
      run() {
        const file = { path, name: suffixed(name, ...suffixes()) };
        const [producer = self.number, target = self.number, attempts = 1] = remote();
        for (const node of [producer, target]) checkNode(node, self.serverCount);
        return readFirst(
          call,
          schema,
          nodesFrom(target, attempts, self.serverCount).map((node) => copyOn(node, file, producer)),
        );
      },
    };
  },
});

function checkNode(node: number, serverCount: number): void {
  if (node < 0 || node > serverCount) throw new UserError(`there is no server ${node}; they are 0 to ${serverCount}`);
}

export const pffeed = operator({
  name: "pffeed",
  touches: { session: true },
  syntax: "_ op[list; list]",
  signature:
    "stream(tuple) x [Row, Column, Server, name, path, attempts] x [typeServer1, typeServer2] -> stream(tuple)",
  help: "For each input tuple, reads the PSFS file name_row_column from the server that it names.",
  example: [
    `intstream(1, 4) namedtransformstream[No] fdistribute["grid", '', No, 1; 2, TRUE;;] extend[Row: 1, Srv: 0] pffeed[Row, Suffix, Srv, "grid"; 0] count`,
    "4",
  ],
  bind(call) {
    const [source, general, forType] = call.arity(3);
    const input = source.tuples();
    const items = itemsOf(general, [4, 5, 6], "three attributes, a name, and at most a path and a number of attempts");
    const attributes = items.slice(0, 3).map((item) => {
      const attribute = item.attributeOf(input.schema);
      return attribute.dataType === int ? attribute : item.fail(`${attribute.name} must be an int attribute`);
    });
    const name = fileName(items[3]);
    const options = optionsByKind(items.slice(4), ["text", "int"], 2);
    const path = filePath(options.text);
    const attempts = options.int ? (options.int.constant(int) ?? 0) : 1;
    if (attempts < 1) options.int?.fail("the number of attempts must be at least 1");
    const schema = schemaOfFiles(call, items[3], path, typeServers(call, forType, [1, 2]));
    const { serverCount } = call.context.use(psfsNode);
    return {
      type: streamType(schema.type),
      *run() {
        for (const tuple of tuplesOf(input.open())) {
          const [row, column, server] = attributes.map(({ name, index }) => {
            if (tuple.get(index) === undefined) throw new UserError(`${name} is undefined, so it names no file`);
            return tuple.get(index) as number;
          });
          checkNode(server, serverCount);
          const file = { path, name: suffixed(name, row, column) };
          const producer = row > 0 && serverCount > 0 ? homeOf(row, serverCount) : server;
          // The copies of a spread skip the master.
          const nodes = nodesFrom(server, attempts + 1, serverCount)
            .filter((node, i) => node > 0 || i === 0)
            .slice(0, attempts);
          const [first, ...others] = nodes.map((node) => copyOn(node, file, producer));
          yield* readFirst(call, schema, [first, { node: server, file }, ...others]);
        }
      },
    };
  },
});
