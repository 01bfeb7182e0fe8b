import { statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { cluster } from "../../cluster/master/cluster.ts";
import {
  type Argument,
  attributeNamesOf,
  type CallPlan,
  type Context,
  operator,
  type Stream,
  streamType,
  type Type,
  UserError,
  unwrap,
  userFile,
} from "../../core/index.ts";
import { checkWorkFileName } from "../../psfs/folder.ts";
import { reached, waitForAll } from "../../psfs/node.ts";
import { Numbering, type Routed, writeParts } from "../../psfs/partition.ts";
import { mergeStatistics } from "../../psfs/piece-writer.ts";
import { bool, int, string, text } from "../standard/index.ts";
import { type Flist, flistArgument, flistOf, homeOf, newFlist, piecesOfRows, rowsOfCells } from "./flist.ts";
import { keysIn, mayBeStored, neededAttributes, optionsByKind, readsOfJob, serverCount } from "./job-options.ts";
import { SIX_SPREAD } from "./jobs.ts";
import { givenName, publish } from "./names.ts";
import { partitioningBy, placedBy } from "./partitioning.ts";
import { partsOf, splitKey, withoutKeys } from "./split-key.ts";

/** Known before the query runs if the key is kept, and the number of rows is left out or written as a constant. */
function placement(call: CallPlan, context: Context) {
  const forRows = call.args[2];
  const [key, count] = forRows.kind === "list" ? forRows.items : [];
  const rows = count?.type !== int.name ? 0 : count.kind === "constant" ? (count.value as number) : undefined;
  if (key.kind !== "identifier" || rows === undefined || !attributeNamesOf(call).includes(key.name)) return undefined;
  const { size } = context.use(cluster);
  return { partitioning: placedBy(key.name, partitioningBy(key.name, rows || size, size).modulus) };
}

export const spread = operator({
  name: "spread",
  syntax: "_ op[list; list; list]",
  signature:
    "stream(tuple(A)) x [name, path, copies] x [Ai, rows, keep] x [Aj, columns, keep] -> flist(stream(tuple(A')))",
  help: "Distributes tuples over the data servers by the hash of an attribute, which is dropped unless TRUE follows.",
  example: [`${SIX_SPREAD} collect[] sum[No]`, "21"],
  pulls: "all",
  reads: readsOfJob,
  makes: placement,
  touches: ({ args }) => ({ servers: true, exchange: `hash exchange to the servers on ${keysIn(args[2])[0]}` }),
  bind(call) {
    const { context } = call;
    const [source, general, forRows, forColumns] = call.arity(4);
    const input = source.tuples();
    const servers = serverCount(call);
    const keyOf = ([key, ...options]: Argument[]) => key && splitKey(key, options, input.schema);
    const rowKey = keyOf(forRows.items()) ?? forRows.fail("expected the attribute to spread by, as in spread[; Key;]");
    const columnKey = keyOf(forColumns.items());
    if (columnKey?.attribute === rowKey.attribute) forColumns.fail("rows and columns need different attributes");
    const { schema, kept } = withoutKeys(call, input.schema, columnKey ? [rowKey, columnKey] : [rowKey]);
    const content = streamType(schema.type);
    const options = optionsByKind(general.items(), ["string", "text", "int"], 3);
    const name = givenName(options.string, content, context, true);
    const path = options.text?.constant(text) ?? "";
    const wantedCopies = options.int?.value(int) ?? (() => 1);

    function run(): Flist {
      const master = context.use(cluster);
      const fresh = newFlist(context, name, "DLF");
      const copies = Math.min(wantedCopies() ?? 0, servers);
      if (copies < 1) throw new UserError("the number of copies must be at least 1");
      const [rowCount, columnCount] = [rowKey.count() || servers, columnKey?.count() ?? 0];
      const writing = { attributes: name ? undefined : neededAttributes(call, content), statistics: mayBeStored(call) };
      // Without a count, a column may be any hash, so the columns are numbered first and then the cells.
      const columns = new Numbering<number>();
      const cells = new Numbering<number>();
      function* route(stream: Stream): Generator<Routed> {
        for (const batch of stream) {
          const parts = partsOf(batch, rowKey, rowCount);
          if (columnKey) {
            const hashes = partsOf(batch, columnKey, columnCount);
            for (let i = 0; i < parts.length; i++) parts[i] = cells.of(columns.of(hashes[i]) * rowCount + parts[i]);
          }
          yield [batch.pick(kept), parts];
        }
      }
      const written = [...writeParts(master.node, schema, route(input.open()), writing)];
      const placed = written.map(([part, { piece }]) => {
        const cell = columnKey ? cells.keys[part] : part;
        const row = (cell % rowCount) + 1;
        const nodes = Array.from({ length: copies }, (_, copy) => homeOf(row + copy, servers));
        const column = columnKey ? columns.keys[Math.floor(cell / rowCount)] + 1 : 1;
        return { row, column, home: nodes[0], piece: { ...piece, nodes, content: undefined } };
      });
      master.deliver(placed.map(({ piece }) => piece));
      const flist: Flist = {
        ...fresh,
        rowCount,
        columnCount,
        copies,
        rows: rowsOfCells(placed),
        partitioning: partitioningBy(rowKey.keep ? rowKey.attribute.name : undefined, rowCount, servers),
        statistics: mergeStatistics(written.map(([, { statistics }]) => statistics)),
      };
      return name ? publish(context, flist, content, path) : flist;
    }
    return { type: flistOf(content), run };
  },
});

export const collect = operator({
  name: "collect",
  syntax: "_ op[list]",
  signature: "flist(stream(tuple(A))) x [row, column] -> stream(tuple(A))",
  help: "Brings the tuples of a DLF to the master: all, or those of one row or column (0 means all).",
  example: [`${SIX_SPREAD} collect[] count`, "6"],
  reads: "named",
  touches: { servers: true, exchange: "gather from the servers" },
  bind(call) {
    const [source, list] = call.arity(2);
    const { content, isFiles, get } = flistArgument(source, call.context);
    if (!isFiles) source.fail("objects cannot be collected", "hadoopMap[DLF; . feed] turns them into files");
    list.items()[2]?.fail("expected at most a row and a column");
    const bounds = list.items().map((item) => {
      const isNegative = item.is(int) && item.plan.kind === "constant" && (item.constant(int) ?? -1) < 0;
      return isNegative ? item.fail("a row or column number must not be negative", "0 means all") : item.value(int);
    });
    const schema = call.context.registry.schemaOf(unwrap(content, "stream") as Type);
    return {
      type: content,
      run() {
        const [row = 0, column = 0] = bounds.map((bound) => bound() ?? -1);
        if (row < 0 || column < 0) throw new UserError("a row or column number must be defined and not negative");
        const rows = get()
          .rows.filter((each) => row === 0 || each.row === row)
          .map((each) => ({ ...each, cells: each.cells.filter((cell) => column === 0 || cell.column === column) }));
        return call.context.use(cluster).collect(piecesOfRows(rows), schema, neededAttributes(call, content));
      },
    };
  },
});

export const spreadFiles = operator({
  name: "spreadFiles",
  signature: "string x text x int -> bool",
  help: "Copies the files name_0, name_1, ... of a directory into the working directories of servers 1, 2, ..., as name.",
  example: [`spreadFiles("part", 'a/relative/directory')`, "FALSE"],
  effects: true,
  touches: { servers: true },
  bind(call) {
    const [first, second, third] = call.arity(2, 3);
    const servers = serverCount(call);
    const [fileName, directory, count] = [
      first.value(string),
      second.value(text),
      third?.value(int) ?? (() => servers),
    ];
    return {
      type: bool.name,
      run() {
        const [name, folder, files] = [fileName(), directory(), count()];
        if (name === undefined || folder === undefined || files === undefined) return undefined;
        if (folder !== "" && !isAbsolute(folder)) return false;
        checkWorkFileName(name);
        const { node } = call.context.use(cluster);
        const sent = Array.from({ length: Math.min(files, servers) }, (_, i) => ({
          server: i + 1,
          path: userFile(join(folder, `${name}_${i}`)),
          id: node.newId(),
        })).filter(({ server, path }) => {
          const exists = statSync(path, { throwIfNoEntry: false })?.isFile();
          if (!exists) call.context.console.warn(`there is no file ${path}, so data server ${server} gets none`);
          return exists;
        });
        waitForAll(sent.map(({ server, id, path }) => node.upload(server, id, path))).map(reached);
        waitForAll(sent.map(({ server, id }) => node.ask(server, "installInWork", { id, name }))).map(reached);
        return true;
      },
    };
  },
});
