import { cluster } from "../../cluster/master/cluster.ts";
import { operator, sameType, type Tuple, tuplesOf, UserError } from "../../core/index.ts";
import { copyOn, pinFile } from "../../psfs/named-files.ts";
import { MAX_PARTS } from "../../psfs/partition.ts";
import { inspectPiece } from "../../psfs/piece-reader.ts";
import { isStorable, mergeStatistics } from "../../psfs/piece-writer.ts";
import { bool } from "../standard/index.ts";
import { type Flist, flistOf, homeOf, newFlist, rowsOfCells } from "./flist.ts";
import { optionsByKind, serverCount } from "./job-options.ts";
import { fileOfPiece, givenName } from "./names.ts";

interface Location {
  readonly row: number;
  readonly home: number;
  readonly column: number;
  readonly path: string;
}

function readLocations(tuples: Iterable<Tuple>, kind: Flist["kind"], servers: number): Location[] {
  const cells = new Set<string>();
  const firstOfRow = new Map<number, Location>();
  return Array.from(tuples, (tuple) => {
    const [row = 0, home = 0, column = -1] = [0, 1, 2].map((i) => tuple.get(i) as number | undefined);
    const location = { row, home, column, path: (tuple.get(3) as string | undefined) ?? "" };
    const refuse = (problem: string): never => {
      throw new UserError(`the location of row ${row}, column ${column} ${problem}`);
    };
    if (row < 1 || row > MAX_PARTS || column < 0)
      refuse(`needs a row from 1 to ${MAX_PARTS} and a column that is not negative`);
    if (home < 1 || home > servers) refuse(`names server ${home}, but the data servers are 1 to ${servers}`);
    const cell = kind === "DLO" ? `${home}` : `${row} ${column}`;
    if (cells.has(cell)) refuse(kind === "DLO" ? `is a second object on server ${home}` : "is given twice");
    cells.add(cell);
    const first = firstOfRow.get(row) ?? location;
    firstOfRow.set(row, first);
    if (first.home !== home || first.path !== location.path)
      refuse("differs from the rest of its row in server or path");
    return location;
  });
}

export const createFList = operator({
  name: "createFList",
  aliases: ["createFlist"],
  syntax: "_ op[_, _, _, _]",
  signature:
    "T x string x rel(tuple([Row: int, Server: int, Column: int, Path: text])) x (DLO | DLF) x bool -> flist(T)",
  help: "Makes an flist of named pieces that are on the data servers already. The first argument only lends its type.",
  example: [
    `intstream(1, 0) namedtransformstream[No] createFList["Made", hadoopMapAll(intstream(1, 3) namedtransformstream[No] fconsume["Made", '', 1, 1;;]) filter[.DS = 1] project[Row, DS, Column, Path] consume, DLF, TRUE] collect[] sum[No]`,
    "6",
  ],
  touches: { servers: true },
  bind(call) {
    const { context } = call;
    const [model, named, listed, flag, presence] = call.arity(5);
    const servers = serverCount(call);
    const kind = optionsByKind([flag], ["kind"], 1).kind?.name() as Flist["kind"];
    if (kind === "DLF") model.tuples();
    else if (!isStorable(model.type, context)) model.reject("a value that a data server can keep");
    const name = givenName(named, model.type, context) ?? named.fail("the name must not be empty");
    const table = listed.table();
    if (
      !sameType(
        table.schema.attributes.map(({ dataType }) => dataType.name),
        ["int", "int", "int", "text"],
      )
    ) {
      listed.reject("a relation of row (int), server (int), column (int) and path (text)");
    }
    const isPresent = presence.value(bool);

    function adopt({ row, home, column, path }: Location) {
      const { node } = context.use(cluster);
      const file = fileOfPiece(name, model.type, row, column, path);
      const own = pinFile(node, { node: home, file });
      const pinned = typeof own === "string" ? pinFile(node, copyOn(home, file, homeOf(row, servers))) : own;
      if (typeof pinned === "string") throw new UserError(pinned);
      const { rows, statistics } = inspectPiece(node, pinned, model.type);
      return { row, home, column, piece: { ...pinned, rows }, statistics };
    }

    return {
      type: flistOf(model.type),
      run(): Flist {
        const locations = readLocations(tuplesOf(table.get().scan()), kind, servers);
        const present = isPresent() === true;
        const cells = present ? locations.map(adopt) : [];
        return {
          ...newFlist(context, name, kind),
          rowCount: locations.reduce((most, { row }) => Math.max(most, row), 0),
          columnCount: locations.reduce((most, { column }) => Math.max(most, column), 0),
          rows: rowsOfCells(cells),
          present,
          statistics: mergeStatistics(cells.map(({ statistics }) => statistics)),
        };
      },
    };
  },
});
